"""Tables from data, and data from tables. docs/data.md is the manual."""

from ..data.cases import Cases, UnknownValue, cases_of, read_cases
from ..data.columns import Columns, read_columns
from ..data.export import most_samples, samples_csv
from ..data.headers import NoHeader
from ..data.values import with_states_from
from .fitting import Fit, fit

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
