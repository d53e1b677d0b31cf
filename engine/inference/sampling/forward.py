"""Samplers that draw each sample afresh, parents before children."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import TooLarge
from ...factors.logs import normalise
from ...limits import MAX_QUERY_BYTES, QUERY_MEMORY
from ...model.network import Interventions, Network, require_network
from ...work import STEP_COST, Effort, finish
from .arguments import checked_count, seeded
from .mixed import MixedProblem
from .packing import packing
from .problem import SamplingProblem
from .proposals import Proposal, look_ahead
from .tables import FORBIDDEN, Draw, Random, States, batch_sizes, draw_all, possible
from .tally import Batch, WeightedTally


def prior_samples(
    net: Network, samples: int, seed: int = 0, do: Interventions | None = None
) -> NDArray[Any]:
    """Samples of the joint: a row a sample, a column a variable of `net`.

    A state is given as its position. With a continuous node, all are floats.
    """
    require_network(net)
    samples, random = checked_count(samples), seeded(seed)
    if net.continuous:
        mixed = MixedProblem(net, None, do)
        _check_size(samples, len(net), 8)
        values = mixed.blank(samples)
        for first in range(0, samples, 2**15):
            finish(mixed.draw(mixed.free, values[:, first : first + 2**15], random))
        return values.T
    problem = SamplingProblem(net, do=do)
    _check_size(samples, len(net), problem.layout.dtype.itemsize)
    states, draws = problem.blank(samples), finish(problem.draws(problem.free))
    for first in range(0, samples, 2**15):
        finish(draw_all(draws, states[:, first : first + 2**15], random))
    return states.T


def _check_size(samples: int, variables: int, cell_bytes: int) -> None:
    if samples * variables * cell_bytes > MAX_QUERY_BYTES:
        raise TooLarge(
            f"{samples:,} samples of {variables:,} variables would take more than {QUERY_MEMORY}."
        )


@dataclass
class ForwardSampler:
    """Independent samples, each with a weight."""

    problem: SamplingProblem
    samples: int
    random: Random
    draws: Sequence[Draw]

    def __post_init__(self) -> None:
        self.tally = WeightedTally(packing(self.problem.net), self.heavy_log_weight)

    def batches(self) -> Iterator[Effort[Batch]]:
        return map(self.batch, batch_sizes(self.samples, self.problem.layout.batch_size))

    def batch(self, count: int) -> Effort[Batch]:
        raise NotImplementedError

    def heavy_log_weight(self) -> float:
        """The weight of a heavy sample that this run may have missed."""
        return FORBIDDEN


@dataclass
class Rejection(ForwardSampler):
    """Draws every variable, and keeps the samples that agree with the evidence.

    With `early`, a sample is abandoned at its first disagreement; without, it is prior sampling.
    """

    early: bool

    def batch(self, count: int) -> Effort[Batch]:
        states, numbers, alive = self.problem.blank(count), np.arange(count), np.ones(count, bool)
        for draw in self.draws:
            draw(states, self.random)
            yield STEP_COST + states.shape[1] * len(draw.table.scope)
            if draw.variable in self.problem.observed:
                alive &= _agreement(self.problem, draw.variable, states, self.random)
                # Dropping samples copies the batch, which pays once half of them are dead.
                if self.early and 2 * np.count_nonzero(alive) < len(alive):
                    states, numbers = states.compress(alive, axis=1), numbers[alive]
                    alive = alive[alive]
                    if not len(alive):
                        break
        if not alive.all():
            states, numbers = states.compress(alive, axis=1), numbers[alive]
        return Batch(count, states, numbers)


def _agreement(
    problem: SamplingProblem, name: str, states: States, random: Random
) -> NDArray[np.bool_]:
    """Which samples pass the finding on `name`. A soft one is passed by chance."""
    drawn = states[problem.row[name]]
    if name in problem.findings.hard:
        return np.asarray(drawn == problem.findings.hard[name])
    likelihood = problem.findings.soft[name]
    return np.asarray(random.random(len(drawn)) * likelihood.max() < likelihood[drawn])


@dataclass
class Importance(ForwardSampler):
    """Fixes the evidence, draws the rest from a proposal, and weighs. `draws` are barren."""

    proposal: Proposal
    _heavy: float | None = None

    def batch(self, count: int) -> Effort[Batch]:
        states, log_weights = yield from self.proposal.sample(count, self.random)
        numbers = np.flatnonzero(possible(log_weights))
        if len(numbers) < count:
            states, log_weights = states.take(numbers, axis=1), log_weights[numbers]
        yield from draw_all(self.draws, states, self.random)
        return Batch(count, states, numbers, log_weights)

    def heavy_log_weight(self) -> float:
        return finish(self.find_heavy())

    def find_heavy(self) -> Effort[float]:
        """Draws from near the posterior show what this proposal's weights are where it matters."""
        if self._heavy is None:
            near_posterior = self.proposal
            if not near_posterior.looks_ahead:
                near_posterior = yield from look_ahead(self.problem)
            states, log_weights = yield from near_posterior.sample(256, seeded(0))
            ours, mass = (yield from self.proposal.log_weights(states)), normalise(log_weights)[0]
            self._heavy = float(np.quantile(ours, 0.95, weights=mass, method="inverted_cdf"))
        return self._heavy
