"""Proposals for importance sampling: where to draw from, and the weight that corrects for it.

A sample x drawn from Q weighs P(x, evidence) / Q(x). Likelihood weighting is the case where Q
uses the network's own tables, and the best Q is the posterior itself, whose weights are all equal.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ...factors.factor import Array, Factor
from ...factors.logs import log_sum, normalise
from ...work import STEP_COST, Effort, made
from .problem import SamplingProblem
from .tables import Draw, Random, States, draw_all, log, possible

LOOK_AHEAD_ENTRIES = 2**21
"""About what the look-ahead's tables may hold in all, before it approximates."""


class Proposal(NamedTuple):
    """Draws some variables from `tables` in place of their own."""

    problem: SamplingProblem
    tables: dict[str, Factor]
    draws: Sequence[Draw]
    log_weights: Callable[[States], Effort[Array]]

    def sample(self, count: int, random: Random) -> Effort[tuple[States, Array]]:
        """A batch, without its barren variables, and the log of each sample's weight."""
        states = self.problem.blank(count)
        yield from draw_all(self.draws, states, random)
        return states, (yield from self.log_weights(states))


def own_tables(problem: SamplingProblem) -> Effort[Proposal]:
    likelihoods = problem.stack(problem.log_likelihoods)
    return Proposal(problem, {}, (yield from problem.draws(problem.relevant)), likelihoods.total)


def _drawing_from(problem: SamplingProblem, tables: Sequence[Factor]) -> Effort[Proposal]:
    draws = yield from made((Draw(table, problem.row) for table in tables), Draw.entries)
    corrections = []
    for table in tables:
        corrections.append(_correction(problem, table))
        yield STEP_COST + table.values.size
    weight = problem.stack([*problem.log_likelihoods, *corrections])
    return Proposal(problem, {draw.variable: draw.table for draw in draws}, draws, weight.total)


def _correction(problem: SamplingProblem, table: Factor) -> Factor:
    """ln P - ln Q."""
    own = problem.log_table(table.scope[-1]).aligned(table.scope)
    # Q leaves out only what is impossible, or too rare for a float. Such a state weighs its
    # P alone, so that a chain which stands there is quick to leave.
    return Factor(table.scope, own - log(np.where(table.values > 0, table.values, 1)))


def flattened(problem: SamplingProblem, names: Iterable[str], power: float) -> Effort[Proposal]:
    """Each table raised to a power below one, so that rare states come up more often."""
    tables = []
    for table in map(problem.log_table, names):
        values = np.where(possible(table.values), np.exp(table.values * power), 0)
        tables.append(Factor(table.scope, values / values.sum(axis=-1, keepdims=True)))
        yield STEP_COST + values.size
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
        product = self.problem.log_table(name)
        room = max(LOOK_AHEAD_ENTRIES // len(self.rank), product.values.size)
        for message in self.inbox.pop(name):
            while math.prod((product.sizes | message.sizes).values()) > room:
                if not self._priors:
                    yield from self._find_priors()
                dropped = min(set(message.scope) - set(product.scope), key=self.rank.__getitem__)
                others = [other for other in message.scope if other != dropped]
                self._send(self._average(message, others))
                message = self._average(message, [dropped])
            scope = tuple(message.sizes | product.sizes)
            product = Factor(scope, product.aligned(scope) + message.aligned(scope))
            yield STEP_COST + product.values.size
        given = [other for other in product.scope if other != name]
        table, total = normalise(product.aligned([name, *given]))
        self._send(Factor(given, total))
        yield STEP_COST + table.size
        return Factor([*given, name], np.moveaxis(table, 0, -1))

    def _average(self, message: Factor, names: Sequence[str]) -> Factor:
        for prior in map(self._priors.__getitem__, names):
            scope = tuple(prior.sizes | message.sizes)
            message = Factor(scope[1:], log_sum(message.aligned(scope) + prior.aligned(scope)))
        return message

    def _find_priors(self) -> Effort[None]:
        """Each variable's log prior, as if its parents were independent."""
        for name in self.problem.relevant:
            table = self.problem.log_table(name)
            prior = self._average(table, table.scope[:-1])
            self._priors[name] = Factor([name], prior.values - normalise(prior.values)[1])
            yield STEP_COST + table.values.size


def look_ahead(problem: SamplingProblem) -> Effort[Proposal]:
    joint = math.prod(problem.net.shape(problem.relevant), start=2.0)
    yield problem.reserve(int(min(joint, LOOK_AHEAD_ENTRIES)))
    tables = yield from _LookAhead(problem).tables()
    return (yield from _drawing_from(problem, tables))


PROPOSALS: dict[str, Callable[[SamplingProblem], Effort[Proposal]]] = {
    "look-ahead": look_ahead,
    "flattened": lambda problem: flattened(problem, problem.relevant, 0.5),
    "uniform": lambda problem: flattened(problem, problem.relevant, 0),
    "prior": own_tables,
}
