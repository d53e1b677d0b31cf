"""Running sums over samples, whose size does not depend on how many there are."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...factors.factor import Array
from .packing import Packing
from .tables import CELLS_IN_CACHE, FORBIDDEN, States

Z_95 = 1.959964
WEIGHTS_REMEMBERED = 2_000


class Batch(NamedTuple):
    """What is left of `drawn` samples."""

    drawn: int
    states: States
    numbers: NDArray[np.intp]
    """Which of those drawn each kept sample was, in order."""
    log_weights: Array | None = None

    def part(self, start: int, stop: int) -> "Batch":
        kept = slice(*np.searchsorted(self.numbers, [start, stop]))
        log_weights = None if self.log_weights is None else self.log_weights[kept]
        return Batch(stop - start, self.states[:, kept], self.numbers[kept], log_weights)


@dataclass(frozen=True, eq=False)
class Summary:
    """What the samples so far say. Each array has an entry for every state of every variable."""

    kept: int
    effective_size: float
    shares: Array
    bounds: Callable[[slice], tuple[Array, Array]]
    """The 95% intervals of some states."""


def score_interval(
    share: Array, inside: Array, outside: Array, lump: Array | float, z: float = Z_95
) -> tuple[Array, Array]:
    """The interval around a weighted share, with all weights scaled to sum to one.

    `inside` and `outside` are the sums of squared weights in and out of the state. Each end is
    the normal one after a further sample of weight `lump` has pulled that way. So a state never
    seen in n equal samples gets 3/n, the rule of three, where the plain formula gives no width.
    """

    def upper(share: Array, inside: Array, outside: Array) -> Array:
        moved = (share + lump) / (1 + lump)
        spread = np.sqrt((inside + lump**2) * (1 - moved) ** 2 + outside * moved**2) / (1 + lump)
        return np.minimum(moved + z * spread, 1)

    return 1 - upper(1 - share, outside, inside), upper(share, inside, outside)


def state_numbers(
    firsts: NDArray[np.intp], states: States
) -> Iterator[tuple[slice, NDArray[np.intp]]]:
    """A few rows at a time: the span of their states, and each sample's place in that span."""
    height = max(1, CELLS_IN_CACHE // max(1, states.shape[1]))
    for top in range(0, len(states), height):
        starts = firsts[top : top + height + 1]
        places = states[top : top + height].astype(np.intp)
        places += (starts[:-1] - starts[0])[:, None]
        yield slice(starts[0], starts[-1]), places


class WeightedTally:
    """Sums over independent samples. Weights are held relative to the largest, so none is lost."""

    def __init__(self, packing: Packing, heavy_log_weight: Callable[[], float]) -> None:
        self.packing, self.heavy_log_weight = packing, heavy_log_weight
        self.kept = 0
        self.log_scale = FORBIDDEN
        self.total = self.total_of_squares = 0.0
        self.weights, self.squares = np.zeros((2, packing.starts[-1]))
        self.first_log_weights = np.empty(0)

    def add(self, batch: Batch) -> None:
        count = len(batch.numbers)
        if not count:
            return
        self.kept += count
        if batch.log_weights is None:
            self._add_equal(batch.states)
        else:
            room = WEIGHTS_REMEMBERED - len(self.first_log_weights)
            self.first_log_weights = np.append(self.first_log_weights, batch.log_weights[:room])
            self._add_weighted(batch.states, batch.log_weights)

    def _add_equal(self, states: States) -> None:
        for span, places in state_numbers(self.packing.starts, self.packing.pack(states)):
            self.weights[span] += np.bincount(places.ravel(), minlength=span.stop - span.start)
        self.squares, self.log_scale = self.weights, 0.0
        self.total = self.total_of_squares = self.kept

    def _add_weighted(self, states: States, log_weights: Array) -> None:
        scale = max(self.log_scale, log_weights.max())
        # A new heaviest sample shrinks all the sums so far.
        shrink, self.log_scale = math.exp(self.log_scale - scale), scale
        weights = np.exp(log_weights - scale)
        self.total = self.total * shrink + weights.sum()
        self.total_of_squares = self.total_of_squares * shrink**2 + np.square(weights).sum()
        self.weights *= shrink
        self.squares *= shrink**2
        repeated = squared = np.empty(0)
        for span, places in state_numbers(self.packing.starts, self.packing.pack(states)):
            if len(repeated) != places.size:
                repeated = np.tile(weights, len(places))
                squared = np.square(repeated)
            self.weights[span] += np.bincount(places.ravel(), repeated, span.stop - span.start)
            self.squares[span] += np.bincount(places.ravel(), squared, span.stop - span.start)

    def summary(self) -> "WeightedSummary | None":
        if not self.kept:
            return None
        total, scale, heavy_log_weight = self.total, self.log_scale, self.heavy_log_weight
        shares = np.minimum(self.packing.by_state(self.weights) / total, 1)
        inside = self.packing.by_state(self.squares) / total**2
        all_squares = self.total_of_squares / total**2

        def bounds(span: slice) -> tuple[Array, Array]:
            # A heavy sample that was not drawn leaves no trace in the weights that were.
            lump = math.exp(np.clip(heavy_log_weight() - scale, 0, 100)) / total
            outside = np.maximum(all_squares - inside[span], 0)
            return score_interval(shares[span], inside[span], outside, lump)

        return WeightedSummary(self.kept, 1 / all_squares, shares, bounds, self.first_log_weights)


@dataclass(frozen=True, eq=False)
class WeightedSummary(Summary):
    log_weights: Array
    """Of the first samples kept; empty if the method does not weigh."""
