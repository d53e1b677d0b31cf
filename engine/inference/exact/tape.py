"""A circuit's two passes, as a list of NumPy calls on one array that is kept between runs.

Playing them makes no views and allocates nothing. The array still holds the last run's numbers, so
a large product is made again only if `messages` says so. Small ones are all made again.
"""

import math
from collections.abc import Set
from typing import NamedTuple

import numpy as np

from ...factors.factor import Array
from ...work import Progress, Work
from .circuit import PLAIN_SHARE, Circuit
from .messages import Mask, Messages
from .pieces import Piece
from .stretches import safe_work


class Stage(NamedTuple):
    calls: list[Piece]
    messages: tuple[int, ...]
    """The calls run if any of these is due, or if there are none."""


class Tape:
    """It serves one run at a time, on the tables that it was recorded with."""

    def __init__(
        self, circuit: Circuit, memory: Array, stretches: list[list[Stage]], held: int
    ) -> None:
        """`held` is the bytes that a run announces."""
        self._circuit, self.memory, self._stretches, self._held = circuit, memory, stretches, held
        self._wanted, self._derivatives = memory[circuit.wanted], memory[circuit.derivatives]
        names = {name for stages in stretches for stage in stages for name in stage.messages}
        self._messages = Messages(circuit.layout, list(names)) if names else None
        self.bounded = False
        """Whether it is known that no hard findings can underflow."""

    def play(self, wanted: Array, asked: Mask | None = None) -> Work[None]:
        """Make the total, and the derivatives by all of `wanted` or by the entries `asked`."""
        messages, count = self._messages, len(self._stretches)
        due = messages.due(wanted != self._wanted, asked) if messages else set()
        self._wanted[:] = wanted
        for done, stages in enumerate(self._stretches):
            if count > 1:
                yield Progress(PLAIN_SHARE * done / count, self._held)
            _call(stages, due)
        if messages:
            messages.note_made()

    def checked_work(self, soft: bool) -> Work[tuple[float, Array] | None]:
        """After playing on plain numbers, what `Circuit.run` returns, unless that needs logarithms.

        `soft` says whether the inputs may hold anything but zeros and ones.
        """
        circuit, memory, messages = self._circuit, self.memory, self._messages
        if self.bounded and not soft:
            total = memory.item(circuit.total)
            return math.log(total) if total else -math.inf, self._wanted * self._derivatives
        if not messages:
            return (yield from circuit.checked_work(memory, self._wanted, backward=True))
        spans = [memory[span] for span in messages.unchecked(len(memory))]
        if not (yield from safe_work(spans, Progress(PLAIN_SHARE, self._held))):
            return None
        messages.note_checked()
        return circuit.answer(memory, self._wanted, backward=True)


@np.errstate(all="ignore")
def _call(stages: list[Stage], due: Set[int]) -> None:
    for calls, messages in stages:
        if not messages or not due.isdisjoint(messages):
            for call in calls:
                call()
