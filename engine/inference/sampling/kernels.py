"""What one sweep of each Markov chain method does."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...caching import cached_property
from ...model.nodes import Array
from .blocks import Block, SmallBlock, order_within, overlapping_orders, tight_groups
from .problem import SamplingProblem
from .proposals import Proposal, look_ahead
from .sites import Flip, Resample, accepted, site_moves
from .tables import Draw, Random, States, possible

TEXTBOOK_ENTRIES = 2**12
"""With a joint this small, Gibbs stays as near the textbook as is safe: its blocks are minimal."""
ONE_BLOCK_ENTRIES = 2**25
"""The tables of a block that needs working out only once may hold this much."""
SWEEP_ENTRIES = 2**18
"""About what the tables of a block may hold for each chain, when they change with every sweep."""


class Jump:
    """The Metropolis–Hastings move that proposes a whole new sample, and so can go anywhere."""

    def __init__(self, proposal: Proposal) -> None:
        self.proposal = proposal
        self.names = tuple(proposal.problem.relevant)
        self.cost = len(self.names)
        self._states, self._log_weights = proposal.problem.blank(0), np.empty(0)

    def propose(self, states: States, random: Random) -> tuple[States, Array]:
        """New samples, and the log of each one's weight over that of the sample it would oust."""
        chains = states.shape[1]
        if len(self._log_weights) < chains:
            # Proposals do not depend on the chains, so many sweeps' worth are drawn at once.
            self._states, self._log_weights = self.proposal.sample(16 * chains, random)
        new, self._states = np.split(self._states, [chains], axis=1)
        log_weights, self._log_weights = np.split(self._log_weights, [chains])
        return new, log_weights - self.proposal.log_weights(states)

    def __call__(self, states: States, random: Random) -> None:
        new, log_ratio = self.propose(states, random)
        np.copyto(states, new, where=accepted(log_ratio, random))


Move = Resample | Flip | Block | Jump


@dataclass(frozen=True)
class Kernel:
    """A sweep makes all `moves` and one of `in_turn`; the variables of `then` are drawn after."""

    problem: SamplingProblem
    moves: Sequence[Move]
    then: Sequence[Draw]
    in_turn: Sequence[Block] = ()
    whole: bool = False
    """Whether `then` begins with one block that holds all the relevant variables."""
    one_start: bool = False
    """Whether the counted chains all branch from a single state, like one textbook chain."""

    def sweep(self, number: int) -> list[Move]:
        turn = [self.in_turn[number % len(self.in_turn)]] if self.in_turn else []
        return [*turn, *self.moves]

    @cached_property
    def proposal(self) -> Proposal:
        """Where chains get their first states."""
        jumps = (move.proposal for move in self.moves if isinstance(move, Jump))
        return next(jumps, None) or look_ahead(self.problem)


def single_site(problem: SamplingProblem) -> Kernel:
    """The textbook's Gibbs sampler. Zeros can shut it in."""
    moves = site_moves(Resample, problem, problem.log_factors(problem.free), problem.free)
    return Kernel(problem, moves, (), one_start=True)


def metropolis(problem: SamplingProblem) -> Kernel:
    flips = site_moves(Flip, problem, problem.posterior_factors, problem.relevant)
    moves = [Jump(look_ahead(problem)), *flips] if flips else []
    return Kernel(problem, moves, problem.draws(problem.barren))


def blocked(problem: SamplingProblem) -> Kernel:
    """Gibbs sampling in blocks: the smallest that are safe, or else the largest that fit."""
    factors, relevant = problem.posterior_factors, problem.relevant
    barren = problem.draws(problem.barren)
    if math.prod(problem.net.shape(relevant), start=1.0) <= TEXTBOOK_ENTRIES:
        groups = tight_groups(problem)
        if len(relevant) > 1 and groups != [set(relevant)]:
            blocks = [SmallBlock(problem, group) for group in groups]
            loose = [name for name in relevant if not any(name in group for group in groups)]
            return Kernel(
                problem, [*site_moves(Resample, problem, factors, loose), *blocks], barren
            )
    if (order := order_within(problem, relevant, ONE_BLOCK_ENTRIES)) is not None:
        return Kernel(
            problem, (), [*Block(problem, order).draws(problem.blank(1)), *barren], whole=True
        )
    return _wide(problem, barren)


def _wide(problem: SamplingProblem, barren: Sequence[Draw]) -> Kernel:
    """For a network that no one block can hold. Zeros call for many wide blocks; without them,
    a few narrow ones mix well enough and cost less."""
    factors, relevant = problem.posterior_factors, problem.relevant
    zeros = not all(possible(factor.values).all() for factor in factors)
    entries, blocks = (SWEEP_ENTRIES, 16) if zeros else (SWEEP_ENTRIES // 16, 2)
    orders = overlapping_orders(problem, max(16, entries // len(relevant)), blocks)
    moves: list[Move] = [Jump(look_ahead(problem))]
    moves += site_moves(Resample, problem, factors, relevant)
    return Kernel(problem, moves, barren, [Block(problem, order) for order in orders])


KERNELS = {"gibbs": blocked, "gibbs-single-site": single_site, "metropolis": metropolis}
