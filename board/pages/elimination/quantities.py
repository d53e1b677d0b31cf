"""What this page lets a lesson's caption compute."""

from board.shared.quantities import QUANTITIES, names_in
from board.view import numerals
from board.workspace import Situation
from engine.inference.elimination import Problem, make_plan_work

from .question import query_of


def largest_factor(situation: Situation, order: str) -> str:
    """The entries of the largest table when the step's query is eliminated in this order."""
    query, names = query_of(situation), names_in(order)
    problem = Problem.of(situation.network, query, situation.evidence, prune=())
    plan = situation.worked_out(
        ("plan", query, order), "Following the order", lambda: make_plan_work(problem, names)
    )
    return numerals.count(plan.cost.largest)


QUANTITIES["largest factor"] = largest_factor
