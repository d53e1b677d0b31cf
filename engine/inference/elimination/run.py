"""Variable elimination: for each variable, multiply the factors that mention it and sum it out."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ...caching import cached_property
from ...factors.factor import Factor
from ...factors.log_factor import LogFactor, log_product
from ...factors.logs import log_sum
from ...model.evidence import Evidence
from ...model.network import Network
from ...model.nodes import Array
from ...names import Names, as_order
from .orders import Heuristic
from .plan import EliminationPlan, make_plan, too_large
from .problem import REASONS, Problem, Scope


@dataclass(frozen=True)
class EliminationStep:
    variable: str
    inputs: tuple[LogFactor, ...]
    result: LogFactor

    @property
    def scope(self) -> Scope:
        """The variables of the new factor."""
        return self.result.scope

    @property
    def product(self) -> LogFactor:
        """The product of the inputs. It is the largest table, so it is made again when wanted."""
        scope = (*self.scope, self.variable)
        return LogFactor(Factor(scope, log_product(self.inputs, scope)))

    def __repr__(self) -> str:
        return f"EliminationStep(variable={self.variable!r}, scope={self.scope!r})"


@dataclass(frozen=True, eq=False)
class Run(Mapping[str, Mapping[str, float]]):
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
            return problem.log_evidence()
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
        return f"Run({dict(self)}, steps={self.steps})"


def eliminate(
    net: Network,
    query: Names,
    evidence: Evidence | None = None,
    order: Names | None = None,
    do: Mapping[str, str] | None = None,
    *,
    heuristic: Heuristic | None = None,
    prune: bool = True,
) -> Run:
    """P(query | evidence), step by step.

    `order` is followed as given, and nothing in it is pruned. The variables that it leaves out
    are pruned if they can be, and otherwise ordered by `heuristic`.
    """
    order = as_order(order)
    problem = Problem.of(net, query, evidence, do, keep=order, prune=REASONS if prune else ())
    return carry_out(make_plan(problem, order, heuristic))


def carry_out(plan: EliminationPlan) -> Run:
    problem = plan.problem
    if not plan.fits:
        raise too_large(plan)
    factors = [LogFactor.of(problem.factor(source)) for source in problem.sources]
    steps = []
    for variable, numbers, scope, _, maximise in plan.steps:
        inputs = tuple([factors[number] for number in numbers])
        logs = log_product(inputs, (variable, *scope))
        factors.append(LogFactor(Factor(scope, logs.max(0) if maximise else log_sum(logs))))
        steps.append(EliminationStep(variable, inputs, factors[-1]))
        del logs  # Before the next product is made.
    left = tuple(factors[number] for number in plan.left)
    product = LogFactor(Factor(plan.scope, log_product(left, plan.scope)))
    # What was pruned as a constant can be zero only if one of its factors holds a zero.
    doubtful = not all(problem.factor(source).values.all() for source in problem.constants)
    if doubtful or product.logs.values.max() == -math.inf:
        problem.require_possible()
    return Run(plan, steps, left, product)
