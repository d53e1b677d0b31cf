"""A plan carried out by the textbook's loop, with every step kept."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ...caching import cached_property
from ...collector import collector_paused
from ...factors.factor import Array, Factor
from ...factors.log_factor import LogFactor
from ...factors.pool import Pool
from ...model.evidence import Evidence
from ...model.network import Network
from ...model.rows import as_evidence
from ...names import Names, as_order
from ...work import STEP_COST, Effort, Work, finish, paced, part
from ..queries import joint_posterior_work, log_evidence
from .orders import Heuristic
from .plan import EliminationPlan, make_plan, too_large
from .problem import REASONS, Problem
from .textbook import EliminationStep, eliminate_all


@dataclass(frozen=True, eq=False)
class EliminationRun(Mapping[str, Mapping[str, float]]):
    """A plan carried out. As a mapping, it gives the posterior of each query variable."""

    plan: EliminationPlan
    steps: list[EliminationStep]
    left: tuple[LogFactor, ...]
    """The factors that no step used."""
    product: LogFactor
    """Their product, which is the answer before it is normalised."""

    @cached_property
    def posterior(self) -> Factor:
        """P(query | evidence), with axes in the order asked."""
        return self.product.normalised()

    @cached_property
    def log_evidence(self) -> float:
        problem = self.plan.problem
        if problem.constants or not problem.evidence:
            return log_evidence(problem.original, problem.evidence, problem.do)
        return self.product.log_total

    def vector(self, name: str) -> Array:
        if name not in self.plan.scope:
            raise KeyError(name)
        return LogFactor.of(self.posterior.marginal(name)).normalised().values

    def __getitem__(self, name: str) -> Mapping[str, float]:
        values = self.vector(name).tolist()
        return dict(zip(self.plan.problem.net[name].states, values, strict=True))

    def __iter__(self) -> Iterator[str]:
        return iter(self.plan.scope)

    def __len__(self) -> int:
        return len(self.plan.scope)

    def __repr__(self) -> str:
        return f"EliminationRun({dict(self)}, steps={self.steps})"


def eliminate(
    net: Network,
    query: Names,
    evidence: Evidence | None = None,
    order: Names | None = None,
    do: Mapping[str, str] | None = None,
    *,
    heuristic: Heuristic | None = None,
    prune: bool = True,
) -> EliminationRun:
    """P(query | evidence), step by step.

    `order` is followed as given, and nothing in it is pruned. The variables that it leaves out
    are pruned if they can be, and otherwise ordered by `heuristic`.
    """
    order, evidence = as_order(order), as_evidence(net, evidence)
    with collector_paused():
        problem = Problem.of(net, query, evidence, do, keep=order, prune=REASONS if prune else ())
        return finish(carry_out_work(make_plan(problem, order, heuristic)))


def carry_out_work(plan: EliminationPlan) -> Work[EliminationRun]:
    """Fill in the numbers of a plan."""
    problem = plan.problem
    if not plan.fits:
        raise too_large(plan)
    effort = sum(step.entries for step in plan.steps) + problem.entries(plan.scope)
    effort += STEP_COST * (len(problem.sources) + len(plan.steps))
    run = yield from part(paced(_run(plan), effort, plan.memory), 0, 0.9)
    # What was pruned as a constant can be zero only if one of its factors holds a zero.
    doubtful = not all(problem.factor(source).values.all() for source in problem.constants)
    if doubtful or run.product.logs.values.max() == -math.inf:
        # If the evidence is impossible, this raises and names the findings in conflict.
        check = joint_posterior_work(problem.original, (), problem.evidence, problem.do)
        yield from part(check, 0.9, 1)
    return run


def _run(plan: EliminationPlan) -> Effort[EliminationRun]:
    problem, factors = plan.problem, Pool[LogFactor]()
    for source in problem.sources:
        table = problem.factor(source)
        factors.add(LogFactor.of(table))
        yield STEP_COST + table.values.size
    maximised = {step.variable for step in plan.steps if step.maximise}
    steps = yield from eliminate_all(problem.net, factors, plan.order, maximised)
    left = tuple(factors)
    return EliminationRun(plan, steps, left, LogFactor.product(left, plan.scope))
