"""Hidden causes: districts, the constraints that they imply, and effects of interventions."""

from .constraints import Constraint
from .constraints import verma_constraints
from .evaluation import Undefined
from .expression import Expression
from .expression import Probability
from .expression import Product
from .expression import Sum
from .identification import Effect
from .identification import Hedge
from .identification import identify
from .independences import Independence
from .independences import ordinary_independences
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
