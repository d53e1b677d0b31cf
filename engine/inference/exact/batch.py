"""Exact inference for many cases at once, on any tables of one structure.

Forward, the contractions give each case's probability P. Backward, they give the derivative of
Σ weight × ln P by each entry, and an entry times that derivative is its expected count.

>>> from engine import Graph, Network
>>> from engine.work import finish
>>> net = Network.uniform(Graph.parse("A -> B"))
>>> batch = finish(batch_work(net, {"A": np.array([0, -1]), "B": np.array([1, 1])}))
>>> finish(batch.run(counts=True)).counts["B"].tolist()
[[0.0, 1.5], [0.0, 0.5]]
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...errors import TooLarge
from ...factors.factor import Array
from ...factors.logs import SMALLEST, log
from ...limits import MAX_QUERY_BYTES, QUERY_MEMORY
from ...model.network import Network
from ...work import STRETCH, Pace, Progress, Work, part
from .arithmetic import LOGARITHMS, PLAIN, TINY, safe_to_multiply
from .chunks import Chunk, Placed
from .contraction import ContractionPlan, cheapest_plan
from .steps import Positions

Column = NDArray[np.signedinteger]
"""A variable's state in each case, by position. A negative number means that it is missing."""

TERM_BYTES = 64
"""At most, for a term's three positions, its result, that one's derivative, and working copies."""
CHUNK_TERMS = 2**20
KEPT_TERMS = 2**23
"""Chunks up to this many terms keep their layout between runs. The rest are laid out each time."""
MERGED_CELLS = 2**21
"""Equal cases are looked for in blocks of this size, which keeps the time linear."""


class Answers(NamedTuple):
    log_likelihoods: Array
    """ln P(case) for each case, or -inf. An impossible one has no counts and posteriors of zero."""
    counts: dict[str, Array]
    """For each table, the weighted sum over the cases of P(family | case)."""
    posteriors: dict[str, Array]
    """For each variable that was asked about, P(state | case), with a row a case."""


def batch_work(
    net: Network,
    columns: Mapping[str, Column],
    weights: Array | None = None,
    *,
    asked: Iterable[str] = (),
    names: Iterable[str] | None = None,
    count_barren: bool = True,
) -> Work["Batch"]:
    """Prepare the cases in `columns`. A variable with no column is missing in them all.

    Only the tables of `names` are multiplied, if given. A variable is barren in a case that has
    neither it nor any descendant. Leaving it out there is quicker and changes only its counts.
    """
    net.require_plain()
    batch = Batch(net, net if names is None else names, net.graph.require(tuple(asked)))
    return batch.prepare(columns, weights, count_barren)


