"""Variable elimination as a tree of pairwise products, planned on scopes and sizes alone.

A contraction multiplies two tables and sums out the variables that no other table mentions. That
is a matrix product, so the table over a whole clique is never stored.
"""

import heapq
import math
import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from ...limits import MAX_QUERY_BYTES
from ...work import Pace, Progress, Work, part
from .arithmetic import CACHED_ENTRIES
from .ordering import LINKS, TRIED, Heuristic, InducedGraph, best_of

Scope = tuple[int, ...]

# Rough costs in nanoseconds. Only their proportions matter.
ENTRY_COST = 4.0
"""Of an entry that is stored; half this if it is only read, twice if it misses the cache."""
TERM_COST = 0.15
PLANNING_COST = 40_000
"""For each variable, of finding one order and its contractions."""

HOPELESS_ENTRIES = 2**36
"""An order with a product this large is given up at once."""
BATCHED_TERMS = 700
"""Up to here a contraction costs less in a batch than as NumPy calls of its own."""
SMALL_ENTRIES = 200
"""Tables this small are not worth a search for the best pair."""
SEARCHED_TABLES = 8
"""Nor are more tables than this, since the pairs grow as their square."""


class Contraction(NamedTuple):
    """How one table is made from two others."""

    left: int
    right: int
    summed: frozenset[int]
    terms: int
    """How many products it adds up."""


@dataclass(frozen=True)
class ContractionPlan:
    """Contractions that turn some tables into one number, the sum of their product.

    Tables are numbered: first the given ones, then the results, and last that number.
    """

    given: Sequence[Scope]
    sizes: Sequence[int]
    contractions: dict[int, Contraction]
    scopes: list[frozenset[int]]
    entries: list[int]
    depths: list[int]
    """For each table, the longest run of contractions that leads to it."""
    cost: float
    memory: int
    """The bytes of the tables and derivatives, working copies and positions."""


class _Attempt(NamedTuple):
    """A way to find an order."""

    heuristic: Heuristic | None
    """None takes parents before children: that sweeps across a grid, which the others cut up."""
    seed: int | None = None
    """Shuffles the scopes, and so the way that ties fall."""


_ATTEMPTS = (
    *map(_Attempt, TRIED),
    _Attempt(None),
    *(_Attempt(heuristic, seed) for seed, heuristic in enumerate(TRIED)),
)


def cheapest_plan(
    scopes: Sequence[Scope], sizes: Sequence[int], quick: bool
) -> Work[ContractionPlan | None]:
    """The best of a few orders that fits in memory, if any; `quick` tries only one.

    No heuristic always wins, so the search goes on until it has cost as much as the plan will.
    """

    def enough(best: ContractionPlan | None, made: int) -> bool:
        return quick or best is None or best.cost <= made * PLANNING_COST * len(sizes)

    plans = (_plan(scopes, sizes, attempt, pause=n > 0) for n, attempt in enumerate(_ATTEMPTS))
    best = yield from best_of(plans, lambda plan: plan.cost, enough)
    return best if best and best.memory <= MAX_QUERY_BYTES else None


def _plan(
    scopes: Sequence[Scope], sizes: Sequence[int], attempt: _Attempt, pause: bool
) -> Work[ContractionPlan | None]:
    if pause:
        yield Progress(0)
    heuristic, seed = attempt
    shuffled = scopes if seed is None else random.Random(seed).sample(scopes, len(scopes))
    graph = InducedGraph(dict(enumerate(sizes)), heuristic or "min-fill")
    yield from part(graph.build(shuffled), 0, 0.2)
    variables = graph.cheapest_first() if heuristic else sorted(graph.rank)
    order: list[int] = []
    pace = Pace(LINKS)
    for variable in variables:
        if graph.weight[variable] > HOPELESS_ENTRIES:
            return None
        step = graph.eliminate(variable)
        order.append(variable)
        if pace.due(4 + len(graph.changed) + 4 * len(step.fill)):
            yield Progress(0.2 + 0.4 * len(order) / len(graph.rank))
    return (yield from part(_Pairing(scopes, sizes).follow(order), 0.6, 1))


