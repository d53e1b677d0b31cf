"""Variable elimination as the textbooks do it, with every step kept. See docs/elimination.md.

textbook.py holds the algorithm. Around it, a `Problem` says which factors a query needs, an
`EliminationPlan` follows an order on their scopes alone, and `carry_out_work` does the arithmetic.
"""

from ...factors.log_factor import LogFactor
from .costs import Cost, flat_enumeration, nested_enumeration
from .explanation import MostProbable, most_probable, most_probable_work
from .orders import HEURISTICS, Heuristic, applicable
from .plan import EliminationPlan, PlannedStep, make_plan, make_plan_work
from .problem import Problem, Source
from .run import EliminationRun, carry_out_work, eliminate
from .textbook import EliminationStep, elimination_ask, enumeration_ask

__all__ = [
    "HEURISTICS",
    "Cost",
    "EliminationPlan",
    "EliminationRun",
    "EliminationStep",
    "Heuristic",
    "LogFactor",
    "MostProbable",
    "PlannedStep",
    "Problem",
    "Source",
    "applicable",
    "carry_out_work",
    "eliminate",
    "elimination_ask",
    "enumeration_ask",
    "flat_enumeration",
    "make_plan",
    "make_plan_work",
    "most_probable",
    "most_probable_work",
    "nested_enumeration",
]
