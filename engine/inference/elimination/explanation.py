"""The most probable explanation, and MAP: elimination with max in place of the last sums."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from ...model.evidence import Evidence
from ...model.network import Network
from ...names import Names
from .plan import EliminationPlan, make_plan
from .problem import Problem, known_states
from .run import carry_out


@dataclass(frozen=True)
class Explanation:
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
) -> Explanation:
    """The most probable joint state of all that is neither observed nor forced.

    Given `variables`, it is theirs alone, with the others summed out (MAP).
    """
    return trace_back(explanation_plan(net, evidence, do, variables))


def explanation_plan(
    net: Network, evidence: Evidence | None, do: Mapping[str, str] | None, variables: Names | None
) -> EliminationPlan:
    if variables is None:
        known = known_states(net, evidence, do)
        variables = [name for name in net if name not in known]
    # Separated factors stay, so that the maximum is P(assignment, evidence).
    return make_plan(Problem.of(net, variables, evidence, do, prune=["barren"]), maximise=True)


def trace_back(plan: EliminationPlan) -> Explanation:
    """Carry out a maximising plan, then go back through its steps for the states that won."""
    problem, run = plan.problem, carry_out(plan)
    best: dict[str, int] = {}
    for step in run.steps[::-1][: len(problem.query)]:
        scores = [factor.logs.restrict(best).values for factor in step.inputs]
        best[step.variable] = int(sum(scores[1:], scores[0]).argmax())
    assignment = {name: problem.net[name].states[best[name]] for name in problem.query}
    share = run.product.log_total - problem.log_evidence()
    return Explanation(assignment, min(share, 0.0))
