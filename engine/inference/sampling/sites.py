"""Moves that change one variable at a time, given its Markov blanket.

Variables that share no table do not bear on each other's move, so one NumPy call moves them all,
in every chain. Their arrays are padded to one shape.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...factors.factor import Array, Factor
from ...work import STEP_COST, Effort, made
from .problem import SamplingProblem
from .tables import Positions, Random, Stack, States, choose, entries, random_bits, upper_bounds

LOOK_UP_ENTRIES = 2**11
"""A variable's conditionals are worked out once for all if they have at most so many entries."""

_CELLS_IN_MOVE = 2**10
"""For each chain. A larger move would not fit the processor's cache."""
_FREE_CELLS = 2**7
"""For each chain. So much padding costs less than the calls of another move."""
_NEGLIGIBLE = -500.0
"""A log weight that no draw can tell from ln 0. `exp` is many times slower where it underflows."""


class Blankets:
    """The log tables that each variable appears in."""

    def __init__(self, problem: SamplingProblem, factors: Sequence[Factor]) -> None:
        self.problem, self.factors = problem, factors
        self.sizes = problem.layout.sizes
        self.tables_of: dict[str, list[int]] = defaultdict(list)
        for table, factor in enumerate(factors):
            for name in factor.scope:
                self.tables_of[name].append(table)

    def around(self, name: str) -> list[str]:
        """The Markov blanket, without its fixed variables."""
        near = {other: 0 for table in self.tables_of[name] for other in self.factors[table].scope}
        del near[name]
        return list(near)

    def log_scores(self, name: str, blanket: Sequence[str]) -> Array:
        """ln P(state, Markov blanket) up to a constant, as [state, joint state of the blanket]."""
        scope = name, *blanket
        first, *others = (self.factors[table].aligned(scope) for table in self.tables_of[name])
        return sum(others, first).reshape(self.sizes[name], -1)

    def groups(
        self, names: Sequence[str], shape: Callable[[str], tuple[int, int]]
    ) -> Effort[list[list[str]]]:
        """`names` in groups that can move at once, found by colouring the moral graph."""
        colours_in: dict[int, set[int]] = defaultdict(set)
        classes = defaultdict(list)
        for name in names:
            near = [colours_in[table] for table in self.tables_of[name]]
            taken = set[int]().union(*near)
            colour = next(colour for colour in count() if colour not in taken)
            for colours in near:
                colours.add(colour)
            classes[colour].append(name)
            yield STEP_COST + len(near)
        return [group for members in classes.values() for group in _alike(members, shape)]


def _alike(names: Sequence[str], shape: Callable[[str], tuple[int, int]]) -> Iterator[list[str]]:
    """`names` in groups that lose little by being padded to one shape."""
    group: list[str] = []
    used = widest = 0
    for name in sorted(names, key=shape):
        height, width = shape(name)
        padded = (len(group) + 1) * height * max(widest, width)
        if group and padded > min(_CELLS_IN_MOVE, 1.5 * (used + height * width) + _FREE_CELLS):
            yield group
            group, used, widest = [], 0, 0
        group.append(name)
        used, widest = used + height * width, max(widest, width)
    yield group


def _weights(log_scores: Array) -> Array:
    """Turn log scores, in place, into weights whose largest along the first axis is 1."""
    log_scores -= np.maximum.reduce(log_scores)
    np.maximum(log_scores, _NEGLIGIBLE, out=log_scores)
    return np.exp(log_scores, out=log_scores)


class LookUp:
    """The Gibbs move for small blankets: find the conditional in a table, and draw from it."""

    def __init__(self, blankets: Blankets, around: dict[str, list[str]]) -> None:
        row, sizes = blankets.problem.row, blankets.sizes
        self.names = tuple(around)
        self.rows = np.array([row[name] for name in around])
        self._given = np.zeros((max(map(len, around.values())), len(around)), np.intp)
        self._strides = np.zeros(self._given.shape, np.uint16)
        for place, blanket in enumerate(around.values()):
            stride = 1
            for axis, other in enumerate(reversed(blanket)):
                self._given[axis, place], self._strides[axis, place] = row[other], stride
                stride *= sizes[other]
        tables = [blankets.log_scores(name, blanket) for name, blanket in around.items()]
        starts = np.cumsum([0, *(table.shape[1] for table in tables)])
        scores = np.full((max(map(len, tables)), starts[-1]), -np.inf)
        for table, start in zip(tables, starts.tolist(), strict=False):
            scores[: len(table), start : start + table.shape[1]] = table
        self._starts = starts[:-1, None]
        self._bounds = upper_bounds(_weights(scores))[:-1]
        self.cost = len(scores) * len(around)

    def bounds(self, states: States) -> NDArray[np.uint32]:
        """The conditionals' cumulative probabilities but the last, as [state, variable, chain]."""
        where: NDArray[np.intp] = self._starts + entries(self._given, self._strides, states)
        return self._bounds.take(where, axis=1)

    def __call__(self, states: States, random: Random) -> Effort[None]:
        bounds = self.bounds(states)
        uniform = random_bits(random, bounds[0].size).reshape(bounds.shape[1:])
        states[self.rows] = np.add.reduce(uniform >= bounds, dtype=states.dtype)
        yield STEP_COST + bounds.size


class _Tables(NamedTuple):
    """Some tables of each variable of a move, as [table, variable].

    An entry lies at its table's start, plus what the state adds, plus what the blanket adds.
    """

    starts: Positions
    own_strides: Positions
    given: NDArray[np.intp]
    strides: Positions


