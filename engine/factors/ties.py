"""Results that differ only by rounding. Their order must not depend on how they were worked out."""

import numpy as np
from numpy.typing import NDArray

from .factor import TIE, Array


def greatest_first(values: Array, noise: float = 0) -> NDArray[np.intp]:
    """Their positions. Values within `noise` or a share TIE of each other keep their order.

    >>> greatest_first(np.array([0.1, 0.3, 0.1 + 0.2, 0.5])).tolist()
    [3, 1, 2, 0]
    """
    order = np.argsort(-values)
    ranked = values[order]
    drops = -np.diff(ranked, prepend=ranked[:1]) > noise + TIE * np.abs(ranked)
    ranks = np.empty_like(order)
    ranks[order] = drops.cumsum()
    return np.argsort(ranks, kind="stable")


def greatest(values: Array, count: int) -> NDArray[np.intp]:
    """The first `count` of `greatest_first`, without sorting the rest.

    >>> greatest(np.array([0.1, 0.3, 0.1 + 0.2, 0.5]), 2).tolist()
    [3, 1]
    """
    place = max(len(values) - count, 0)
    last = np.partition(values, place)[place]
    contenders = np.flatnonzero(values >= last - TIE * abs(last))
    return contenders[greatest_first(values[contenders])[:count]]
