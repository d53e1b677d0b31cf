"""Arithmetic on tables that pauses within a large one, so that no step takes long."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ...factors.factor import Array
from ...factors.logs import normalise
from ...work import STEP_COST, STRETCH, Effort

Piece = tuple[int | slice, ...]


def pieces(shape: Sequence[int]) -> Iterator[Piece]:
    """Indices that cut a table, in order, into runs of whole rows of at most STRETCH entries.

    >>> list(pieces([2, STRETCH, 2]))[1]
    (0, slice(131072, 262144, None))
    """
    if len(shape) < 2 or math.prod(shape) <= STRETCH:
        yield ()
    elif height := STRETCH // math.prod(shape[1:]):
        for top in range(0, shape[0], height):
            yield (slice(top, top + height),)
    else:
        for first in range(shape[0]):
            for rest in pieces(shape[1:]):
                yield (first, *rest)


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


def normalised_product(log_tables: Sequence[Array]) -> Effort[tuple[Array, Array]]:
    """What `normalise` gives for the product of some aligned log tables."""
    first, *others = log_tables
    shape = tuple(map(max, first.shape, *(each.shape for each in log_tables)))
    if (entries := math.prod(shape)) <= STRETCH:
        yield STEP_COST * len(log_tables) + entries
        return normalise(sum(others, first))
    table, log_totals = np.empty(shape), np.empty(shape[1:])
    spread = [np.broadcast_to(each, shape) for each in log_tables]
    for piece in pieces([*shape[1:], shape[0]]):
        first, *others = (each[:, *piece] for each in spread)
        table[:, *piece], log_totals[piece] = normalise(sum(others, first))
        yield STRETCH
    return table, log_totals
