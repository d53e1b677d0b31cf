"""When to yield. Effort is counted, not timed, so a query always pauses at the same places."""

from typing import TypeVar

from ...work import Work, part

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


def one_of_many(work: Work[T], before: int, expected: int) -> Work[T]:
    """`work` as a round of a search that may go on: `expected` rounds bring it half-way."""
    return part(work, before / (before + expected), (before + 1) / (before + 1 + expected))
