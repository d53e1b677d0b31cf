"""Moves that change one variable at a time, given its Markov blanket."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from ...factors.factor import Array, Factor
from ...factors.logs import normalise
from ...work import Work
from .pauses import PAUSE, each
from .problem import SamplingProblem
from .tables import Random, Stack, States, choose, entries

_SITES_IN_CACHE = 128


class Sites:
    """Variables of one size that share no table, so that all can move at once."""

    def __init__(
        self,
        problem: SamplingProblem,
        stack: Stack,
        tables_of: dict[str, list[int]],
        names: Sequence[str],
    ) -> None:
        self.names = tuple(names)
        self.rows = np.array([problem.row[name] for name in names])
        self.size = problem.layout.sizes[names[0]]
        counts = [len(tables_of[name]) for name in names]
        tables = [table for name in names for table in tables_of[name]]
        self._first_tables = np.cumsum([0, *counts[:-1]])
        self._values, self._starts = stack.values, stack.starts[tables]
        rows, strides = stack.rows[:, tables], stack.strides[:, tables]
        # A table's entry lies at its start, plus what the blanket adds, plus what the state adds.
        is_own_axis = rows == np.repeat(self.rows, counts)
        own_strides, other_strides = (strides * is_own_axis).sum(axis=0), strides * ~is_own_axis
        self._state_offsets = np.outer(range(self.size), own_strides)[:, :, None]
        axes_in_use = other_strides.any(axis=1)
        self._given, self._strides = rows[axes_in_use], other_strides[axes_in_use]
        self.cost = self._state_offsets.size

    def log_scores(self, states: States) -> Array:
        """ln P(state, Markov blanket) up to a constant, as [state, variable, chain]."""
        where = entries(self._starts, self._given, self._strides, states) + self._state_offsets
        # Each variable's tables lie side by side, so one call sums them for all.
        return np.add.reduceat(self._values.take(where), self._first_tables, axis=1)


class Resample(Sites):
    """The Gibbs move: draw each variable from its conditional."""

    def __call__(self, states: States, random: Random) -> Work[None]:
        states[self.rows] = choose(normalise(self.log_scores(states))[0], random)
        yield PAUSE


class Flip(Sites):
    """The Metropolis move: propose another state, and accept it by the ratio of probabilities."""

    def propose(self, states: States, random: Random) -> tuple[States, Array]:
        """The proposed states and the log of each ratio, as [variable, chain]."""
        scores, old = self.log_scores(states), states[self.rows]
        new = (old + random.integers(1, self.size, old.shape)) % self.size
        before, after = np.take_along_axis(scores, np.stack([old, new]), axis=0)
        return new.astype(states.dtype), after - before

    def __call__(self, states: States, random: Random) -> Work[None]:
        new, log_ratio = self.propose(states, random)
        states[self.rows] = np.where(accepted(log_ratio, random), new, states[self.rows])
        yield PAUSE


def accepted(log_ratio: Array, random: Random) -> NDArray[np.bool_]:
    """True with probability min(1, ratio). Minus an exponential is the log of a uniform."""
    return -random.standard_exponential(log_ratio.shape) < log_ratio


def site_moves(
    kind: type[Resample | Flip],
    problem: SamplingProblem,
    factors: Sequence[Factor],
    names: Sequence[str],
) -> Work[list[Resample | Flip]]:
    """Moves that visit each of `names` once, found by colouring the moral graph."""
    tables_of = tables_by_variable(factors)
    colours_in: list[set[int]] = [set() for _ in factors]
    groups = defaultdict(list)
    for name in names:
        near = set[int]().union(*(colours_in[table] for table in tables_of[name]))
        colour = next(colour for colour in count() if colour not in near)
        for table in tables_of[name]:
            colours_in[table].add(colour)
        groups[colour, problem.layout.sizes[name]].append(name)
        yield PAUSE
    stack = problem.stack(factors)
    moves = (
        kind(problem, stack, tables_of, group[first : first + _SITES_IN_CACHE])
        for group in groups.values()
        for first in range(0, len(group), _SITES_IN_CACHE)
    )
    return (yield from each(moves))


def tables_by_variable(factors: Sequence[Factor]) -> dict[str, list[int]]:
    tables_of = defaultdict(list)
    for table, factor in enumerate(factors):
        for name in factor.scope:
            tables_of[name].append(table)
    return tables_of
