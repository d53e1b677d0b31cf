"""A plan laid out for some cases at once. Each case gets only the entries that agree with it.

A variable that a case observes has one state there, so a product over eight variables of which
two are missing has the terms of those two. One batch of terms does a contraction for every case.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...factors.factor import Array
from ...work import Pace, Progress, Work
from .arithmetic import Arithmetic
from .contraction import ContractionPlan
from .steps import CALL_EFFORT, Positions, TermBatch

CUT = 2**16
"""The most terms in one step."""


class Placed(NamedTuple):
    """Where a table lies in memory, for each case."""

    starts: Positions
    """The entry that agrees with the case, and has each missing variable in its first state."""
    strides: dict[int, int] | dict[int, Positions]
    """How far on the next state of each variable is. It is the same for all in a shared table."""


class Chunk:
    """The first tables of `plan` are `shared` by all cases, and lie before `used` in memory.

    Each case has its own copy of the others, over the variables that are `missing` in it.
    """

    def __init__(
        self,
        plan: ContractionPlan,
        sizes: Sequence[int],
        missing: NDArray[np.bool_],
        shared: Sequence[Placed],
        used: int,
    ) -> None:
        self._plan, self._sizes, self._missing = plan, sizes, missing
        self._cases = missing.shape[1]
        self._placed = dict(enumerate(shared))
        self._size = used
        self.units = [self._place(table).starts for table in range(len(shared), len(plan.given))]
        """Where each of the other given tables starts. They hold ones."""
        self._ones = slice(used, self._size)
        self._steps: list[TermBatch] = []

    def build(self, progress: Progress) -> Work[Self]:
        plan, pace = self._plan, Pace(CUT)
        for table in plan.upward:
            left, right, summed = plan.lefts[table], plan.rights[table], plan.summed[table]
            places = [self._placed.pop(left), self._placed.pop(right), self._place(table)]
            terms = self._terms([*plan.scopes[table], *summed], places)
            count = len(terms.result)
            self._steps += [terms.cut(start, start + CUT) for start in range(0, count, CUT)]
            if pace.due(4 * CALL_EFFORT + count):
                yield progress
        self.totals = self._placed.pop(len(plan.scopes) - 1).starts
        """Where each case's sum of the product of all tables is."""
        return self

    def _place(self, table: int) -> Placed:
        entries, strides = np.ones(self._cases, np.intp), {}
        for variable in self._plan.scopes[table]:
            strides[variable] = entries
            entries = entries * (self._missing[variable] * (self._sizes[variable] - 1) + 1)
        ends = entries.cumsum() + self._size
        self._size = int(ends[-1])
        self._placed[table] = Placed(ends - entries, strides)
        return self._placed[table]

    def _terms(self, variables: Sequence[int], places: Sequence[Placed]) -> TermBatch:
        """Start with a term a case, and copy it for each further state of a missing variable."""
        cases, positions = np.arange(self._cases), [place.starts for place in places]
        for variable in variables:
            (copied,) = self._missing[variable][cases].nonzero()
            if not len(copied):
                continue
            owners, states = cases[copied], np.arange(1, self._sizes[variable])[:, None]
            for number, place in enumerate(places):
                stride = place.strides.get(variable, 0)
                further = states * (stride if isinstance(stride, int) else stride[owners])
                own = positions[number]
                positions[number] = np.concatenate([own, own[copied] + further], axis=None)
            cases = np.concatenate([cases, *[owners] * len(states)])
        return TermBatch(*positions)

    def forward(self, shared: Array, how: Arithmetic, progress: Progress) -> Work[Array]:
        """The memory, with every table made."""
        memory, pace = np.full(self._size, how.zero), Pace(how.stretch)
        memory[: len(shared)], memory[self._ones] = shared, how.one
        for step in self._steps:
            with np.errstate(all="ignore"):
                step.run(memory, {}, how)
            if pace.due(step.effort):
                yield progress
        return memory

    def backward(
        self, memory: Array, seeds: Array, how: Arithmetic, progress: Progress
    ) -> Work[Array]:
        """The derivative of Σ seed × total by each entry of the memory."""
        derivatives, pace = np.full(self._size, how.zero), Pace(how.stretch)
        derivatives[self.totals] = seeds
        for step in reversed(self._steps):
            with np.errstate(all="ignore"):
                step.run_back(memory, derivatives, how)
            if pace.due(2 * step.effort):
                yield progress
        return derivatives
