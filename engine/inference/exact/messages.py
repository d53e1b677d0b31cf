"""Which of the large products in a memory a sweep must make again.

The contractions form a tree. Each edge carries two messages: a table up, and its derivative down.
A message goes stale when an input behind it changes, and is needed only if an answer lies ahead.
"""

import numpy as np
from numpy.typing import NDArray

from .layout import Layout

Mask = NDArray[np.bool_]

SHORT_SPAN = 2**13
"""Reading this many entries costs about as much as the calls that would step over them."""


class Messages:
    """A table going up is named by its number, and its derivative by `~number`."""

    def __init__(self, layout: Layout, names: list[int]) -> None:
        self._names = np.array(names, np.intp)
        self._upward = self._names >= 0
        tables = np.where(self._upward, self._names, ~self._names)
        starts, inputs = np.array(layout.starts), slice(layout.fixed, len(layout.plan.given))
        self._input_starts = starts[inputs] - starts[layout.fixed]
        firsts, counts = _runs_of_inputs(layout)
        self._places = firsts[inputs]
        self._first_beneath, self._past_beneath = firsts[tables], (firsts + counts)[tables]
        shifts = np.where(self._upward, 0, layout.shift)
        self._spans = np.column_stack([starts[tables] + shifts, starts[tables + 1] + shifts])
        self._long = starts[tables + 1] - starts[tables] >= SHORT_SPAN
        self._stale = np.ones(len(names), bool)
        self._unchecked = self._stale.copy()
        self._due = self._stale.copy()

    def due(self, changed: Mask, asked: Mask | None) -> set[int]:
        """Those to make for the total and the `asked` derivatives, after a change of the inputs."""
        beneath, elsewhere = self._sides(changed)
        self._stale |= np.where(self._upward, beneath, elsewhere)
        needed = True if asked is None else self._upward | self._sides(asked)[0]
        self._due = self._stale & needed
        self._unchecked |= self._due
        return set(self._names[self._due].tolist())

    def note_made(self) -> None:
        """Until this, they stay stale, so a sweep may be given up at any point."""
        self._stale[self._due] = False

    def unchecked(self, size: int) -> list[slice]:
        """A memory of this `size`, without the long messages that are as at its last check."""
        skipped = np.sort(self._spans[self._long & ~self._unchecked], axis=None)
        edges = [0, *skipped.tolist(), size]
        return list(map(slice, edges[::2], edges[1::2]))

    def note_checked(self) -> None:
        self._unchecked[:] = False

    def _sides(self, entries: Mask) -> tuple[Mask, Mask]:
        """For each message, whether any of these `entries` lie beneath its edge, and elsewhere."""
        before = np.zeros(len(self._places) + 1, np.intp)
        before[self._places + 1] = np.logical_or.reduceat(entries, self._input_starts)
        before = before.cumsum()
        beneath = before[self._past_beneath] - before[self._first_beneath]
        return beneath > 0, beneath < before[-1]


def _runs_of_inputs(layout: Layout) -> NDArray[np.intp]:
    """Line up the inputs so that those beneath any table are a run: its first, and its length."""
    plan = layout.plan
    upward = plan.upward
    firsts, counts = [0] * len(plan.scopes), list(map(int, layout.wanted))
    for table in upward:
        counts[table] = counts[plan.lefts[table]] + counts[plan.rights[table]]
    for table in reversed(upward):
        left, right = plan.lefts[table], plan.rights[table]
        firsts[left], firsts[right] = firsts[table], firsts[table] + counts[left]
    return np.array([firsts, counts], np.intp)
