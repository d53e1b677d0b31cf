"""How good an estimate is: its error, the spread of its weights, and how its chains settle."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...factors.factor import Array
from .result import Estimate

WORST_ERROR_OF_ONE_SAMPLE = 0.5
"""√(p (1 − p)) is largest at p = ½."""

_BINS = 12
_MOST_VALUES = 5
_SAME = 1e-9
"""Log weights this close differ only by rounding."""


class Truth:
    """Exact posteriors, a vector a variable. Errors are over the states that are in doubt."""

    def __init__(self, vectors: Iterable[Array]) -> None:
        exact = np.concatenate(list(vectors))
        self._in_doubt = (exact > 0) & (exact < 1)
        self._exact = exact[self._in_doubt]

    def rms_error(self, estimate: Estimate) -> float:
        return _root_mean((estimate.all_states()[self._in_doubt] - self._exact) ** 2)

    @property
    def error_of_one_sample(self) -> float:
        """The RMS error to expect of one independent sample of the posterior."""
        return _root_mean(self._exact * (1 - self._exact))


def _root_mean(squares: Array) -> float:
    return math.sqrt(squares.mean()) if squares.size else 0.0


def standard_error(estimate: Estimate, name: str, state: str) -> float:
    """A 95% interval reaches about two standard errors each way."""
    low, high = estimate.interval(name, state)
    return (high - low) / 4


def expected_error(error_of_one_sample: float, effective_size: float) -> float:
    return error_of_one_sample / math.sqrt(effective_size)


def running_shares(visits: NDArray[np.bool_]) -> Array:
    """After each sweep of a chain, the share of its sweeps so far that were in a state."""
    shares: Array = visits.cumsum() / np.arange(1, len(visits) + 1)
    return shares


class WeightHistogram(NamedTuple):
    """The shares of the samples and of their weight, and log weights, by place on an axis."""

    samples: dict[int, float]
    weight: dict[int, float]
    ticks: dict[float, float]
    binned: bool


def weight_histogram(estimate: Estimate) -> WeightHistogram:
    """A bar for each weight if there are few, else bins on a log scale; and one for weight 0.

    The first samples that were kept stand for all that were.
    """
    logs = np.sort(estimate.log_weights)
    is_new = np.diff(logs, prepend=-np.inf) > _SAME
    if binned := int(is_new.sum()) > _MOST_VALUES:
        places = np.minimum((logs - logs[0]) / np.ptp(logs) * _BINS, _BINS - 1).astype(int)
        ticks = {-0.5: logs[0], _BINS - 0.5: logs[-1]}
    else:
        places = is_new.cumsum() - 1
        ticks = dict(enumerate(logs[is_new]))
    weights, kept = np.exp(logs - logs[-1]), estimate.kept / estimate.samples
    samples = dict(enumerate((np.bincount(places) / len(logs) * kept).tolist()))
    weight = dict(enumerate((np.bincount(places, weights) / weights.sum()).tolist()))
    if kept < 1:
        zero = -4 if binned else -1  # No log scale reaches it, so it stands apart.
        samples[zero], weight[zero], ticks[zero] = 1 - kept, 0.0, -math.inf
    return WeightHistogram(samples, weight, ticks, binned)
