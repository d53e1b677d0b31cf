"""Long work as a generator, so that its caller can show progress, take turns and stop it.

>>> def total(numbers):
...     result = 0
...     for count, number in enumerate(numbers):
...         yield Progress(count / len(numbers))
...         result += number
...     return result
>>> finish(total([1, 2, 3, 4]))
10
>>> [progress.done for progress in part(total([1, 2, 3, 4]), 0.5, 1)]
[0.5, 0.625, 0.75, 0.875]
"""

from collections.abc import Callable, Generator, Iterable, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

T = TypeVar("T")


class Progress(NamedTuple):
    done: float
    """The share of the work that is finished, from 0 to 1. It never falls."""
    memory: int = 0
    """The bytes that the work will hold from when it is resumed until its next yield."""


Work: TypeAlias = Generator[Progress, None, T]
"""Returns its result. Closing it frees what it held. Brief work need not yield at all."""

Effort: TypeAlias = Generator[int, None, T]
"""Arithmetic that yields only how many table entries it has just handled. See `paced`."""

STRETCH = 2**18
"""The entries handled between two pauses: a few milliseconds."""
STEP_COST = 2_000
"""The fixed cost of a step on tables, in entries that take as long."""
ITEMS = 256
"""How many variables or tables a loop in Python handles between two yields: a few milliseconds."""


def finish(work: Generator[object, None, T]) -> T:
    """The result of `work`, run to its end without a pause."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        result: T = end.value
        return result


def part(work: Work[T], start: float, stop: float) -> Work[T]:
    """`work` as the piece of a larger job that takes it from `start` to `stop`."""
    try:
        while True:
            done, memory = next(work)
            # Rounding must not carry it past the start of the next piece.
            yield Progress(min(start + done * (stop - start), stop), memory)
    except StopIteration as end:
        result: T = end.value
        return result
    finally:
        work.close()


def paced(effort: Effort[T], total: float, memory: int | Callable[[], int] = 0) -> Work[T]:
    """`effort`, of about `total` entries, as work. If it is long, it first announces `memory`.

    Where they are not known beforehand, `total` is infinite and `memory` is asked at each pause.
    """
    if total <= STRETCH:
        return finish(effort)
    done = 0
    try:
        while True:
            yield Progress(min(done / total, 1), memory() if callable(memory) else memory)
            pause = done + STRETCH
            while done < pause:
                done += next(effort)
    except StopIteration as end:
        result: T = end.value
        return result
    finally:
        effort.close()


def as_effort(work: Work[T]) -> Effort[T]:
    """`work` as a piece of an effort, which pauses where it does."""
    try:
        while True:
            next(work)
            yield STRETCH
    except StopIteration as end:
        result: T = end.value
        return result
    finally:
        work.close()


def made(items: Iterable[T], entries: Callable[[T], int]) -> Effort[list[T]]:
    """`list(items)`, of items that are made on demand, each in one step on its `entries`."""
    found = []
    for item in items:
        found.append(item)
        yield STEP_COST + entries(item)
    return found


class Pace:
    """Adds up effort, and says when a yield is due. It is counted, not timed, so runs repeat."""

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


def collected(items: Iterable[T], count: int) -> Work[list[T]]:
    """`list(items)`, of about `count` items that are made on demand, with pauses among them."""
    found: list[T] = []
    for item in items:
        found.append(item)
        if len(found) % ITEMS == 0:
            yield Progress(min(len(found) / count, 1))
    return found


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
