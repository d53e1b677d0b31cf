"""Proposals for importance sampling: where to draw from, and the weight that corrects for it.

A sample x drawn from Q weighs P(x, evidence) / Q(x). Likelihood weighting is the case where Q
uses the network's own tables, and the best Q is the posterior itself, whose weights are all equal.
"""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ...caching import cached_property
from ...factors.factor import Factor
from ...model.nodes import Array
from .problem import SamplingProblem
from .tables import Draw, Random, States, log, normalise, possible

LOOK_AHEAD_ENTRIES = 2**21
"""About what the look-ahead's tables may hold in all, before it approximates."""


class Proposal:
    """Draws some variables from `tables` in place of their own."""

    def __init__(self, problem: SamplingProblem, tables: Sequence[Factor] | None = None) -> None:
        self.problem = problem
        if tables is None:
            self.draws = problem.draws(problem.relevant)
        else:
            self.draws = [Draw(table, problem.row) for table in tables]
        self.corrections = {table.scope[-1]: self._correction(table) for table in tables or ()}
        """For each variable, ln P - ln Q."""
        likelihoods = (factor for _, factor in problem.log_likelihoods)
        self.log_weights = problem.stack([*likelihoods, *self.corrections.values()]).total

    def _correction(self, table: Factor) -> Factor:
        own = self.problem.log_table(table.scope[-1]).aligned(table.scope)
        # Q leaves out only what is impossible, or too rare for a float. Such a state weighs its
        # P alone, so that a chain which stands there is quick to leave.
        return Factor(table.scope, own - log(np.where(table.values > 0, table.values, 1)))

    def sample(self, count: int, random: Random) -> tuple[States, Array]:
        """A batch, without its barren variables, and the log of each sample's weight."""
        states = self.problem.blank(count)
        for draw in self.draws:
            draw(states, random)
        return states, self.log_weights(states)


def flattened(problem: SamplingProblem, names: Iterable[str], power: float) -> Proposal:
    """Each table raised to a power below one, so that rare states come up more often."""
    tables = []
    for table in map(problem.log_table, names):
        values = np.where(possible(table.values), np.exp(table.values * power), 0)
        tables.append(Factor(table.scope, values / values.sum(axis=-1, keepdims=True)))
    return Proposal(problem, tables)


class _LookAhead:
    """Passes the evidence up the network, so that each draw knows what lies below it.

    This is elimination from the leaves upwards. Where a product would grow too large, a message
    is averaged over some of its variables, each of which gets a message of its own instead.
    """

    def __init__(self, problem: SamplingProblem) -> None:
        self.problem = problem
        self.rank = {name: rank for rank, name in enumerate(problem.relevant)}
        self.inbox: dict[str, list[Factor]] = {name: [] for name in problem.relevant}
        for _, factor in problem.log_likelihoods:
            self._send(factor)
        self.tables = [self._eliminate(name) for name in reversed(problem.relevant)][::-1]

    def _send(self, message: Factor) -> None:
        if message.scope:
            self.inbox[max(message.scope, key=self.rank.__getitem__)].append(message)

    def _eliminate(self, name: str) -> Factor:
        product = self.problem.log_table(name)
        room = max(LOOK_AHEAD_ENTRIES // len(self.rank), product.values.size)
        for message in self.inbox.pop(name):
            while math.prod((product.sizes | message.sizes).values()) > room:
                dropped = min(set(message.scope) - set(product.scope), key=self.rank.__getitem__)
                others = [other for other in message.scope if other != dropped]
                self._send(self._average(message, others))
                message = self._average(message, [dropped])
            scope = tuple(message.sizes | product.sizes)
            product = Factor(scope, product.aligned(scope) + message.aligned(scope))
        given = [other for other in product.scope if other != name]
        table, total = normalise(product.aligned([name, *given]))
        self._send(Factor(given, total))
        return Factor([*given, name], np.moveaxis(table, 0, -1))

    def _average(self, message: Factor, names: Sequence[str]) -> Factor:
        return _log_average(message, [self._priors[name] for name in names])

    @cached_property
    def _priors(self) -> dict[str, Factor]:
        """Each variable's log prior, as if its parents were independent."""
        priors: dict[str, Factor] = {}
        for name in self.problem.relevant:
            table = self.problem.log_table(name)
            prior = _log_average(table, [priors[parent] for parent in table.scope[:-1]])
            priors[name] = Factor([name], prior.values - normalise(prior.values)[1])
        return priors


def _log_average(factor: Factor, priors: Iterable[Factor]) -> Factor:
    for prior in priors:
        scope = tuple(prior.sizes | factor.sizes)
        factor = Factor(scope[1:], normalise(factor.aligned(scope) + prior.aligned(scope))[1])
    return factor


def look_ahead(problem: SamplingProblem) -> Proposal:
    return Proposal(problem, _LookAhead(problem).tables)


PROPOSALS: dict[str, Callable[[SamplingProblem], Proposal]] = {
    "look-ahead": look_ahead,
    "flattened": lambda problem: flattened(problem, problem.relevant, 0.5),
    "uniform": lambda problem: flattened(problem, problem.relevant, 0),
    "prior": Proposal,
}


def proposal_for(problem: SamplingProblem, method: str, name: str) -> Proposal:
    """The proposal of a forward method. Only importance sampling has a choice."""
    return PROPOSALS[name if method == "importance" else "prior"](problem)
