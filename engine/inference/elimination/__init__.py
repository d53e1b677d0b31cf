"""Variable elimination as the textbooks do it, with every step kept. See docs/elimination.md.

A `Problem` says which factors a query needs, an `EliminationPlan` follows an order on their scopes alone, and
`carry_out` fills in the numbers.
"""

from ...factors.log_factor import LogFactor
from .costs import Cost, flat_enumeration, nested_enumeration
from .explanation import Explanation, explanation_plan, most_probable, trace_back
from .orders import HEURISTICS, Heuristic, applicable
from .plan import EliminationPlan, PlannedStep, make_plan
from .problem import Problem, Source
from .run import EliminationStep, Run, carry_out, eliminate

__all__ = [
    "HEURISTICS",
    "Cost",
    "EliminationPlan",
    "EliminationStep",
    "Explanation",
    "Heuristic",
    "LogFactor",
    "PlannedStep",
    "Problem",
    "Run",
    "Source",
    "applicable",
    "carry_out",
    "eliminate",
    "explanation_plan",
    "flat_enumeration",
    "make_plan",
    "most_probable",
    "nested_enumeration",
    "trace_back",
]
