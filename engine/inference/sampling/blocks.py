"""Gibbs moves that redraw a block of variables together, and the choice of blocks.

When C = A xor B is seen, neither A nor B can change alone. A block that holds both is drawn
from its joint conditional: eliminate its variables in turn, then draw them in reverse.
"""

import heapq
import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from ...factors.factor import Array, Factor
from ...model.graph import components
from ...work import STEP_COST, STRETCH, Effort, Pace, Progress, Work, as_effort, finish
from ..exact.ordering import TRIED, Heuristic, InducedGraph, best_of, neighbourhoods, peel
from .pieces import normalised_product
from .problem import SamplingProblem
from .tables import Draw, Random, States, choose, draw_all, table_rows

TIGHT = math.log(200)
"""A variable whose tables can sway it by more than these odds is slow to move alone."""

_CHEAP_ENTRIES = 2_000
"""For each variable. Below this, a better order saves less than the search for it costs."""
_INDEX = np.dtype(np.intp)


class Block:
    """Redraws the variables of some buckets, which come in the order of their elimination.

    Every table keeps its axes in that order, followed by one axis for the chains.
    """

    def __init__(self, problem: SamplingProblem, buckets: Sequence["_Bucket"]) -> None:
        self.problem, self._buckets = problem, buckets
        self.cost = sum(math.prod(bucket.shape) for bucket in buckets)

    def draws(self, states: States, given: Sequence[str] = ()) -> Effort[list[Draw]]:
        """Draws of the block's variables in turn, for the one sample in `states`; or, if it has a
        column for each joint state of the variables `given`, for any sample."""
        draws, shape = [], self.problem.net.shape(given)
        messages: dict[str, Array] = {}
        for bucket in self._buckets:
            table = yield from bucket.eliminate(states, messages)
            outside, sizes = (given, shape) if table.shape[-1] > 1 else ((), ())
            values = table.reshape(len(table), -1).T.reshape(*bucket.shape[1:], *sizes, len(table))
            scope = [*bucket.scope[1:], *outside, bucket.scope[0]]
            draws.append((yield from Draw.of(Factor(scope, values), self.problem.row)))
        return draws[::-1]

    def __call__(self, states: States, random: Random) -> Effort[None]:
        chains, tables = np.arange(states.shape[1]), []
        messages: dict[str, Array] = {}
        for bucket in self._buckets:
            tables.append((yield from bucket.eliminate(states, messages)))
        for bucket, table in zip(reversed(self._buckets), reversed(tables), strict=True):
            # A table that nothing outside the block bears on has one column for all chains.
            width = table.shape[-1]
            drawn_already = table_rows(states, bucket.rows[1:], bucket.shape[1:], _INDEX)
            columns = drawn_already * width + chains % width
            states[bucket.rows[0]] = choose(table.reshape(len(table), -1).take(columns, 1), random)
            yield STEP_COST + len(table) * len(chains)


class SmallBlock(Block):
    """A block with so few neighbours that its conditionals are worked out once for all."""

    def __init__(self, problem: SamplingProblem, names: Collection[str]) -> None:
        order = finish(order_within(problem, names, math.inf)) or ()
        super().__init__(problem, finish(buckets_of(problem, order)))
        near = {v for f in problem.posterior_factors if set(f.scope) & set(names) for v in f.scope}
        given = [name for name in problem.relevant if name in near and name not in names]
        shape = problem.net.shape(given)
        cases = problem.blank(math.prod(shape))
        for name, states in zip(given, np.indices(shape), strict=True):
            cases[problem.row[name]] = states.ravel()
        self._draws = finish(self.draws(cases, given))

    def __call__(self, states: States, random: Random) -> Effort[None]:
        return draw_all(self._draws, states, random)


class _Bucket:
    """What is multiplied to eliminate one variable: some tables, and earlier buckets' messages."""

    __slots__ = ("constants", "rows", "scope", "senders", "shape", "varying")

    def __init__(
        self,
        problem: SamplingProblem,
        rank: Mapping[str, int],
        factors: Sequence[Factor],
        senders: Sequence["_Bucket"],
    ) -> None:
        sizes = problem.layout.sizes
        scopes = [*(factor.scope for factor in factors), *(sender.scope[1:] for sender in senders)]
        members = {name for scope in scopes for name in scope if name in rank}
        # Tuples of names and numbers, unlike lists, cost the garbage collector nothing.
        self.scope: tuple[str, ...] = tuple(sorted(members, key=rank.__getitem__))
        self.shape = tuple(map(sizes.__getitem__, self.scope))
        self.rows = tuple(map(problem.row.__getitem__, self.scope))
        constants: list[Array] = []
        varying = []
        for factor in factors:
            outside = [name for name in factor.scope if name not in rank]
            values = factor.aligned([*self.scope, *outside])
            values = values.reshape(*values.shape[: len(self.scope)], -1)
            if outside:
                rows, shape = [problem.row[name] for name in outside], problem.net.shape(outside)
                varying.append((values, rows, shape))
            elif constants and math.prod(self.shape) <= STRETCH:
                constants[0] = constants[0] + values
            else:
                constants.append(values)
        self.constants = tuple(constants)
        """The log tables that lie wholly inside the block, added up if that is brief."""
        self.varying = tuple(varying)
        """The others, each with a last axis for the joint states of its outside variables."""
        self.senders = tuple(
            (sender.scope[0], (*(sizes[v] if v in sender.scope else 1 for v in self.scope), -1))
            for sender in senders
        )
        """The variable of each, and the shape that aligns its message."""

    def eliminate(self, states: States, messages: dict[str, Array]) -> Effort[Array]:
        """The variable's distribution given the rest of the scope. Its message joins `messages`."""
        log_tables = [*self.constants]
        for values, rows, shape in self.varying:
            log_tables.append(values.take(table_rows(states, rows, shape, _INDEX), axis=-1))
        log_tables += [messages.pop(sender).reshape(aligned) for sender, aligned in self.senders]
        table, messages[self.scope[0]] = yield from normalised_product(log_tables)
        return table


