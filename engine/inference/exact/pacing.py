"""When to yield. Effort is counted, not timed, so a query always pauses at the same places."""

from collections.abc import Sequence
from typing import TypeVar

from ...work import Progress, Work, part

T = TypeVar("T")

ITEMS = 256
"""How many variables or tables a loop in Python handles between two yields: a few milliseconds."""


class Pace:
    """Adds up effort, and says when a yield is due. Work that is brief never has one."""

    __slots__ = ("_left", "_stretch")

    def __init__(self, stretch: int = ITEMS) -> None:
        self._stretch = stretch
        self._left = stretch

    def due(self, effort: int = 1) -> bool:
        self._left -= effort
        if self._left > 0:
            return False
        self._left = self._stretch
        return True


def in_turn(works: Sequence[Work[T]]) -> Work[list[T]]:
    """The result of each. It yields between them, since many brief ones add up to a long one."""
    results = []
    for done, work in enumerate(works):
        if done:
            yield Progress(done / len(works))
        results.append((yield from part(work, done / len(works), (done + 1) / len(works))))
    return results


def one_of_many(work: Work[T], before: int, expected: int) -> Work[T]:
    """`work` as a round of a search that may go on: `expected` rounds bring it half-way."""
    return part(work, before / (before + expected), (before + 1) / (before + 1 + expected))
