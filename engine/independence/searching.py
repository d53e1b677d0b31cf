"""Lazy searches that may go a long way between two results, and so must be able to pause."""

from collections.abc import Iterator
from typing import TypeAlias, TypeVar

from ..work import Progress, Work

T = TypeVar("T")

Search: TypeAlias = Iterator[T | None]
"""Gives its results, and None after each try that may have found nothing."""


def results(search: Search[T]) -> Iterator[T]:
    return (found for found in search if found is not None)


def first(search: Search[T], most: int) -> Work[list[T]]:
    """Up to `most` results, as work that yields."""
    taken: list[T] = []
    for found in search:
        if found is not None:
            taken.append(found)
        if len(taken) == most:
            break
        yield Progress(len(taken) / most)
    return taken
