"""The most probable explanation, and MAP: elimination with max in place of the last sums."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from ...collector import collector_paused
from ...model.evidence import Evidence
from ...model.network import Network
from ...model.rows import as_evidence
from ...names import Names
from ...work import STEP_COST, Effort, Work, finish, paced, part
from ..exact import log_evidence_work
from .plan import EliminationPlan, make_plan_work
from .problem import Problem, known_states
from .run import EliminationRun, carry_out_work


@dataclass(frozen=True)
class MostProbable:
    assignment: dict[str, str]
    """A state for each variable asked about. Where several are equally probable, one of them."""
    log_probability: float
    """ln P(assignment | evidence)."""

    @property
    def probability(self) -> float:
        return math.exp(self.log_probability)


def most_probable(
    net: Network,
    evidence: Evidence | None = None,
    do: Mapping[str, str] | None = None,
    *,
    variables: Names | None = None,
) -> MostProbable:
    """The most probable joint state of all that is neither observed nor forced.

    Given `variables`, it is theirs alone, with the others summed out (MAP).
    """
    evidence = as_evidence(net, evidence)
    with collector_paused():
        return finish(most_probable_work(net, evidence, do, variables=variables))


def most_probable_work(
    net: Network,
    evidence: Evidence | None = None,
    do: Mapping[str, str] | None = None,
    *,
    variables: Names | None = None,
) -> Work[MostProbable]:
    """`most_probable`, as work that yields."""
    problem = _problem(net, evidence, do, variables)
    plan = yield from part(make_plan_work(problem, maximise=True), 0, 0.2)
    return (yield from part(_explanation(plan), 0.2, 1))


def _problem(
    net: Network, evidence: Evidence | None, do: Mapping[str, str] | None, variables: Names | None
) -> Problem:
    if variables is None:
        known = known_states(net, evidence, do)
        variables = [name for name in net if name not in known]
    # Separated factors stay, so that the maximum is P(assignment, evidence).
    return Problem.of(net, variables, evidence, do, prune=["barren"])


def _explanation(plan: EliminationPlan) -> Work[MostProbable]:
    """Carry out a maximising plan, then go back through its steps for the states that won."""
    problem = plan.problem
    run = yield from part(carry_out_work(plan), 0, 0.7)
    winners = paced(_winners(run), STEP_COST * len(problem.query), plan.memory)
    best, log_joint = (yield from part(winners, 0.7, 0.75)), run.product.log_total
    del run  # Its tables go before the next query makes its own.
    total = log_evidence_work(problem.original, problem.evidence, problem.do)
    log_evidence = yield from part(total, 0.75, 1)
    assignment = {name: problem.net[name].states[best[name]] for name in problem.query}
    return MostProbable(assignment, min(log_joint - log_evidence, 0.0))


def _winners(run: EliminationRun) -> Effort[dict[str, int]]:
    """Last step first: with the later variables settled, a step's inputs score just its own."""
    best: dict[str, int] = {}
    for step in run.steps[::-1][: len(run.plan.problem.query)]:
        scores = [factor.logs.at(best) for factor in step.inputs]
        best[step.variable] = int(sum(scores[1:], scores[0]).argmax())
        yield STEP_COST
    return best
