"""The interaction graph, in which two variables are neighbours if one factor mentions both.

Eliminating a variable joins all its neighbours. With those fill edges, it is the induced graph.
"""

from itertools import combinations

from ...model.graph import Edge
from .plan import EliminationPlan


def interaction_edges(plan: EliminationPlan) -> list[Edge]:
    """Each edge once. The variables of the query are joined too, since they share the answer."""
    scopes = [*(source.scope for source in plan.problem.sources), plan.scope]
    return list(dict.fromkeys(pair for scope in scopes for pair in combinations(sorted(scope), 2)))


def fill_edges(plan: EliminationPlan) -> list[Edge]:
    """The edges that the plan's order adds."""
    return [pair for step in plan.induced for pair in step.fill]


def induced_edge_count(plan: EliminationPlan) -> int:
    """Both kinds together, without listing them."""
    return sum(len(step.neighbours) for step in plan.induced)
