"""An elimination order followed on scopes alone: which factors meet at each step, and the cost."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from ...caching import cached_property
from ...errors import InvalidQuery, TooLarge
from ...limits import MAX_QUERY_BYTES
from ...names import Names, as_order
from ..exact.clique_tree import CliqueTree, clique_tree
from ..exact.ordering import Elimination, follow_order
from .costs import Cost
from .orders import Heuristic, chosen_order, most_tied
from .problem import Problem, Scope

WIDEST = 100
"""Past a product over this many variables, even counting is given up."""
_NUMPY_AXES = 64
_TRIED: tuple[Heuristic, ...] = ("min-fill", "weighted-min-fill", "min-weight")
_OPERATIONS_PER_STEP_PLANNED = 20_000
"""About how much arithmetic takes as long as planning one step."""


class PlannedStep(NamedTuple):
    variable: str
    inputs: tuple[int, ...]
    """Factors are numbered from 0: first the problem's sources, then each step's result."""
    scope: Scope
    """The variables of the new factor."""
    entries: int
    """The size of the product, a table over `scope` and the variable."""
    maximise: bool


@dataclass(frozen=True, eq=False)
class EliminationPlan:
    problem: Problem
    steps: tuple[PlannedStep, ...]
    left: tuple[int, ...]
    """The factors that are multiplied at the end."""
    scope: Scope
    """The variables of that last product."""

    @property
    def order(self) -> Scope:
        return tuple(step.variable for step in self.steps)

    @cached_property
    def cost(self) -> Cost:
        """A product of k factors takes k - 1 multiplications an entry."""
        sizes, last = self.problem.sizes, self.problem.entries(self.scope)
        return Cost(
            max([last, *(step.entries for step in self.steps)]),
            sum(step.entries * (len(step.inputs) - 1) for step in self.steps)
            + last * max(len(self.left) - 1, 0),
            sum(step.entries - step.entries // sizes[step.variable] for step in self.steps),
        )

    @property
    def width(self) -> int:
        """One less than the number of variables in the widest product."""
        return max([len(self.scope) - 1, 0, *(len(step.scope) for step in self.steps)])

    @property
    def fits(self) -> bool:
        """Whether there is room for every result, the largest product and working copies."""
        kept = sum(self.problem.entries(step.scope) for step in self.steps)
        kept += sum(self.problem.entries(source.scope) for source in self.problem.sources)
        answer = self.problem.entries(self.scope)
        numbers = kept + 2 * self.cost.largest + 3 * answer
        return 8 * numbers <= MAX_QUERY_BYTES and self.width < _NUMPY_AXES

    @cached_property
    def induced(self) -> list[Elimination[str]]:
        """Each step's effect on the graph, and then the query's: its variables share the answer."""
        scopes = [*(source.scope for source in self.problem.sources), self.scope]
        return list(follow_order(scopes, self.problem.sizes, self.order + self.scope))

    @property
    def clique_tree(self) -> CliqueTree[str]:
        return clique_tree(self.induced)


def make_plan(
    problem: Problem,
    order: Names | None = None,
    heuristic: Heuristic | None = None,
    *,
    maximise: bool = False,
) -> EliminationPlan:
    """Follow `order`, then let `heuristic` choose, or else the best of a few.

    With `maximise`, the query's variables are maximised out once all others are summed out.
    """
    order, summed = as_order(order), set(problem.summed)
    for name in order:
        if name not in summed:
            why = "is in the query" if name in problem.query else "is in none of the factors"
            raise InvalidQuery(f"{name} {why}, so it cannot be in the elimination order.")
    best = _follow(problem, order, heuristic or _TRIED[0], maximise)
    for other in () if heuristic else _TRIED[1:]:
        if best.cost.operations > _OPERATIONS_PER_STEP_PLANNED * len(best.steps):
            with suppress(TooLarge):
                rival = _follow(problem, order, other, maximise)
                best = min(best, rival, key=lambda plan: (not plan.fits, plan.cost.operations))
    return best


def too_large(plan: EliminationPlan) -> TooLarge:
    return TooLarge(
        f"This elimination is past the limit of 2 GB: it multiplies a table over "
        f"{plan.width + 1:,} variables, with about 10^{math.log10(plan.cost.largest):.0f} entries."
    )


def _follow(
    problem: Problem, order: Scope, heuristic: Heuristic, maximise: bool
) -> EliminationPlan:
    pool = _Pool(problem)
    pool.eliminate(order)
    pool.choose(set(problem.summed).difference(order), heuristic)
    if maximise:
        pool.choose(set(problem.query), heuristic, maximise=True)
    return EliminationPlan(
        problem, tuple(pool.steps), tuple(pool.scopes), () if maximise else problem.query
    )


def _require_countable(variables: int) -> None:
    if variables > WIDEST:
        raise TooLarge(
            f"This elimination is far past the limit of 2 GB: it multiplies a table over "
            f"{variables:,} variables."
        )


class _Pool:
    """The scopes of the factors that are not yet used, by number."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.steps: list[PlannedStep] = []
        self.scopes: dict[int, Scope] = {}
        self._rank = {name: i for i, name in enumerate(problem.sizes)}
        self._holders: dict[str, list[int]] = {name: [] for name in problem.sizes}
        for number, source in enumerate(problem.sources):
            self._add(number, source.scope)

    def _add(self, number: int, scope: Scope) -> None:
        self.scopes[number] = scope
        for name in scope:
            self._holders[name].append(number)

    def choose(self, variables: set[str], heuristic: Heuristic, maximise: bool = False) -> None:
        scopes = list(self.scopes.values())
        if not maximise and len(self.problem.query) > WIDEST:
            # The greedy search would join every pair of them before it reported the step.
            _require_countable(most_tied(scopes, variables))
        self.eliminate(chosen_order(self.problem, scopes, variables, heuristic), maximise)

    def eliminate(self, order: Iterable[str], maximise: bool = False) -> None:
        for variable in order:
            inputs = tuple([n for n in self._holders[variable] if n in self.scopes])
            product = {name for number in inputs for name in self.scopes.pop(number)}
            _require_countable(len(product))
            scope = tuple(sorted(product - {variable}, key=self._rank.__getitem__))
            self._add(len(self.problem.sources) + len(self.steps), scope)
            entries = self.problem.entries(product)
            self.steps.append(PlannedStep(variable, inputs, scope, entries, maximise))
