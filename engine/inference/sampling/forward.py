"""Samplers that draw each sample afresh, parents before children."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from ...caching import cached_property
from ...errors import TooLarge
from ...limits import MAX_QUERY_BYTES
from ...model.network import Network
from ...model.nodes import Array
from .arguments import checked_count, seeded
from .packing import packing
from .problem import SamplingProblem
from .proposals import Proposal, look_ahead
from .tables import FORBIDDEN, Random, States, possible
from .tally import Batch, WeightedTally


def prior_samples(
    net: Network, samples: int, seed: int = 0, do: Mapping[str, str] | None = None
) -> States:
    """Samples of the joint as state positions: a row a sample, a column a variable of `net`."""
    problem, random = SamplingProblem(net, do=do), seeded(seed)
    samples, layout = checked_count(samples), problem.layout
    if samples * len(net) * layout.dtype.itemsize > MAX_QUERY_BYTES:
        raise TooLarge(f"{samples:,} samples of {len(net):,} variables would take more than 2 GB.")
    states, draws = problem.blank(samples), problem.draws(problem.free)
    for first in range(0, samples, 2**15):
        part = states[:, first : first + 2**15]
        for draw in draws:
            draw(part, random)
    return states.T


class ForwardSampler:
    """Independent samples, each with a weight."""

    def __init__(self, problem: SamplingProblem, samples: int, random: Random) -> None:
        self.problem, self.samples, self.random = problem, samples, random
        self.tally = WeightedTally(packing(problem.net), self.heavy_log_weight)

    def batches(self) -> Iterator[Batch]:
        size = self.problem.layout.batch_size
        for first in range(0, self.samples, size):
            yield self.batch(min(size, self.samples - first))

    def batch(self, count: int) -> Batch:
        raise NotImplementedError

    def heavy_log_weight(self) -> float:
        """The weight of a heavy sample that this run may have missed."""
        return FORBIDDEN


class Rejection(ForwardSampler):
    """Draws every variable, and keeps the samples that agree with the evidence.

    With `early`, a sample is abandoned at its first disagreement; without, it is prior sampling.
    """

    def __init__(
        self, problem: SamplingProblem, samples: int, random: Random, *, early: bool
    ) -> None:
        super().__init__(problem, samples, random)
        self.early, self.observed = early, set(problem.findings.names)
        order = problem.net.graph.topological_order
        # What the evidence depends on comes first, so that the rest need not be drawn in vain.
        self.draws = problem.draws(sorted(order, key=lambda name: name not in problem.ancestors))

    def batch(self, count: int) -> Batch:
        states, numbers, alive = self.problem.blank(count), np.arange(count), np.ones(count, bool)
        for draw in self.draws:
            draw(states, self.random)
            if draw.variable in self.observed:
                alive &= agreement(self.problem, draw.variable, states, self.random)
                # Dropping samples copies the batch, which pays once half of them are dead.
                if self.early and 2 * np.count_nonzero(alive) < len(alive):
                    states, numbers = states.compress(alive, axis=1), numbers[alive]
                    alive = alive[alive]
                    if not len(alive):
                        break
        if not alive.all():
            states, numbers = states.compress(alive, axis=1), numbers[alive]
        return Batch(count, states, numbers)


def agreement(
    problem: SamplingProblem, name: str, states: States, random: Random
) -> NDArray[np.bool_]:
    """Which samples pass the finding on `name`. A soft one is passed by chance."""
    drawn = states[problem.row[name]]
    if name in problem.findings.hard:
        return np.asarray(drawn == problem.findings.hard[name])
    likelihood = problem.findings.soft[name]
    return np.asarray(random.random(len(drawn)) * likelihood.max() < likelihood[drawn])


class Importance(ForwardSampler):
    """Fixes the evidence, draws the rest from a proposal, and weighs."""

    def __init__(
        self, problem: SamplingProblem, samples: int, random: Random, proposal: Proposal
    ) -> None:
        super().__init__(problem, samples, random)
        self.proposal, self.barren = proposal, problem.draws(problem.barren)

    def batch(self, count: int) -> Batch:
        states, log_weights = self.proposal.sample(count, self.random)
        numbers = np.flatnonzero(possible(log_weights))
        if len(numbers) < count:
            states, log_weights = states.take(numbers, axis=1), log_weights[numbers]
        for draw in self.barren:
            draw(states, self.random)
        return Batch(count, states, numbers, log_weights)

    def heavy_log_weight(self) -> float:
        return self._heavy

    @cached_property
    def _heavy(self) -> float:
        """Draws from near the posterior show what this proposal's weights are where it matters."""
        states, log_weights = look_ahead(self.problem).sample(256, seeded(0))
        ours: Array = self.proposal.log_weights(states)
        mass = np.exp(log_weights - log_weights.max())
        return float(np.quantile(ours, 0.95, weights=mass, method="inverted_cdf"))
