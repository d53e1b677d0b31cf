"""Arithmetic on tables that pauses within a large one, so that no step takes long."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ...factors.factor import Array
from ...factors.logs import normalise
from ...factors.slabs import Slab, cut, slabs
from ...work import STEP_COST, STRETCH, Effort


def pieces(shape: Sequence[int]) -> list[Slab]:
    """Slabs that cut a table, in order, into runs of whole rows.

    >>> pieces([STRETCH, 2])
    [(slice(0, 131072, None),), (slice(131072, 262144, None),)]
    """
    return [slab[1:] for slab in slabs([*shape[-1:], *shape[:-1]], STRETCH)]


def by_rows(compute: Callable[..., Array], table: Array, *others: Array) -> Effort[Array]:
    """`compute(table, *others)`, where each row of the result needs only that row of each."""
    if table.size <= STRETCH:
        yield STEP_COST + table.size
        return compute(table, *others)
    result, tables = np.empty(table.shape), np.broadcast_arrays(table, *others)
    for piece in pieces(table.shape):
        result[piece] = compute(*(each[piece] for each in tables))
        yield STRETCH
    return result


def normalised_product(log_tables: list[Array]) -> Effort[tuple[Array, Array]]:
    """What `normalise` gives for the product of some aligned log tables."""
    first, *others = log_tables
    shape = tuple(map(max, first.shape, *(each.shape for each in log_tables)))
    if (entries := math.prod(shape)) <= STRETCH:
        yield STEP_COST * len(log_tables) + entries
        return normalise(sum(others, first))
    table, log_totals = np.empty(shape), np.empty(shape[1:])
    for slab in slabs(shape, STRETCH):
        first, *others = cut(log_tables, slab)
        table[slab], log_totals[slab[1:]] = normalise(sum(others, first))
        yield STRETCH
    return table, log_totals
