"""What is worth finding out next: for a decision, or about one variable."""

from collections.abc import Iterable, Mapping
from functools import reduce
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import ImpossibleEvidence, TooLarge
from ..factors.factor import TIE, Array
from ..factors.logs import log, probabilities
from ..factors.ties import greatest_first
from ..model.evidence import Evidence, Findings, likelihood
from ..model.network import Network
from ..work import ITEMS, Progress, Work, finish, in_turn, part
from .decisions import solve_work, undecided
from .decisions.plan import plan_work
from .decisions.problem import DecisionProblem
from .decisions.worth import with_lotteries
from .exact import Posteriors
from .exact.derivatives import derivatives_work
from .queries import posteriors_work

BUDGET = 40_000_000
"""The work, in table entries, after which no more variables are tried."""
_NOISE = 1e-14


class Ranking(NamedTuple):
    values: dict[str, float]
    """For each variable that could be observed, the most valuable first."""
    baseline: float
    """The expected utility of deciding now, or the target's entropy."""
    untried: tuple[str, ...] = ()


def mutual_information(net: Network, target: str, evidence: Evidence | None = None) -> Ranking:
    """I(target; X | evidence) in bits: how much of the target's entropy seeing X would remove."""
    return finish(mutual_information_work(net, target, evidence))


def mutual_information_work(
    net: Network, target: str, evidence: Evidence | None = None
) -> Work[Ranking]:
    """`mutual_information`, as work that yields."""
    net.node(target)
    beliefs = yield from part(posteriors_work(net, evidence), 0, 0.3)
    pairs = yield from part(pairs_work(net, target, evidence or {}, beliefs), 0.3, 1)
    return pairs.information()


class Pairs(NamedTuple):
    """The joint posterior of a target with each variable that could be observed."""

    chances: Array
    """The target's own posterior."""
    spans: dict[str, slice]
    """Each variable's columns."""
    logs: Array
    """Up to a constant, with a row for each state of the target that is possible."""

    def information(self) -> Ranking:
        """It is the divergence of P(X | t, e) from P(X | e), averaged over the states t."""
        chances, bits = self.chances[self.chances > 0], np.zeros(len(self.spans))
        if self.spans and len(chances) > 1:
            starts = np.array([span.start for span in self.spans.values()])
            after = _shares(self.logs, starts)
            before = _shares(log(chances @ after)[None], starts)
            bits = np.add.reduceat(chances @ (after * (_log2(after) - _log2(before))), starts)
        return Ranking(_ranked(self.spans, bits, _NOISE), abs(float(chances @ _log2(chances))))

    def given(self, name: str, state: int) -> Array:
        """The target's posterior if `name` were seen in a `state` that is possible."""
        belief = np.zeros(len(self.chances))
        belief[self.chances > 0] = probabilities(self.logs[:, self.spans[name]][:, state])
        return belief


def pairs_work(net: Network, target: str, evidence: Evidence, beliefs: Posteriors) -> Work[Pairs]:
    """One case for each state that the target may be in, given `beliefs` under the `evidence`."""
    chances = beliefs.vector(target)
    names = [name for name in _observable(net, evidence) if name != target]
    edges = [0, *accumulate(net.shape(names))]
    spans = {name: slice(*ends) for name, ends in zip(names, pairwise(edges), strict=True)}
    if not names or chances.max() == 1:
        return Pairs(chances, spans, log(_in_a_row(beliefs, names))[None])
    if len(names) > ITEMS:
        yield Progress(0)
    source = _narrowest(net, target, evidence, beliefs)
    (possible,) = beliefs.vector(source).nonzero()
    cases = (possible[:, None] == np.arange(len(net[source].states))).astype(float)
    logs = yield from _joints(net, evidence, {source: cases}, names, beliefs)
    if source != target:
        readings = log(net[target].table[possible][:, chances > 0])
        logs = reduce(np.logaddexp, map(np.add.outer, readings, logs))
    return Pairs(chances, spans, logs)


def _narrowest(net: Network, target: str, evidence: Evidence, beliefs: Posteriors) -> str:
    """The target, or its parent if all else bears on it through that one's fewer states."""
    parents = net[target].parents
    if len(parents) != 1 or net.graph.children_of[target] or target in evidence:
        return target
    if net.continuous:
        return target
    return min(target, *parents, key=lambda name: np.count_nonzero(beliefs.vector(name)))


def _joints(
    net: Network,
    evidence: Evidence,
    cases: Mapping[str, Array],
    names: list[str],
    beliefs: Posteriors | None = None,
) -> Work[Array]:
    """ln P(x, evidence, case) for each state x of `names`, with a row a case."""
    if net.continuous:
        rows = [dict(zip(cases, row, strict=True)) for row in zip(*cases.values(), strict=True)]
        return np.array((yield from in_turn([_joint(net, evidence, row, names) for row in rows])))
    logs = (yield from derivatives_work(net, evidence, cases, names, beliefs)).derivatives
    for name, start in zip(names, accumulate(net.shape(names), initial=0), strict=False):
        if name in evidence:
            vector = likelihood(net[name], evidence[name])
            logs[:, start : start + len(vector)] += log(vector)
    return logs


def _joint(
    net: Network, evidence: Evidence, case: Mapping[str, Array], names: list[str]
) -> Work[Array]:
    """A row of `_joints` from a query of its own, since only tables have a circuit."""
    given = dict(evidence)
    for name, vector in case.items():
        known = likelihood(net[name], evidence[name]) if name in evidence else 1
        given[name] = (vector * known).tolist()
    try:
        beliefs = yield from posteriors_work(net, given)
    except ImpossibleEvidence:
        return np.full(sum(net.shape(names)), -np.inf)
    return log(_in_a_row(beliefs, names)) + beliefs.log_evidence


