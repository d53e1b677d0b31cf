"""Running sums over Markov chains, and what their disagreement says about the error."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...factors.factor import Array
from .problem import SampleLayout
from .tables import CELLS_IN_CACHE, States
from .tally import Z_95, Batch, Summary, score_interval, state_numbers

STUCK_R_HAT = 1.5
"""Past this, chains differ more from each other than each does along its own length."""
_FEW_STATES = 12
"""Up to here, a pass over the samples for each state is quicker than one that counts them all."""


@dataclass(frozen=True, eq=False)
class ChainSummary(Summary):
    chains: int
    scouts: int
    burn_in: int
    """The sweeps of each chain that were not counted."""
    r_hats: Array
    trace: States
    """The first sweeps of a few chains, burn-in included, as [variable, sweep, chain]."""


class Visits:
    """How often each chain has been in each state. Samples come a sweep at a time."""

    def __init__(self, layout: SampleLayout, chains: int) -> None:
        self.layout, self._sizes = layout, np.diff(layout.starts)
        self.counts = np.zeros((layout.state_count, chains))
        self.lengths = np.zeros(chains)
        self.total = 0

    def add(self, states: States) -> None:
        chains = len(self.lengths)
        chain = np.arange(self.total, self.total + states.shape[1]) % chains
        if chains == 1 and self._sizes.max(initial=0) <= _FEW_STATES:
            self._count_by_comparing(states)
        else:
            self._count_by_numbering(states, chain)
        self.lengths += np.bincount(chain, minlength=chains)
        self.total += states.shape[1]

    def _count_by_comparing(self, states: States) -> None:
        height = max(1, 4 * CELLS_IN_CACHE // max(1, states.shape[1]))
        narrow = np.min_scalar_type(states.shape[1])
        for top in range(0, len(states), height):
            rows = slice(top, top + height)
            starts, sizes = self.layout.starts[:-1][rows], self._sizes[rows]
            for state in range(sizes.max()):
                found = np.add.reduce(states[rows] == state, axis=1, dtype=narrow)
                self.counts[starts[state < sizes] + state, 0] += found[state < sizes]

    def _count_by_numbering(self, states: States, chain: NDArray[np.intp]) -> None:
        chains = len(self.lengths)
        for span, places in state_numbers(self.layout.starts, states):
            counts = self.counts[span]
            if chains > 1:
                # Number each pair of a state and a chain, so that one call counts them all.
                places *= chains
                places += chain
            counts += np.bincount(places.ravel(), minlength=counts.size).reshape(counts.shape)


class ChainTally:
    """`counted` makes the estimate. `settling` and `scouting` only show whether chains agree."""

    def __init__(self, layout: SampleLayout, chains: int, scouts: int, burn_in: int) -> None:
        apart = chains if burn_in else 1  # Independent samples need not be told apart by chain.
        self.counted, self.settling = Visits(layout, apart), Visits(layout, apart)
        self.scouting = Visits(layout, scouts)
        self.chains, self.burn_in = chains, burn_in
        self.trace: States = np.zeros((len(layout.row), 0, 0), layout.dtype)

    def add(self, batch: Batch) -> None:
        self.counted.add(batch.states)

    def summary(self) -> ChainSummary | None:
        kept, chains = self.counted.total, self.chains
        if not kept:
            return None
        shares = self.counted.counts.sum(axis=1) / kept
        # The share of the run that one independent sample stands for.
        lump = self._correlation_times(shares) / kept
        r_hats = self._r_hats()
        stuck = r_hats.max(initial=1) > STUCK_R_HAT
        degrees = max(1, (chains if self.burn_in else kept) - 1)
        student = Z_95 + (Z_95**3 + Z_95) / (4 * degrees)  # Student's t, to first order.

        def bounds(span: slice) -> tuple[Array, Array]:
            share, weight = shares[span], lump[span]
            if stuck:  # The error is then bias, about which the samples say nothing.
                return np.zeros_like(share), np.ones_like(share)
            return score_interval(share, share * weight, (1 - share) * weight, weight, student)

        size = 1.0 if stuck else 1 / lump.max(initial=1 / kept)
        scouts = len(self.scouting.lengths)
        return ChainSummary(
            kept, size, shares, bounds, chains, scouts, self.burn_in, r_hats, self.trace
        )

    def _correlation_times(self, shares: Array) -> Array:
        """For each state, how many samples of a chain are worth one independent sample."""
        visits, chains = self.counted, np.count_nonzero(self.counted.lengths)
        if not self.burn_in or chains < 2:
            return np.ones_like(shares)
        residuals = visits.counts - np.outer(shares, visits.lengths)
        scatter = np.square(residuals).sum(axis=1) * chains / (chains - 1)
        independent = visits.total * shares * (1 - shares)
        times = np.ones_like(shares)
        np.divide(scatter, independent, out=times, where=scatter > independent)
        times[independent == 0] = times.max(initial=1)
        return times

    def _r_hats(self) -> Array:
        """For each state, Gelman and Rubin's ratio of the spread in all chains to that in one."""
        if not self.burn_in:
            return np.ones(len(self.counted.counts))
        counted, settling, scouting = self.counted, self.settling, self.scouting
        lengths = counted.lengths + settling.lengths
        means = [(counted.counts + settling.counts) / lengths, scouting.counts / scouting.lengths]
        both, length = np.hstack(means), lengths.mean()
        within = (both * (1 - both)).mean(axis=1) * length / (length - 1)
        between = both.var(axis=1, ddof=1)
        ratio = np.divide(between, within, out=np.where(between > 0, np.inf, 0), where=within > 0)
        r_hats: Array = np.sqrt(np.maximum(1 - 1 / length + ratio, 1))
        return r_hats
