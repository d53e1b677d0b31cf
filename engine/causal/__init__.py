"""Hidden causes: districts, the constraints that they imply, and effects of interventions."""

from .constraints import Constraint, verma_constraints
from .evaluation import Undefined
from .expression import Expression, Probability, Product, Sum
from .identification import Effect, Hedge, identify
from .independences import Independence, ordinary_independences
from .projection import Projection

__all__ = [
    "Constraint",
    "Effect",
    "Expression",
    "Hedge",
    "Independence",
    "Probability",
    "Product",
    "Projection",
    "Sum",
    "Undefined",
    "identify",
    "ordinary_independences",
    "verma_constraints",
]