def value_of_information(problem: DecisionProblem) -> Ranking:
    """How much better the next decision is when taken after seeing X than when taken now.

    Now means on the evidence alone, so what the decision is drawn to wait for has a value too.
    """
    return finish(value_of_information_work(problem))


def value_of_information_work(problem: DecisionProblem) -> Work[Ranking]:
    net, decision = problem.net, problem.open[0]
    names = observable_next(problem)
    baseline = (yield from part(solve_work(problem.deciding(decision)), 0, 0.1)).expected_utility
    queries = len(net[decision].states) * (1 + len(net.utilities))
    sizes = np.abs(np.concatenate([net[name].table for name in net.utilities], axis=None))
    scale = abs(baseline) + sizes.min(where=sizes > 0, initial=sizes.max())
    # Lotteries round in proportion to the largest utility, perhaps a loss that is never risked.
    at_once = len(problem.open) == 1 and queries <= len(names) and sizes.max() <= 1e6 * scale
    work = _gains_at_once(problem, names) if at_once else _gains_in_turn(problem, names, baseline)
    gains = yield from part(work, 0.1, 1)
    values = _ranked(gains, np.array([*gains.values()]), TIE * (sizes.max() if at_once else scale))
    return Ranking(values, baseline, tuple(name for name in names if name not in gains))


def observable_next(problem: DecisionProblem) -> list[str]:
    """The variables that could be seen before any open decision is taken."""
    later = problem.consequences(problem.open).keys() | problem.forced.keys()
    return [name for name in _observable(problem.net, problem.evidence) if name not in later]


def _gains_in_turn(
    problem: DecisionProblem, names: list[str], baseline: float
) -> Work[dict[str, float]]:
    """Solve the problem once for each variable, beginning with those that bear on a utility."""
    causes = problem.net.graph.ancestors(problem.net.utilities)
    gains, spent = {}, 0
    for done, name in enumerate(sorted(names, key=lambda name: name not in causes)):
        start, stop = done / len(names), (done + 1) / len(names)
        yield Progress(start)
        informed = problem.deciding(problem.open[0], (name,))
        try:
            spent += (yield from part(plan_work(informed), start, start)).cost
        except TooLarge:
            continue
        solution = yield from part(solve_work(informed), start, stop)
        gains[name] = solution.expected_utility - baseline
        if spent > BUDGET:
            break
    return gains


def _gains_at_once(problem: DecisionProblem, names: list[str]) -> Work[dict[str, float]]:
    """With one decision left, an action's share from each x is P(x, the lottery is won | a, e)."""
    net, decision = problem.net, problem.open[0]
    lotteries = with_lotteries(net, undecided(net, problem.forced))
    starts = np.cumsum([0, *net.shape(names)[:-1]])
    allowed = problem.allowed.get(decision, slice(None))
    actions = np.eye(len(net[decision].states))[allowed]
    # For each action, a case in which each lottery in turn is won. A first case asks for nothing.
    turns = np.tile(np.arange(len(net.utilities)), len(actions))
    cases = {decision: np.vstack([actions[0], actions.repeat(len(net.utilities), axis=0)])}
    for turn, utility in enumerate(net.utilities):
        cases[utility] = np.ones((1 + len(turns), 2))
        cases[utility][1:, 0] = turns != turn
    logs = yield from _joints(lotteries, problem.evidence, cases, names)
    # No finding follows from the action, so P(a, e) is the same for all of them.
    total = np.logaddexp.reduce(logs[0, : len(net[names[0]].states)])
    if total == -np.inf:  # The query names the findings in conflict.
        yield from part(posteriors_work(lotteries, problem.evidence), 1, 1)
    wins = np.exp(logs[1:] - total).reshape(len(actions), len(net.utilities), -1)
    shares = np.array([np.ptp(net[utility].table) for utility in net.utilities]) @ wins
    informed = np.add.reduceat(np.max(shares, axis=0), starts)
    blind = np.add.reduceat(shares, starts, axis=1).max(0)
    return dict(zip(names, (informed - blind).tolist(), strict=True))


def _observable(net: Network, evidence: Evidence | None) -> list[str]:
    seen = Findings.of(net, evidence).hard
    return [name for name in net.observable if name not in seen and net[name].discrete]


def _in_a_row(beliefs: Posteriors, names: list[str]) -> Array:
    return np.concatenate([[], *map(beliefs.vector, names)])


def _shares(logs: Array, starts: NDArray[np.intp]) -> Array:
    """In each row, the distribution over the columns from each start to the next."""
    sizes = np.diff(starts, append=logs.shape[1])
    weights = np.exp(logs - np.maximum.reduceat(logs, starts, axis=1).repeat(sizes, axis=1))
    shares: Array = weights / np.add.reduceat(weights, starts, axis=1).repeat(sizes, axis=1)
    return shares


def _log2(chances: Array) -> Array:
    return np.log2(np.where(chances > 0, chances, 1))


def _ranked(names: Iterable[str], values: Array, noise: float) -> dict[str, float]:
    """Information is never harmful, so what does not rise above rounding error is zero."""
    listed, clean = list(names), np.where(values > noise, values, 0)
    ranked = [listed[at] for at in greatest_first(clean, noise).tolist()]
    # Among those that tie, the values must still not rise.
    return dict(zip(ranked, sorted(clean.tolist(), reverse=True), strict=True))
