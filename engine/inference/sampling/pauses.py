"""How a sampler lets its caller have a turn.

Every loop over variables is `Work` that offers a pause after each, which costs next to nothing.
What a variable costs varies a millionfold, so the clock decides which of them are taken.
"""

from collections.abc import Iterable
from time import perf_counter
from typing import TypeVar

from ...work import Progress, Work

T = TypeVar("T")

PAUSE = Progress(0)
"""It says nothing of how far the work is. A run's progress is its count of samples."""
STRETCH_SECONDS = 0.02


def each(items: Iterable[T]) -> Work[list[T]]:
    """`list(items)`, with a pause after each. Only lazy items put their work between the pauses."""
    found = []
    for item in items:
        found.append(item)
        yield PAUSE
    return found


def in_stretches(work: Work[T]) -> Work[T]:
    """`work`, without the pauses that come too soon after the last to be worth taking."""
    try:
        while True:
            due = perf_counter() + STRETCH_SECONDS
            next(work)
            while perf_counter() < due:
                next(work)
            yield PAUSE
    except StopIteration as end:
        result: T = end.value
        return result
