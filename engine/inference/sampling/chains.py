"""Runs many Markov chains side by side. A sample is one sweep of one chain."""

import math
from collections.abc import Iterator

import numpy as np

from .chain_tally import ChainTally
from .kernels import Kernel
from .proposals import flattened
from .tables import Random, States, possible
from .tally import Batch

SCOUTS = 16
"""Further chains that start far from the rest. They are not counted, only compared."""
LEAST_BURN_IN = 50
CELLS_IN_TRACE = 2**22
TRACED_SWEEPS = 400
CELLS_IN_SWEEP = 2**22
WORK_IN_BATCH = 2**21


def first_states(kernel: Kernel, chains: int, random: Random) -> States:
    """Counted chains start from weighted samples, so near the posterior; the scouts do not."""
    problem = kernel.problem
    pool, log_weights = kernel.proposal.sample(max(2048, 4 * chains), random)
    weights = np.exp(log_weights - log_weights.max())
    starts = 1 if kernel.one_start else chains
    picked = random.choice(len(weights), starts, p=weights / weights.sum())
    near = pool[:, [*picked, *np.argsort(~possible(log_weights), kind="stable")[:SCOUTS]]]
    for draw in problem.draws(problem.barren):
        draw(near, random)
    moving = problem.free if kernel.one_start else problem.relevant
    far, log_weights = flattened(problem, moving, 0).sample(16 * SCOUTS, random)
    scouts = np.hstack([far[:, possible(log_weights)], near[:, starts:]])[:, :SCOUTS]
    return np.hstack([near[:, :starts].repeat(chains // starts, axis=1), scouts])


class Chains:
    """The columns of `states` are the counted chains, then the scouts."""

    def __init__(self, kernel: Kernel, samples: int, random: Random) -> None:
        self.kernel, self.samples, self.random = kernel, samples, random
        self.problem = problem = kernel.problem
        self._log_joint = problem.stack(problem.posterior_factors).total
        self.cost = 1 + sum(move.cost for move in kernel.moves)
        self.cost += max((block.cost for block in kernel.in_turn), default=0)
        cells = self.cost + problem.layout.state_count
        wanted = min(math.isqrt(samples), 1024, CELLS_IN_SWEEP // cells) if kernel.moves else 0
        self.count = min(samples, max(32, wanted))
        self.length = -(-samples // self.count)
        least = max(LEAST_BURN_IN, 8 * len(kernel.in_turn))
        # With no moves, each sweep is drawn afresh, so there is no start to forget.
        self.burn_in = max(least, self.length // 5) if kernel.moves else 0
        scouts = SCOUTS if kernel.moves else 0
        self.tally = ChainTally(problem.layout, self.count, scouts, self.burn_in)
        self.states = (
            first_states(kernel, self.count, random) if kernel.moves else problem.blank(self.count)
        )
        self.sweeps = 0

    def batches(self) -> Iterator[Batch]:
        nothing = Batch(0, self.problem.blank(0), np.arange(0))
        for sweeps in self._stretches(self.burn_in // 2):
            self._advance(sweeps)
            yield nothing
        for sweeps in self._stretches(self.burn_in - self.sweeps):
            self.tally.settling.add(self._counted(self._advance(sweeps)))
            yield nothing
        left = self.samples
        for sweeps in self._stretches(self.length):
            states = self._counted(self._advance(sweeps))[:, :left]
            if not possible(self._log_joint(states[:, :1])).all():
                yield nothing._replace(drawn=left)
                return
            left -= states.shape[1]
            yield Batch(states.shape[1], states, np.arange(states.shape[1]))

    def _stretches(self, sweeps: int) -> Iterator[int]:
        """`sweeps` in pieces short enough for a caller to show progress between them."""
        columns = self.problem.layout.batch_size
        if self.kernel.moves:
            columns = min(columns, WORK_IN_BATCH // self.cost)
        most = max(1, min(columns // self.count, 64 if self.kernel.moves else sweeps))
        for first in range(0, sweeps, most):
            yield min(most, sweeps - first)

    def _advance(self, sweeps: int) -> States:
        """The chains' next states, as [variable, sweep, chain]."""
        variables, chains = self.states.shape
        visited = np.empty((variables, sweeps, chains), self.states.dtype)
        for sweep in range(sweeps):
            for move in self.kernel.sweep(self.sweeps + sweep):
                move(self.states, self.random)
            visited[:, sweep] = self.states
        for draw in self.kernel.then:
            draw(visited.reshape(variables, sweeps * chains), self.random)
        if self.sweeps < self.burn_in:
            self._restart_impossible()
        self.sweeps += sweeps
        self._trace(visited)
        return visited

    def _trace(self, visited: States) -> None:
        """Remember the first sweeps of one counted chain and of the scouts."""
        trace = self.tally.trace
        room = min(TRACED_SWEEPS, CELLS_IN_TRACE // (1 + len(visited) * SCOUTS)) - trace.shape[1]
        if room:
            traced = visited[:, :room, [0, *range(1, visited.shape[2])[-SCOUTS:]]]
            self.tally.trace = np.concatenate([trace, traced], axis=1) if trace.size else traced

    def _restart_impossible(self) -> None:
        """Chains that have not yet found a possible state take one from those that have."""
        found = possible(self._log_joint(self.states))
        if found.any() and not found.all():
            donors = self.random.choice(np.flatnonzero(found), np.count_nonzero(~found))
            self.states[:, ~found] = self.states[:, donors]

    def _counted(self, visited: States) -> States:
        """The samples of the counted chains, a sweep at a time, after noting the scouts'."""
        variables, sweeps, chains = visited.shape
        if scouts := chains - self.count:
            self.tally.scouting.add(visited[:, :, self.count :].reshape(variables, sweeps * scouts))
        return visited[:, :, : self.count].reshape(variables, sweeps * self.count)
