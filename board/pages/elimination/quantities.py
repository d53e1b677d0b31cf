"""What this page lets a lesson's caption compute."""

from board.shared.quantities import QUANTITIES, names_in
from board.view import numerals
from board.workspace import Situation
from engine.inference.elimination import Problem, make_plan

from .question import query_of


def largest_factor(situation: Situation, order: str) -> str:
    """The entries of the largest table when the step's query is eliminated in this order."""
    problem = Problem.of(situation.network, query_of(situation), situation.evidence, prune=())
    return numerals.count(make_plan(problem, names_in(order)).cost.largest)


QUANTITIES["largest factor"] = largest_factor
