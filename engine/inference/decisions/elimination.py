"""Variable elimination for influence diagrams.

There are two kinds of table: probabilities, which multiply, and utilities, which add. Summing out
a chance variable averages the utilities that mention it. Eliminating a decision takes their
maximum, and where that is reached is the decision's rule. Probabilities are held as logarithms,
so that no amount of evidence underflows.
"""

import math
from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np

from ...factors.factor import Factor
from ...factors.logs import normalise
from ...model.nodes import Array
from .plan import DecisionPlan, DecisionStep, Scope, plan_for
from .problem import DecisionProblem


class Solution(NamedTuple):
    expected_utility: float
    log_evidence: float
    prospects: dict[str, Factor]
    """For each open decision, the utility that it can affect, by its action and what it knows."""


@np.errstate(divide="ignore")
def solve(problem: DecisionProblem, choices: Mapping[str, Factor] | None = None) -> Solution:
    """Given `choices`, a table of actions for each decision, follow them rather than the best."""
    plan = plan_for(problem)
    probabilities, utilities = _tables(problem, plan)
    prospects = {}
    for step in plan.steps:
        name, size = step.scope[0], len(problem.net[step.scope[0]].states)
        logs = _total(probabilities, step.probabilities, step.weighed, size)
        worth = _total(utilities, step.utilities, step.scope, size)
        if problem.net[name].chosen:
            if name in problem.allowed:
                worth = np.where(problem.allowed[name], worth.T, -np.inf).T
            prospects[name] = Factor(step.scope, worth)
            # Its consequences are summed out, so the action no longer moves any probability.
            logs = logs.max(0)
            worth = _chosen(worth, choices[name].aligned(step.scope)) if choices else worth.max(0)
        else:
            logs, worth = _average(step, logs, worth)
        if step.probability is not None:
            probabilities[step.probability] = Factor(step.weighed[1:], logs)
        if step.utility is not None:
            utilities[step.utility] = Factor(step.scope[1:], worth)
    return Solution(
        math.fsum(table.values.item() for table in utilities.values()),
        sum(table.values.item() for table in probabilities.values()),
        prospects,
    )


def _tables(
    problem: DecisionProblem, plan: DecisionPlan
) -> tuple[dict[int, Factor], dict[int, Factor]]:
    net = problem.net
    known = {name: net[name].index(state) for name, state in problem.forced.items()}
    known |= {name: net[name].index(str(problem.evidence[name])) for name in plan.sliced}
    given = [net.factor(name) for name in plan.nodes]
    given += [Factor([name], problem.likelihood(name)) for name in plan.findings]
    probabilities, utilities = {}, {}
    for number, (name, table) in enumerate(zip(plan.nodes + plan.findings, given, strict=True)):
        cut = table if known.keys().isdisjoint(table.scope) else table.restrict(known)
        if net[name].states:
            probabilities[number] = Factor(cut.scope, np.log(cut.values))
        else:
            utilities[number] = cut
    return probabilities, utilities


def _total(tables: dict[int, Factor], numbers: list[int], scope: Scope, size: int) -> Array:
    """Use up some tables, and add them. The first axis of the sum has length `size`."""
    if not numbers:
        return np.zeros([size] + [1] * (len(scope) - 1))
    return reduce(np.add, [tables.pop(number).aligned(scope) for number in numbers])


def _chosen(worth: Array, choices: Array) -> Array:
    chosen: Array = np.take_along_axis(worth, choices.astype(np.intp), 0)[0]
    return chosen


def _average(step: DecisionStep, logs: Array, worth: Array) -> tuple[Array, Array]:
    """Sum out the first axis. A case that cannot occur is given the utility zero."""
    weights, log_total = normalise(logs)
    if step.utilities:
        lined_up = weights.reshape(weights.shape + (1,) * (worth.ndim - weights.ndim))
        worth = np.einsum("i...,i...->...", lined_up, worth)
    return log_total, worth
