"""A circuit's two passes, as a list of NumPy calls on one array that is kept between runs.

Playing them makes no views and allocates nothing. The array still holds the last run's tables, so
a large product is made again only if a finding beneath it has changed.
"""

import math
from collections.abc import Container
from typing import NamedTuple

import numpy as np

from ...factors.factor import Array
from ...work import Progress, Work
from .circuit import PLAIN_SHARE, Circuit
from .pieces import Piece


class Stage(NamedTuple):
    calls: list[Piece]
    table: int | None
    """The table that they make, if they need not run while it is up to date."""


class Tape:
    """It serves one run at a time, on the tables that it was recorded with."""

    def __init__(
        self, circuit: Circuit, memory: Array, stretches: list[list[Stage]], bounded: bool
    ) -> None:
        """`bounded` says that no hard findings can underflow."""
        self._circuit, self._memory, self._bounded = circuit, memory, bounded
        self._stretches = stretches
        self._wanted, self.derivatives = memory[circuit.wanted], memory[circuit.derivatives]
        """Those of the last run."""
        self._kept = {stage.table for stretch in stretches for stage in stretch} - {None}
        self._parents: dict[int, int] = {}
        if self._kept:
            plan = circuit.layout.plan
            for table in plan.results:
                self._parents[plan.lefts[table]] = self._parents[plan.rights[table]] = table
        self._starts = np.array(circuit.layout.starts, dtype=np.intp) - circuit.wanted.start
        self._finished = False

    def play(self, wanted: Array, soft: bool) -> Work[tuple[float, Array] | None]:
        """What `Circuit.run` returns, unless that needs logarithms.

        `soft` says whether `wanted` may hold anything but zeros and ones.
        """
        circuit, count = self._circuit, len(self._stretches)
        outdated = self._above_changes(wanted) if self._kept and self._finished else self._kept
        self._finished = False  # The work may be closed at any yield.
        self._wanted[:] = wanted
        for done, stages in enumerate(self._stretches):
            if count > 1:
                yield Progress(PLAIN_SHARE * done / count, circuit.memory)
            _call(stages, outdated)
        self._finished = True
        if soft or not self._bounded:
            return (yield from circuit.checked_work(self._memory, wanted, backward=True))
        total = self._memory.item(circuit.total)
        return math.log(total) if total else -math.inf, wanted * self.derivatives

    def _above_changes(self, wanted: Array) -> Container[int | None]:
        """The tables that are made from an entry of `wanted` that differs from the last run's."""
        (changed,) = (wanted != self._wanted).nonzero()
        above = set()
        for table in set((self._starts.searchsorted(changed, "right") - 1).tolist()):
            while table is not None and table not in above:
                above.add(table)
                table = self._parents.get(table)
        return above


@np.errstate(all="ignore")
def _call(stages: list[Stage], outdated: Container[int | None]) -> None:
    for calls, table in stages:
        if table is None or table in outdated:
            for call in calls:
                call()
