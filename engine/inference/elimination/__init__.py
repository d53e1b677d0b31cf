"""Variable elimination as the textbooks do it, with every step kept. See docs/elimination.md.

A `Problem` says which factors a query needs, a `Plan` follows an order on their scopes alone, and
`carry_out` fills in the numbers.
"""

from .costs import Cost
from .costs import flat_enumeration
from .costs import nested_enumeration
from .explanation import Explanation
from .explanation import explanation_plan
from .explanation import most_probable
from .explanation import trace_back
from ...factors.log_factor import LogFactor
from .orders import HEURISTICS
from .orders import Heuristic
from .orders import applicable
from .plan import Plan
from .plan import PlannedStep
from .plan import make_plan
from .problem import Problem
from .problem import Source
from .run import Run
from .run import Step
from .run import carry_out
from .run import eliminate

__all__ = [
    "HEURISTICS",
    "Cost",
    "Explanation",
    "Heuristic",
    "LogFactor",
    "Plan",
    "PlannedStep",
    "Problem",
    "Run",
    "Source",
    "Step",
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
