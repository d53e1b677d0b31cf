"""Where Markov chains begin: the counted ones near the posterior, and the scouts far from it."""

from collections.abc import Iterable

import numpy as np

from ...factors.factor import Array
from ...factors.logs import normalise
from ...work import STEP_COST, Effort
from .kernels import TransitionKernel
from .problem import SamplingProblem
from .proposals import look_ahead, own_tables
from .tables import Random, States, choose, possible

SCOUTS = 16
"""Further chains that start far from the rest. They are not counted, only compared."""
FEW_FINDINGS = 16
"""With more, likelihood weighting so seldom finds good starts that it is not worth a try."""
_LEAST_EFFECTIVE_SIZE = 32
"""Even a single start follows the posterior only if the pool is worth several samples."""


def first_states(kernel: TransitionKernel, chains: int, random: Random) -> Effort[States]:
    """The counted chains, resampled by weight from a pool of samples, and then the scouts."""
    problem = kernel.problem
    starts = 1 if kernel.one_start else chains
    pool, log_weights = yield from _pool(kernel, starts, random)
    picked = random.choice(len(log_weights), starts, p=normalise(log_weights)[0])
    # Spares stand in for scouts where too few of the far samples turn out possible.
    spares = np.argsort(~possible(log_weights), kind="stable")[:SCOUTS]
    far = yield from _far_samples(problem, 16 * SCOUTS, random)
    states = np.hstack([pool[:, picked], far, pool[:, spares]])[:, : starts + SCOUTS]
    yield from _draw_directly(problem, problem.barren, states, starts, random)
    return np.hstack([states[:, :starts].repeat(chains // starts, axis=1), states[:, starts:]])


def _pool(kernel: TransitionKernel, starts: int, random: Random) -> Effort[tuple[States, Array]]:
    """Weighted samples. The look-ahead is dear, so it is built only if the tables will not do."""
    problem, size = kernel.problem, max(2048, 4 * starts)
    if kernel.jump:
        return (yield from kernel.jump.proposal.sample(size, random))
    if len(problem.observed) <= FEW_FINDINGS:
        pool, log_weights = yield from (yield from own_tables(problem)).sample(size, random)
        effective_size = 1 / np.square(normalise(log_weights)[0]).sum()
        if possible(log_weights).any() and effective_size >= max(starts, _LEAST_EFFECTIVE_SIZE):
            return pool, log_weights
    return (yield from (yield from look_ahead(problem)).sample(size, random))


def _far_samples(problem: SamplingProblem, count: int, random: Random) -> Effort[States]:
    """Of `count` samples that ignore the odds in the tables, those that the findings allow."""
    states = problem.blank(count)
    with_zeros, without = list[str](), list[str]()
    for name in problem.relevant:
        table = problem.net[name].table
        (without if table.all() else with_zeros).append(name)
        yield STEP_COST + table.size
    # Where every state is allowed, the parents do not matter, so one call draws them all.
    rows, sizes = [problem.row[name] for name in without], np.array(problem.net.shape(without))
    states[rows] = random.random((len(rows), count)) * sizes[:, None]
    yield from _draw_directly(problem, with_zeros, states, 0, random)
    likelihoods = yield from problem.stack(problem.log_likelihoods)
    return states[:, possible((yield from likelihoods.total(states)))]


def _draw_directly(
    problem: SamplingProblem, names: Iterable[str], states: States, near: int, random: Random
) -> Effort[None]:
    """The first `near` samples follow the tables, and the rest take any state that they allow.

    So few samples would not repay the search trees of a `Draw`.
    """
    for name in names:
        node = problem.net[name]
        rows = np.empty((states.shape[1], len(node.states)))
        rows[:] = node.table[tuple(states[problem.row[parent]] for parent in node.parents)]
        rows[near:] = rows[near:] > 0
        states[problem.row[name]] = choose(rows.T, random)
        yield STEP_COST + rows.size