class Sites:
    """Variables whose scores are summed from their tables at each move."""

    def __init__(self, blankets: Blankets, stack: Stack, names: Sequence[str]) -> None:
        self.names = tuple(names)
        self.rows = np.array([blankets.problem.row[name] for name in names])
        self.sizes = np.array([[blankets.sizes[name]] for name in names])
        # As [table, variable]. The stack's last table is a zero, which fills the gaps.
        tables = np.full((max(len(blankets.tables_of[name]) for name in names), len(names)), -1)
        for place, name in enumerate(names):
            tables[: len(blankets.tables_of[name]), place] = blankets.tables_of[name]
        rows, strides = stack.rows[:, tables], stack.strides[:, tables]
        is_own_axis = rows == self.rows
        own_strides, other_strides = (strides * is_own_axis).max(axis=0), strides * ~is_own_axis
        in_use = other_strides.any(axis=(1, 2))
        starts, given, strides = stack.starts[tables], rows[in_use], other_strides[in_use]
        scored = self.scored(int(self.sizes.max()))
        most = max(1, _CELLS_IN_MOVE // (scored * len(names)))
        self._tables = [
            _Tables(starts[few, :, None], own_strides[few, :, None], given[:, few], strides[:, few])
            for few in (slice(first, first + most) for first in range(0, len(tables), most))
        ]
        self._values, self.cost = stack.values, scored * tables.size

    @staticmethod
    def scored(size: int) -> int:
        """How many of a variable's states a move scores."""
        return size


class Resample(Sites):
    """The Gibbs move: draw each variable from its conditional."""

    def __init__(self, blankets: Blankets, stack: Stack, names: Sequence[str]) -> None:
        super().__init__(blankets, stack, names)
        states = np.arange(self.sizes.max())[:, None, None]
        self._padding = np.where(states < self.sizes, 0, -np.inf)
        padded = np.minimum(states, self.sizes - 1)[:, None]
        self._state_starts = [few.starts + padded * few.own_strides for few in self._tables]

    def log_scores(self, states: States) -> Array:
        """ln P(state, Markov blanket) up to a constant, as [state, variable, chain]."""
        scores = self._padding
        for few, starts in zip(self._tables, self._state_starts, strict=True):
            where = starts + entries(few.given, few.strides, states)
            scores = scores + np.add.reduce(self._values.take(where), axis=1)
        return scores

    def __call__(self, states: States, random: Random) -> Effort[None]:
        states[self.rows] = choose(_weights(self.log_scores(states)), random)
        yield STEP_COST + self.cost * states.shape[1]


class Flip(Sites):
    """The Metropolis move: propose another state, and accept it by the ratio of probabilities."""

    @staticmethod
    def scored(size: int) -> int:
        return min(size, 2)

    def propose(self, states: States, random: Random) -> tuple[States, Array]:
        """The proposed states and the log of each ratio, as [variable, chain]."""
        old = states[self.rows]
        new = (random.random(old.shape) * (self.sizes - 1)).astype(states.dtype)
        new += new >= old  # Any state but the old one.
        log_ratio = np.zeros(old.shape)
        for few in self._tables:
            starts = few.starts + entries(few.given, few.strides, states)
            before, after = (self._values.take(starts + few.own_strides * x) for x in (old, new))
            log_ratio += np.add.reduce(after - before)
        return new, log_ratio

    def __call__(self, states: States, random: Random) -> Effort[None]:
        new, log_ratio = self.propose(states, random)
        states[self.rows] = np.where(accepted(log_ratio, random), new, states[self.rows])
        yield STEP_COST + self.cost * states.shape[1]


def accepted(log_ratio: Array, random: Random) -> NDArray[np.bool_]:
    """True with probability min(1, ratio). Minus an exponential is the log of a uniform."""
    return -random.standard_exponential(log_ratio.shape) < log_ratio


def _building(move: LookUp | Sites) -> int:
    return STEP_COST * len(move.names) + move.cost


def site_moves(
    kind: type[Resample | Flip], blankets: Blankets, names: Sequence[str]
) -> Effort[list[Resample | Flip]]:
    """Moves that visit each of `names` once."""
    if not names:
        return []
    sizes, tables_of = blankets.sizes, blankets.tables_of
    groups = yield from blankets.groups(names, lambda v: (kind.scored(sizes[v]), len(tables_of[v])))
    stack = yield from blankets.problem.stack([*blankets.factors, Factor((), 0)])
    moves = (kind(blankets, stack, group) for group in groups)
    return (yield from made(moves, _building))


def gibbs_moves(blankets: Blankets, names: Sequence[str]) -> Effort[list[Resample | Flip | LookUp]]:
    """Moves that redraw each of `names` once, each in the way that is quickest for it."""
    sizes, small, kept = blankets.sizes, {}, 0
    for name in names:
        blanket = blankets.around(name)
        size = math.prod(map(sizes.__getitem__, blanket), start=float(sizes[name]))
        if size <= LOOK_UP_ENTRIES:
            small[name] = blanket
            kept += int(size)
        yield STEP_COST + len(blanket)
    # Only their bounds are kept, not the tables and their logs.
    yield blankets.problem.reserve(kept // 4)
    groups = yield from blankets.groups(list(small), lambda name: (sizes[name], 1))
    look_ups = yield from made(
        (LookUp(blankets, {v: small[v] for v in group}) for group in groups), _building
    )
    large = [name for name in names if name not in small]
    large.sort(key=lambda name: -len(blankets.tables_of[name]))  # Hubs first need fewer colours.
    return [*(yield from site_moves(Resample, blankets, large)), *look_ups]
