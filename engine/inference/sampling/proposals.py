"""Proposals for importance sampling: where to draw from, and the weight that corrects for it.

A sample x drawn from Q weighs P(x, evidence) / Q(x). Likelihood weighting is the case where Q
uses the network's own tables, and the best Q is the posterior itself, whose weights are all equal.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...factors.factor import Array, Factor
from ...factors.logs import normalise
from ...work import STEP_COST, Effort
from .pieces import by_rows, normalised_product
from .problem import SamplingProblem
from .tables import Draw, Random, States, draw_all, possible

LOOK_AHEAD_ENTRIES = 2**21
"""About what the look-ahead's tables may hold in all, before it approximates."""


class Proposal(NamedTuple):
    """Draws some variables from `tables` in place of their own."""

    problem: SamplingProblem
    tables: dict[str, Factor]
    draws: Sequence[Draw]
    log_weights: Callable[[States], Effort[Array]]
    looks_ahead: bool = False

    def sample(self, count: int, random: Random) -> Effort[tuple[States, Array]]:
        """A batch, without its barren variables, and the log of each sample's weight."""
        states = self.problem.blank(count)
        yield from draw_all(self.draws, states, random)
        return states, (yield from self.log_weights(states))


def own_tables(problem: SamplingProblem) -> Effort[Proposal]:
    likelihoods = yield from problem.stack(problem.log_likelihoods)
    return Proposal(problem, {}, (yield from problem.draws(problem.relevant)), likelihoods.total)


def _drawing_from(problem: SamplingProblem, tables: Sequence[Factor]) -> Effort[Proposal]:
    draws, corrections = [], []
    for table in tables:
        draws.append((yield from Draw.of(table, problem.row)))
        own = problem.log_table(table.scope[-1]).aligned(table.scope)
        log_ratios = yield from by_rows(_correction, table.values, own)
        corrections.append(Factor(table.scope, log_ratios))
    weight = yield from problem.stack([*problem.log_likelihoods, *corrections])
    return Proposal(problem, {draw.variable: draw.table for draw in draws}, draws, weight.total)


def _correction(q: Array, log_p: Array) -> Array:
    """ln P - ln Q."""
    # Q leaves out only what is impossible, or too rare for a float. Such a state weighs its
    # P alone, so that a chain which stands there is quick to leave.
    return log_p - np.log(np.where(q > 0, q, 1))


def flattened(problem: SamplingProblem, power: float) -> Effort[Proposal]:
    """Each table raised to a power below one, so that rare states come up more often."""

    def flatten(log_rows: Array) -> Array:
        rows = np.where(possible(log_rows), np.exp(log_rows * power), 0)
        rows /= rows.sum(axis=-1, keepdims=True)
        return rows

    tables = []
    for table in map(problem.log_table, problem.relevant):
        tables.append(Factor(table.scope, (yield from by_rows(flatten, table.values))))
    return (yield from _drawing_from(problem, tables))


class _LookAhead:
    """Passes the evidence up the network, so that each draw knows what lies below it.

    This is elimination from the leaves upwards. Where a product would grow too large, a message
    is averaged over some of its variables, each of which gets a message of its own instead.
    """

    def __init__(self, problem: SamplingProblem) -> None:
        self.problem = problem
        self.rank = {name: rank for rank, name in enumerate(problem.relevant)}
        self.inbox: dict[str, list[Factor]] = {name: [] for name in problem.relevant}
        self._priors: dict[str, Factor] = {}

    def tables(self) -> Effort[list[Factor]]:
        """For each relevant variable, parents first, its table given what is drawn before it."""
        for likelihood in self.problem.log_likelihoods:
            self._send(likelihood)
        tables = []
        for name in reversed(self.problem.relevant):
            tables.append((yield from self._eliminate(name)))
        return tables[::-1]

    def _send(self, message: Factor) -> None:
        if message.scope:
            self.inbox[max(message.scope, key=self.rank.__getitem__)].append(message)

    def _eliminate(self, name: str) -> Effort[Factor]:
        own = self.problem.log_table(name)
        factors, sizes = [own], own.sizes
        room = max(LOOK_AHEAD_ENTRIES // len(self.rank), own.values.size)
        for message in self.inbox.pop(name):
            while math.prod((sizes | message.sizes).values()) > room:
                if not self._priors:
                    yield from self._find_priors()
                dropped = min(set(message.scope) - set(sizes), key=self.rank.__getitem__)
                others = [other for other in message.scope if other != dropped]
                self._send((yield from self._average(message, others)))
                message = yield from self._average(message, [dropped])
            factors.append(message)
            sizes = message.sizes | sizes
            yield STEP_COST + message.values.size
        given = [other for other in sizes if other != name]
        aligned = [factor.aligned([name, *given]) for factor in factors]
        table, total = yield from normalised_product(aligned)
        self._send(Factor(given, total))
        return Factor([*given, name], table.transpose(*range(1, table.ndim), 0))

    def _average(self, message: Factor, names: Sequence[str]) -> Effort[Factor]:
        for prior in map(self._priors.__getitem__, names):
            scope = tuple(prior.sizes | message.sizes)
            _, total = yield from normalised_product([message.aligned(scope), prior.aligned(scope)])
            message = Factor(scope[1:], total)
        return message

    def _find_priors(self) -> Effort[None]:
        """Each variable's log prior, as if its parents were independent."""
        for name in self.problem.relevant:
            table = self.problem.log_table(name)
            prior = yield from self._average(table, table.scope[:-1])
            self._priors[name] = Factor([name], prior.values - normalise(prior.values)[1])
            yield STEP_COST + table.values.size


def look_ahead(problem: SamplingProblem) -> Effort[Proposal]:
    joint = math.prod(problem.net.shape(problem.relevant), start=2.0)
    yield problem.reserve(int(min(joint, LOOK_AHEAD_ENTRIES)))
    tables = yield from _LookAhead(problem).tables()
    return (yield from _drawing_from(problem, tables))._replace(looks_ahead=True)


PROPOSALS: dict[str, Callable[[SamplingProblem], Effort[Proposal]]] = {
    "look-ahead": look_ahead,
    "flattened": lambda problem: flattened(problem, 0.5),
    "uniform": lambda problem: flattened(problem, 0),
    "prior": own_tables,
}
