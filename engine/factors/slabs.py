"""A large product is made a slab at a time, so that work can pause and the slab stays in cache."""

import math
from collections.abc import Iterable, Sequence
from itertools import product

from ..work import STRETCH
from .factor import Array

Slab = tuple[slice, ...]
"""A range for each axis. The empty one is the whole table."""

_ALL = slice(None)


def slabs(shape: Sequence[int], most: int = STRETCH) -> Iterable[Slab]:
    """Cover `shape` with slabs of about `most` entries at most. The first axis is never cut.

    >>> [(rows.start, columns.start) for _, rows, columns in slabs([2, 2, 4], most=4)]
    [(0, 0), (0, 2), (1, 0), (1, 2)]
    """
    if math.prod(shape) <= most:
        return [()]
    room, ranges = most // shape[0], []
    for size in reversed(shape[1:]):
        width = max(room, 1)
        ranges.append([slice(start, start + width) for start in range(0, size, width)])
        room //= size
    return product([_ALL], *reversed(ranges))


def cut(tables: list[Array], slab: Slab) -> list[Array]:
    """A view of each table's part in `slab`. An axis of length 1 stands for every state."""
    if not slab:
        return tables
    return [
        table[tuple(slab[axis] if size > 1 else _ALL for axis, size in enumerate(table.shape))]
        for table in tables
    ]