class Batch:
    def __init__(self, net: Network, names: Iterable[str], asked: Sequence[str]) -> None:
        self._net, self._nodes, self._asked = net, [net[name] for name in names], asked
        members = {member for node in self._nodes for member in node.family}.union(asked)
        self._members = [name for name in net.graph.topological_order if name in members]
        self._number = {name: number for number, name in enumerate(self._members)}
        self._sizes = net.shape(self._members)
        entries = [node.table.size for node in self._nodes]
        self._starts = [0, *accumulate(entries)]
        self._ones = np.ones(max(entries, default=0))
        """They follow the tables in memory, and stand in for that of a barren variable."""
        self._kept: dict[int, Chunk] = {}

    def prepare(
        self, columns: Mapping[str, Column], weights: Array | None, count_barren: bool
    ) -> Work[Self]:
        yield from part(self._merge(columns, weights), 0, 0.4)
        self._barren = np.zeros(self._states.shape, bool)
        if not count_barren:
            yield from self._find_barren()
        self._missing = (self._states < 0) & ~self._barren
        self._plan = yield from part(self._planned(), 0.4, 0.6)
        yield from part(self._cut_into_chunks(), 0.6, 1)
        return self

    def _merge(self, columns: Mapping[str, Column], weights: Array | None) -> Work[None]:
        count = len(next(iter(columns.values()), ()))
        kind = np.min_scalar_type(-max(self._sizes, default=1) - 1)
        step = max(1, MERGED_CELLS // (len(self._members) + 16))
        blocks, found = [np.empty((len(self._members), 0), kind)], 0
        self._groups = np.empty(count, np.intp)
        for start in range(0, count, step):
            yield Progress(start / count, 4 * count * (len(self._members) + 4))
            block = np.full((len(self._members), min(step, count - start)), -1, kind)
            for name, row in zip(self._members, block, strict=True):
                if name in columns:
                    row[:] = columns[name][start : start + step]
            firsts, groups = distinct_rows(block, self._sizes, block.shape[1])
            self._groups[start : start + step] = groups + found
            blocks.append(block.take(firsts, axis=1))
            found += len(firsts)
        self._states = np.concatenate(blocks, axis=1)
        self._weights = np.bincount(self._groups, weights, found).astype(float)
        self.distinct = found
        """How many cases are left once equal ones are merged."""

    def _find_barren(self) -> Work[None]:
        barren, number, pace = self._barren, self._number, Pace(8 * STRETCH)
        parents = {node.name: node.parents for node in self._nodes}
        np.less(self._states, 0, out=barren)
        barren[[number[name] for name in self._asked]] = False
        for name in reversed(self._members):
            for parent in parents.get(name, ()):
                barren[number[parent]] &= barren[number[name]]
            if pace.due(len(self._weights)):
                yield Progress(0.4)

    def _planned(self) -> Work[ContractionPlan]:
        """Variables that every case has are in no scope. The others count at their mean size."""
        shares = np.count_nonzero(self._missing, axis=1) / max(len(self._weights), 1)
        free = {name: at for name, at in self._number.items() if shares[at] and self._sizes[at] > 1}
        families = [node.family for node in self._nodes] + [(name,) for name in self._asked]
        scopes = [tuple([free[name] for name in family if name in free]) for family in families]
        # A variable is summed out where two tables meet, and each case needs a total of its own.
        mentions = Counter(variable for scope in scopes for variable in scope)
        scopes += [(variable,) for variable, count in mentions.items() if count == 1] + [()]
        means = [1 + share * (size - 1) for share, size in zip(shares, self._sizes, strict=True)]
        for number, rounded in enumerate((math.ceil, math.floor)):
            search = cheapest_plan(scopes, [rounded(mean) for mean in means], quick=True)
            if plan := (yield from part(search, number / 2, (number + 1) / 2)):
                return plan
        raise _too_large()

    def _cut_into_chunks(self) -> Work[None]:
        plan, count, pace = self._plan, len(self._weights), Pace(4 * STRETCH)
        terms = np.zeros(count)
        for done, table in enumerate(plan.results):
            own = np.ones(count)
            for variable in plan.scopes[table] + plan.summed[table]:
                own *= self._missing[variable] * (self._sizes[variable] - 1.0) + 1
                if pace.due(count):
                    yield Progress(done / len(plan.results))
            terms += own
        if TERM_BYTES * terms.max(initial=0) > MAX_QUERY_BYTES:
            raise _too_large()
        before = terms.cumsum() - terms
        edges = [*np.unique(before // CHUNK_TERMS, return_index=True)[1].tolist(), count]
        self._chunks = [slice(*ends) for ends in pairwise(edges)]
        self._keeps = int(np.count_nonzero(before[edges[1:-1]] <= KEPT_TERMS)) + 1
        self.terms = int(terms.sum())
        """How many products one pass over all the cases takes."""
        largest = min(self.terms, CHUNK_TERMS + int(terms.max(initial=0)))
        tables = 4 * self._states.size + 40 * (self._starts[-1] + len(self._groups))
        self.memory = 24 * min(self.terms, KEPT_TERMS) + TERM_BYTES * largest + tables
        """About the bytes that it holds during a run."""

    def _laid_out(self, number: int, progress: Progress) -> Work[Chunk]:
        if number in self._kept:
            return self._kept[number]
        rows, shared, pace = self._chunks[number], [], Pace()
        known = np.maximum(self._states[:, rows], 0).astype(np.intp)
        for node, start in zip(self._nodes, self._starts, strict=False):
            shape, family = node.table.shape, [self._number[name] for name in node.family]
            strides = {v: math.prod(shape[axis + 1 :]) for axis, v in enumerate(family)}
            starts = np.where(self._barren[family[-1], rows], self._starts[-1], start)
            for variable, stride in strides.items():
                starts += known[variable] * stride
            shared.append(Placed(starts, strides))
            if pace.due():
                yield progress
        used = self._starts[-1] + len(self._ones)
        chunk = Chunk(self._plan, self._sizes, self._missing[:, rows], shared, used)
        yield from chunk.build(progress)
        if number < self._keeps:
            self._kept[number] = chunk
        return chunk

    def run(
        self, tables: Mapping[str, Array] | None = None, *, counts: bool = False
    ) -> Work[Answers]:
        """The answers with `tables` in place of the network's own."""
        own = [(tables or {}).get(node.name, node.table) for node in self._nodes]
        shared = np.concatenate([*own, self._ones], axis=None)
        logs, expected = np.empty(len(self._weights)), np.zeros(len(shared))
        beliefs = [np.empty((len(logs), size)) for size in self._net.shape(self._asked)]
        for number, rows in enumerate(self._chunks):
            progress = Progress(number / len(self._chunks), self.memory)
            yield progress
            chunk = yield from self._laid_out(number, progress)
            sweep = yield from _Sweep(chunk, progress).forward(shared, thorough=bool(beliefs))
            logs[rows] = sweep.logs
            if counts:
                expected += yield from sweep.marginals(self._weights[rows], len(shared))
            if beliefs:
                marginals = yield from sweep.marginals(np.ones(len(sweep.logs)), None)
                for name, starts, out in zip(self._asked, chunk.units, beliefs, strict=False):
                    out[rows] = self._posteriors(name, rows, marginals, starts)
        spans = zip(self._nodes, pairwise(self._starts), strict=True) if counts else ()
        return Answers(
            logs[self._groups],
            {node.name: expected[a:b].reshape(node.table.shape) for node, (a, b) in spans},
            {name: found[self._groups] for name, found in zip(self._asked, beliefs, strict=True)},
        )

    def _posteriors(self, name: str, rows: slice, marginals: Array, starts: Positions) -> Array:
        number = self._number[name]
        states, seen = np.arange(self._sizes[number]), self._states[number, rows, None]
        found: Array = np.where(
            seen < 0,
            marginals[starts[:, None] + states * (seen < 0)],
            (states == seen) * marginals[starts, None],
        )
        found /= np.maximum(found.sum(axis=1, keepdims=True), TINY)
        return found


class _Sweep:
    """The passes over one chunk: on plain numbers if that is safe, else on logarithms."""

    def __init__(self, chunk: Chunk, progress: Progress) -> None:
        self._chunk, self._progress = chunk, progress

    def forward(self, shared: Array, thorough: bool) -> Work[Self]:
        """What underflows is nothing beside a total of TINY. `thorough` allows not even that."""
        chunk, self._how = self._chunk, PLAIN
        self._memory = yield from chunk.forward(shared, PLAIN, self._progress)
        totals = self._memory[chunk.totals]
        self.logs = log(totals)
        if (thorough or totals.min() < TINY) and not safe_to_multiply(self._memory):
            self._how = LOGARITHMS
            self._memory = yield from chunk.forward(log(shared), LOGARITHMS, self._progress)
            self.logs = self._memory[chunk.totals]
        return self

    def marginals(self, weights: Array, entries: int | None) -> Work[Array]:
        """For the first `entries` of the memory, Σ weight × P(its states | case)."""
        plain, memory = self._how is PLAIN, self._memory[:entries]
        totals = self._memory[self._chunk.totals]
        totals[self.logs == -np.inf] = np.inf  # So an impossible case has a seed of nothing.
        seeds = weights / totals if plain else log(weights) - totals
        back = yield from self._chunk.backward(self._memory, seeds, self._how, self._progress)
        logs_or_products: Array = self._how.times(memory, back[:entries])
        if plain:
            return logs_or_products
        possible = logs_or_products > -np.inf
        return np.where(possible, np.maximum(np.exp(logs_or_products), SMALLEST), 0)


def distinct_rows(
    columns: Iterable[Column], sizes: Iterable[int], count: int
) -> tuple[Positions, Positions]:
    """One row of each kind, and for every row the number of its kind."""
    keys, kinds = np.zeros(count, np.int64), 1
    for column, size in zip(columns, sizes, strict=True):
        if kinds * (size + 1) >= 2**63:  # Numbering the rows so far makes room for more digits.
            keys, kinds = np.unique(keys, return_inverse=True)[1], count
        keys *= size + 1
        keys += column
        kinds *= size + 1
    if 0 < kinds <= 4 * count:  # So few that a table of them is quicker than a sort.
        keys -= keys.min()
        places = np.full(kinds, -1)
        places[keys] = np.arange(count)
        return places[places >= 0], (np.cumsum(places >= 0) - 1)[keys]
    distinct, groups = np.unique(keys, return_inverse=True)
    rows = np.empty(len(distinct), np.intp)
    rows[groups] = np.arange(count)
    return rows, groups


def _too_large() -> TooLarge:
    return TooLarge(
        f"Exact inference on one of these cases would need more than {QUERY_MEMORY}, because "
        "the variables that it lacks are too densely connected."
    )