class _Pairing:
    """Builds a plan. Each variable must be in at least two of the scopes, or in none."""

    def __init__(self, scopes: Sequence[Scope], sizes: Sequence[int]) -> None:
        self.given, self.sizes, self.size = scopes, sizes, sizes.__getitem__
        self.scopes: list[frozenset[int]] = []
        self.entries: list[int] = []
        self.depths = [0] * len(scopes)
        self.contractions: dict[int, Contraction] = {}
        self.holders: dict[int, set[int]] = defaultdict(set)
        """For each variable, the tables that mention it and are not yet used."""

    def follow(self, order: Iterable[int]) -> Work[ContractionPlan]:
        pace = Pace()
        for table, scope in enumerate(self.given):
            self.scopes.append(frozenset(scope))
            self.entries.append(math.prod(map(self.size, scope)))
            for variable in scope:
                self.holders[variable].add(table)
            if pace.due():
                yield Progress(0)
        for left, right in self.pairs(order):
            self.contract(left, right)
            if pace.due():  # Each contraction leaves one table fewer.
                yield Progress(len(self.contractions) / len(self.given))
        while self.contractions and self.turn():
            if pace.due():
                yield Progress(1)
        return ContractionPlan(
            self.given,
            self.sizes,
            self.contractions,
            self.scopes,
            self.entries,
            self.depths,
            self.cost(),
            self.memory(),
        )

    def cost(self) -> float:
        terms = sum(step.terms for step in self.contractions.values())
        given, made = self.entries[: len(self.given)], self.entries[len(self.given) :]
        uncached = sum([entries for entries in made if entries > 4 * CACHED_ENTRIES])
        return ENTRY_COST * (sum(given) / 2 + sum(made) + uncached) + TERM_COST * terms

    def memory(self) -> int:
        batched = sum([s.terms for s in self.contractions.values() if s.terms <= BATCHED_TERMS])
        tables_and_derivatives, working_copies = 2 * sum(self.entries), 4 * max(self.entries)
        return 8 * (tables_and_derivatives + working_copies + 16 * batched)

    def turn(self) -> bool:
        """Move the root one step toward the middle of the tree, unless it is there.

        The root multiplies (aside × deeper) by shallow; turned, it multiplies deeper by (aside ×
        shallow). That is the same work, and from the middle it takes about half as many levels.
        """
        root, depth = len(self.scopes) - 1, self.depths.__getitem__
        top = self.contractions[root]
        shallow, deep = sorted((top.left, top.right), key=depth)
        if deep not in self.contractions:
            return False
        below = self.contractions[deep]
        aside, deeper = sorted((below.left, below.right), key=depth)
        turned = 1 + max(depth(aside), depth(shallow))
        if turned >= depth(deep):
            return False
        scope, entries = self.scopes[deeper], self.entries[deeper]
        summed = (self.scopes[aside] | self.scopes[shallow]) - scope
        self.contractions[deep] = Contraction(aside, shallow, summed, below.terms)
        self.scopes[deep], self.entries[deep], self.depths[deep] = scope, entries, turned
        self.contractions[root] = Contraction(deeper, deep, scope, entries)
        self.depths[root] -= 1
        return True

    def pairs(self, order: Iterable[int]) -> Iterator[Collection[int]]:
        """The tables to multiply. The caller contracts each pair before it asks for the next."""
        # A vector left until its variable's turn would force a large table to keep that axis.
        vectors = {scope[0]: table for table, scope in enumerate(self.given) if len(scope) == 1}
        for variable, table in vectors.items():
            others = self.holders[variable] - {table}
            yield table, min(others, key=self.entries.__getitem__)
        for variable in order:
            tables = self.holders[variable]
            if len(tables) == 2:
                yield tables
            elif tables:
                yield from self.pairs_among(tables)
        numbers = [table for table, scope in enumerate(self.scopes) if not scope]
        yield from [numbers] if len(numbers) == 2 else self.pairs_among(numbers)

    def pairs_among(self, tables: Collection[int]) -> Iterator[tuple[int, int]]:
        """Pairs that make `tables` one, small ones first, in a tree as shallow as that allows."""
        entries, depths = self.entries, self.depths
        queue = sorted([(entries[table], depths[table], table) for table in tables])
        while len(queue) > 1:
            if 2 < len(queue) <= SEARCHED_TABLES and max(queue)[0] > SMALL_ENTRIES:
                pairs = combinations([table for _, _, table in queue], 2)
                left, right = min(pairs, key=lambda pair: self.result(*pair))
                queue = sorted(entry for entry in queue if entry[-1] not in (left, right))
            else:
                _, _, left = heapq.heappop(queue)
                _, _, right = heapq.heappop(queue)
            yield left, right
            product = len(self.scopes) - 1
            heapq.heappush(queue, (entries[product], depths[product], product))

    def result(self, left: int, right: int) -> int:
        """How many entries the contraction of two tables would have."""
        entries = self.entries[left] * self.entries[right]
        for variable in self.scopes[left] & self.scopes[right]:
            # A shared variable was counted twice, and goes altogether if no other table has it.
            summed = len(self.holders[variable]) == 2
            entries //= self.size(variable) ** (2 if summed else 1)
        return entries

    def contract(self, left: int, right: int) -> None:
        result = len(self.scopes)
        terms, entries, summed = 1, 1, []
        both = self.scopes[left] | self.scopes[right]
        for variable in both:
            holders, size = self.holders[variable], self.sizes[variable]
            holders.discard(left)
            holders.discard(right)
            terms *= size
            if holders:
                holders.add(result)
                entries *= size
            else:
                summed.append(variable)
        gone = frozenset(summed)
        self.scopes.append(both - gone)
        self.entries.append(entries)
        self.depths.append(1 + max(self.depths[left], self.depths[right]))
        self.contractions[result] = Contraction(left, right, gone, terms)
