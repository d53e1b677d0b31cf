"""What is worth finding out next: for a decision, or about one variable."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..errors import TooLarge
from ..model.evidence import Evidence, Findings
from ..model.network import Network
from ..model.nodes import Array
from .decisions import undecided
from .decisions.elimination import solve
from .decisions.plan import plan_for
from .decisions.policy import TIE
from .decisions.problem import DecisionProblem, utilities_of
from .decisions.worth import with_lotteries
from .exact import posteriors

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
    node, beliefs = net.node(target), posteriors(net, evidence)
    names = [name for name in _observable(net, evidence) if name != target]
    chances, bits = beliefs.vector(target), np.zeros(len(names))
    if names and chances.max() < 1:
        starts = np.cumsum([0, *net.shape(names)[:-1]])
        before = np.concatenate([beliefs.vector(name) for name in names])
        for state, chance in zip(node.states, chances.tolist(), strict=True):
            if chance:
                given = posteriors(net, {**(evidence or {}), target: state})
                after = np.concatenate([given.vector(name) for name in names])
                bits += chance * np.add.reduceat(after * (_log2(after) - _log2(before)), starts)
    return Ranking(_ranked(names, bits, _NOISE), abs(float(chances @ _log2(chances))))


def value_of_information(problem: DecisionProblem) -> Ranking:
    """How much better the next decision is when taken after seeing X than when taken now.

    Now means on the evidence alone, so what the decision is drawn to wait for has a value too.
    """
    net, decision = problem.net, problem.open[0]
    names = observable_next(problem)
    baseline = solve(problem.deciding(decision)).expected_utility
    queries = len(net[decision].states) * (1 + len(utilities_of(net)))
    sizes = np.abs(np.concatenate([net[name].table for name in utilities_of(net)], axis=None))
    scale = abs(baseline) + sizes.min(where=sizes > 0, initial=sizes.max())
    # Lotteries round in proportion to the largest utility, perhaps a loss that is never risked.
    at_once = len(problem.open) == 1 and queries <= len(names) and sizes.max() <= 1e6 * scale
    gains = _gains_at_once(problem, names) if at_once else _gains_in_turn(problem, names, baseline)
    values = _ranked(gains, np.array([*gains.values()]), TIE * (sizes.max() if at_once else scale))
    return Ranking(values, baseline, tuple(name for name in names if name not in gains))


def observable_next(problem: DecisionProblem) -> list[str]:
    """The variables that could be seen before any open decision is taken."""
    later = problem.consequences(problem.open).keys() | problem.forced.keys()
    return [name for name in _observable(problem.net, problem.evidence) if name not in later]


def _gains_in_turn(problem: DecisionProblem, names: list[str], baseline: float) -> dict[str, float]:
    """Solve the problem once for each variable, beginning with those that bear on a utility."""
    causes = problem.net.graph.ancestors(utilities_of(problem.net))
    gains, spent = {}, 0
    for name in sorted(names, key=lambda name: name not in causes):
        informed = problem.deciding(problem.open[0], (name,))
        try:
            spent += plan_for(informed).cost
        except TooLarge:
            continue
        gains[name] = solve(informed).expected_utility - baseline
        if spent > BUDGET:
            break
    return gains


def _gains_at_once(problem: DecisionProblem, names: list[str]) -> dict[str, float]:
    """With one decision left, an action's share from each x is P(x, the lottery is won | a, e)."""
    net, decision = problem.net, problem.open[0]
    lotteries = with_lotteries(net, undecided(net, problem.forced))
    starts, shares = np.cumsum([0, *net.shape(names)]), []
    for i, action in enumerate(net[decision].states):
        if decision in problem.allowed and not problem.allowed[decision][i]:
            continue
        taking = {**problem.evidence, decision: action}
        beliefs, share = posteriors(lotteries, taking), np.zeros(starts[-1])
        for utility in utilities_of(net):
            if stake := beliefs[utility]["best"] * np.ptp(net[utility].table):
                won = posteriors(lotteries, {**taking, utility: "best"})
                share += stake * np.concatenate([won.vector(name) for name in names])
        shares.append(share)
    informed = np.add.reduceat(np.max(shares, axis=0), starts[:-1])
    blind = np.add.reduceat(shares, starts[:-1], axis=1).max(0)
    return dict(zip(names, (informed - blind).tolist(), strict=True))


def _observable(net: Network, evidence: Evidence | None) -> list[str]:
    seen = Findings.of(net, evidence).hard
    return [n for n in net.graph.observed if net[n].random and n not in seen]


def _log2(chances: Array) -> Array:
    return np.log2(np.where(chances > 0, chances, 1))


def _ranked(names: Iterable[str], values: Array, noise: float) -> dict[str, float]:
    """Information is never harmful, so what does not rise above rounding error is zero."""
    clean = np.where(values > noise, values, 0).tolist()
    return dict(sorted(zip(names, clean, strict=True), key=lambda item: -item[1]))
