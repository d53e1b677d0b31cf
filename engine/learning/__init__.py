"""Tables from data, and data from tables. docs/data.md is the manual."""

from ..data.cases import Cases
from ..data.cases import UnknownValue
from ..data.cases import cases_of
from ..data.cases import read_cases
from ..data.columns import Columns
from ..data.columns import read_columns
from ..data.export import most_samples
from ..data.export import samples_csv
from .fitting import Fit
from .fitting import fit
from ..data.headers import NoHeader
from ..data.values import with_states_from

__all__ = [
    "Cases",
    "Columns",
    "Fit",
    "NoHeader",
    "UnknownValue",
    "cases_of",
    "fit",
    "most_samples",
    "read_cases",
    "read_columns",
    "samples_csv",
    "with_states_from",
]