def buckets_of(problem: SamplingProblem, order: Sequence[str]) -> Effort[list[_Bucket]]:
    """Each table, and each bucket's message, goes to the first of its variables in `order`."""
    rank = {name: rank for rank, name in enumerate(order)}
    tables: list[list[Factor]] = [[] for _ in order]
    for factor in problem.posterior_factors:
        if inside := [rank[name] for name in factor.scope if name in rank]:
            tables[min(inside)].append(factor)
    senders: dict[str, list[_Bucket]] = {}
    buckets = []
    for name, factors in zip(order, tables, strict=True):
        buckets.append(bucket := _Bucket(problem, rank, factors, senders.pop(name, ())))
        if len(bucket.scope) > 1:
            senders.setdefault(bucket.scope[1], []).append(bucket)
        yield STEP_COST * (1 + len(factors)) + sum(table.size for table in bucket.constants)
    return buckets


def order_within(
    problem: SamplingProblem, names: Collection[str], entries: float
) -> Effort[list[str] | None]:
    """An order for the block `names` whose tables hold at most `entries` in all, if any is seen.

    It announces their memory, since the caller builds them next.
    """
    inside = set(names)
    scopes = [tuple(filter(inside.__contains__, f.scope)) for f in problem.posterior_factors]
    sizes = problem.layout.sizes
    core = yield from as_effort(neighbourhoods(scopes))
    near = dict(core)  # Peeling leaves in each set the neighbours that its variable had last.
    peeled = yield from as_effort(peel(core))
    peeled_entries = sum(
        sizes[name] * math.prod(map(sizes.__getitem__, near[name])) for name in peeled
    )

    def attempt(heuristic: Heuristic) -> Work[tuple[int, list[str]] | None]:
        order, total, pace = [*peeled], peeled_entries, Pace()
        graph = yield from InducedGraph(sizes, heuristic).build(core)
        for name in graph.cheapest_first():
            if (total := total + graph.weight[name]) > entries:
                break
            graph.remove(name)
            order.append(name)
            if pace.due():
                yield Progress(0)
        return (total, order) if total <= entries else None

    def enough(best: tuple[int, list[str]] | None, _attempts: int) -> bool:
        return best is not None and best[0] <= _CHEAP_ENTRIES * len(inside)

    best = yield from as_effort(best_of(map(attempt, TRIED), lambda found: found[0], enough))
    yield problem.reserve(best[0] if best else 0)
    return best[1] if best else None


def tight_groups(problem: SamplingProblem) -> list[set[str]]:
    """Variables tied by zeros or long odds. Since every zero falls inside one group, a chain
    that redraws each group whole can reach every possible state."""
    shared = [factor for factor in problem.posterior_factors if len(factor.scope) > 1]
    degree = Counter(name for factor in shared for name in factor.scope)
    tied: dict[str, list[str]] = {}
    for factor in shared:
        if np.ptp(factor.values) * max(degree[name] for name in factor.scope) > TIGHT:
            for name in factor.scope:
                tied.setdefault(name, []).extend(factor.scope)
    return [set(group) for group in components(tied)]


def overlapping_orders(
    problem: SamplingProblem, entries: int, least: int
) -> Effort[list[list[str]]]:
    """At `least` so many large blocks that cover the relevant variables, no table over `entries`.

    Each leaves out those that the earlier ones held most often, so that the seams move about.
    """
    times_in, orders = Counter[str](), list[list[str]]()
    while len(orders) < least or len(times_in) < len(problem.relevant):
        orders.append((yield from _narrow_order(problem, entries, times_in)))
        times_in.update(orders[-1])
    return orders


def _narrow_order(
    problem: SamplingProblem, entries: int, times_in: Counter[str]
) -> Effort[list[str]]:
    """Eliminate by least degree; where a table would be too large, leave a variable outside."""
    sizes, row = problem.layout.sizes, problem.row
    scope_of: dict[str, set[str]] = {name: set() for name in problem.relevant}
    for factor in problem.posterior_factors:
        for name in factor.scope:
            scope_of[name].update(factor.scope)
    queue = sorted((len(scope), name) for name, scope in scope_of.items())
    order = []
    while queue:
        degree, name = heapq.heappop(queue)
        if len(scope := scope_of.get(name, set())) != degree:
            continue  # A heap cannot change an entry, so outdated ones are passed over.
        yield STEP_COST + degree**2
        fits = degree == 1 or math.prod(sizes[member] for member in scope) <= entries
        if fits:
            order.append(name)
        else:
            name = max(scope, key=lambda v: (times_in[v], len(scope_of[v]), row[v]))
        for other in scope_of.pop(name) - {name}:
            if fits:
                scope_of[other] |= scope
            scope_of[other].remove(name)
            heapq.heappush(queue, (len(scope_of[other]), other))
    return order
