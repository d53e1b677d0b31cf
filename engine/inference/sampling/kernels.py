"""What one sweep of each Markov chain method does."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...factors.factor import Array
from ...work import Effort
from .blocks import Block, SmallBlock, buckets_of, order_within, overlapping_orders, tight_groups
from .problem import SamplingProblem
from .proposals import Proposal, look_ahead
from .sites import Blankets, Flip, LookUp, Resample, accepted, gibbs_moves, site_moves
from .tables import Draw, Random, States, possible

TEXTBOOK_ENTRIES = 2**12
"""With a joint this small, Gibbs stays as near the textbook as is safe: its blocks are minimal,
and where it has none, its chains share one start."""
ONE_BLOCK_ENTRIES = 2**25
"""The tables of a block that needs working out only once may hold this much."""
SWEEP_ENTRIES = 2**18
"""About what the tables of a block may hold for each chain, when they change with every sweep."""


class Jump:
    """The Metropolis–Hastings move that proposes a whole new sample, and so can go anywhere."""

    def __init__(self, proposal: Proposal) -> None:
        self.proposal = proposal
        self.cost = len(proposal.draws)
        self._states, self._log_weights = proposal.problem.blank(0), np.empty(0)

    def propose(self, states: States, random: Random) -> Effort[tuple[States, Array]]:
        """New samples, and the log of each one's weight over that of the sample it would oust."""
        chains = states.shape[1]
        if len(self._log_weights) < chains:
            # Proposals do not depend on the chains, so many sweeps' worth are drawn at once.
            self._states, self._log_weights = yield from self.proposal.sample(16 * chains, random)
        new, self._states = np.split(self._states, [chains], axis=1)
        log_weights, self._log_weights = np.split(self._log_weights, [chains])
        return new, log_weights - (yield from self.proposal.log_weights(states))

    def __call__(self, states: States, random: Random) -> Effort[None]:
        new, log_ratio = yield from self.propose(states, random)
        np.copyto(states, new, where=accepted(log_ratio, random))


Move = LookUp | Resample | Flip | Block | Jump


@dataclass(frozen=True)
class TransitionKernel:
    """A sweep makes all `moves` and one of `in_turn`; the variables of `then` are drawn after.

    With no moves, `then` draws an exact sample: first the relevant variables, as one block.
    """

    problem: SamplingProblem
    moves: Sequence[Move]
    then: Sequence[Draw]
    in_turn: Sequence[Block] = ()
    one_start: bool = False
    """Whether the counted chains all branch from a single state, like one textbook chain."""

    @property
    def jump(self) -> Jump | None:
        return next((move for move in self.moves if isinstance(move, Jump)), None)

    def sweep(self, number: int) -> list[Move]:
        turn = [self.in_turn[number % len(self.in_turn)]] if self.in_turn else []
        return [*turn, *self.moves]


def _is_small(problem: SamplingProblem, names: Sequence[str]) -> bool:
    return math.prod(problem.net.shape(names), start=1.0) <= TEXTBOOK_ENTRIES


def single_site(problem: SamplingProblem) -> Effort[TransitionKernel]:
    """The textbook's Gibbs sampler. Zeros can shut a chain in, and its start then decides."""
    yield from problem.prepare(problem.barren)
    factors = problem.log_factors(problem.free)
    moves = yield from gibbs_moves(Blankets(problem, factors), problem.free)
    return TransitionKernel(problem, moves, (), one_start=_is_small(problem, problem.free))


def metropolis(problem: SamplingProblem) -> Effort[TransitionKernel]:
    blankets = Blankets(problem, problem.posterior_factors)
    flips = yield from site_moves(Flip, blankets, problem.relevant)
    moves = [Jump((yield from look_ahead(problem))), *flips] if flips else []
    return TransitionKernel(problem, moves, (yield from problem.draws(problem.barren)))


def blocked(problem: SamplingProblem) -> Effort[TransitionKernel]:
    """Gibbs sampling in blocks: the smallest that are safe, or else the largest that fit."""
    factors, relevant = problem.posterior_factors, problem.relevant
    barren = yield from problem.draws(problem.barren)
    if _is_small(problem, relevant):
        groups = tight_groups(problem)
        if len(relevant) > 1 and groups != [set(relevant)]:
            blocks = [SmallBlock(problem, group) for group in groups]
            loose = [name for name in relevant if not any(name in group for group in groups)]
            sites = yield from gibbs_moves(Blankets(problem, factors), loose)
            return TransitionKernel(problem, [*sites, *blocks], barren)
    if (order := (yield from order_within(problem, relevant, ONE_BLOCK_ENTRIES))) is None:
        return (yield from _wide(problem, barren))
    whole = Block(problem, (yield from buckets_of(problem, order)))
    return TransitionKernel(problem, (), [*(yield from whole.draws(problem.blank(1))), *barren])


def _wide(problem: SamplingProblem, barren: Sequence[Draw]) -> Effort[TransitionKernel]:
    """For a network that no one block can hold. Zeros call for many wide blocks; without them,
    a few narrow ones mix well enough and cost less."""
    factors, relevant = problem.posterior_factors, problem.relevant
    zeros = not all(possible(factor.values).all() for factor in factors)
    entries, least = (SWEEP_ENTRIES, 16) if zeros else (SWEEP_ENTRIES // 16, 2)
    blocks = []
    for order in (yield from overlapping_orders(problem, max(16, entries // len(relevant)), least)):
        buckets = yield from buckets_of(problem, order)
        blocks.append(Block(problem, buckets))
    jump = Jump((yield from look_ahead(problem)))
    sites = yield from gibbs_moves(Blankets(problem, factors), relevant)
    return TransitionKernel(problem, [jump, *sites], barren, blocks)


KERNELS = {"gibbs": blocked, "gibbs-single-site": single_site, "metropolis": metropolis}
