"""Runs many Markov chains side by side. A sample is one sweep of one chain."""

import math
from collections.abc import Iterator
from itertools import chain

import numpy as np

from ...work import STEP_COST, Effort
from .chain_tally import ChainTally, Visits
from .kernels import TransitionKernel
from .starts import SCOUTS, first_states
from .tables import Random, Stack, States, batch_sizes, draw_all, possible
from .tally import Batch

LEAST_BURN_IN = 50
CELLS_IN_TRACE = 2**22
TRACED_SWEEPS = 400
CELLS_IN_SWEEP = 2**22
WIDE_SWEEP = 2**12
"""The cells of one chain past which a sweep spends its time on arithmetic."""
WORK_IN_BATCH = 2**21
LEAST_EXACT_BATCH = 2**13
"""Each batch pays for a call a variable. Exact samples are never copied, so theirs can be wide."""


class Chains:
    """The columns of `states` are the counted chains, then the scouts."""

    def __init__(
        self, kernel: TransitionKernel, log_joint: Stack, samples: int, random: Random
    ) -> None:
        self.kernel, self.random = kernel, random
        self.problem = problem = kernel.problem
        self._log_joint = log_joint.total
        self.cost = 1 + sum(move.cost for move in kernel.moves)
        self.cost += max((block.cost for block in kernel.in_turn), default=0)
        self.cells = self.cost + problem.layout.state_count
        self.count = min(samples, max(32, self._wanted(samples)))
        self.length = -(-samples // self.count)  # Rounded up.
        least = max(LEAST_BURN_IN, 8 * len(kernel.in_turn))
        # With no moves, each sweep is drawn afresh, so there is no start to forget.
        self.burn_in = max(least, self.length // 5) if kernel.moves else 0
        scouts = SCOUTS if kernel.moves else 0
        self.tally = ChainTally(problem.layout, self.count, scouts, self.burn_in)
        self.states = problem.blank(self.count)
        self.sweeps, self.left = 0, samples
        self._nothing = Batch(0, problem.blank(0), np.arange(0))

    def _wanted(self, samples: int) -> int:
        """More chains share the cost of each NumPy call, but each has its own burn-in."""
        if not self.kernel.moves:
            return 0
        wanted = math.isqrt(samples)
        if self.cells > WIDE_SWEEP and not self.kernel.jump:
            # The calls then count for little, and this is where the number of updates,
            # (chains + scouts) × (burn-in + samples / chains), is least.
            wanted = math.isqrt(samples * SCOUTS // LEAST_BURN_IN)
        return min(wanted, 1024, CELLS_IN_SWEEP // self.cells)

    def batches(self) -> Iterator[Effort[Batch]]:
        """Those before the end of the burn-in are empty. R-hat counts its second half."""
        if self.kernel.moves:
            yield self._start()
        for sweeps in self._stretches(self.burn_in // 2):
            yield self._burn(sweeps, None)
        for sweeps in self._stretches(self.burn_in - self.sweeps):
            yield self._burn(sweeps, self.tally.settling)
        early = 1 if self.kernel.moves else 0  # The first result follows the burn-in at once.
        for sweeps in chain([1] * early, self._stretches(self.length - early)):
            if self.left:
                yield self._batch(sweeps)

    def _start(self) -> Effort[Batch]:
        yield self.problem.reserve(self.cells * (self.count + SCOUTS))
        self.states = yield from first_states(self.kernel, self.count, self.random)
        return self._nothing

    def _burn(self, sweeps: int, visits: Visits | None) -> Effort[Batch]:
        visited = yield from self._advance(sweeps)
        if visits:
            visits.add(self._counted(visited))
        return self._nothing

    def _batch(self, sweeps: int) -> Effort[Batch]:
        states = self._counted((yield from self._advance(sweeps)))[:, : self.left]
        batch = Batch(states.shape[1], states, np.arange(states.shape[1]))
        if not possible((yield from self._log_joint(states[:, :1]))).all():
            # No chain has found a possible state, so the run ends with nothing kept.
            batch = self._nothing._replace(drawn=self.left)
        self.left -= batch.drawn
        return batch

    def _stretches(self, sweeps: int) -> Iterator[int]:
        """`sweeps` in pieces short enough for a caller to show progress between them."""
        columns = self.problem.layout.batch_size
        if self.kernel.moves:
            # Each batch is tallied and summed up, at a cost for every state in every chain.
            tallying = self.tally.counted.counts.size
            columns = min(columns, max(WORK_IN_BATCH, 32 * tallying) // self.cost)
        else:
            columns = max(columns, LEAST_EXACT_BATCH)
        most = max(1, min(columns // self.count, 64 if self.kernel.moves else sweeps))
        return batch_sizes(sweeps, most)

    def _advance(self, sweeps: int) -> Effort[States]:
        """The chains' next states, as [variable, sweep, chain]."""
        variables, chains = self.states.shape
        visited = self.problem.blank(sweeps * chains).reshape(variables, sweeps, chains)
        for sweep in range(sweeps if self.kernel.moves else 0):
            for move in self.kernel.sweep(self.sweeps + sweep):
                yield from move(self.states, self.random)
            visited[:, sweep] = self.states
            yield STEP_COST + self.states.size
        yield from draw_all(
            self.kernel.then, visited.reshape(variables, sweeps * chains), self.random
        )
        if self.sweeps < self.burn_in:
            yield from self._restart_impossible()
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

    def _restart_impossible(self) -> Effort[None]:
        """Chains that have not yet found a possible state take one from those that have."""
        found = possible((yield from self._log_joint(self.states)))
        if found.any() and not found.all():
            donors = self.random.choice(np.flatnonzero(found), np.count_nonzero(~found))
            self.states[:, ~found] = self.states[:, donors]

    def _counted(self, visited: States) -> States:
        """The samples of the counted chains, a sweep at a time, after noting the scouts'."""
        variables, sweeps, chains = visited.shape
        if scouts := chains - self.count:
            self.tally.scouting.add(visited[:, :, self.count :].reshape(variables, sweeps * scouts))
        return visited[:, :, : self.count].reshape(variables, sweeps * self.count)
