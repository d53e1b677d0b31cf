"""Tables from data, and data from tables. docs/data.md is the manual."""

from .cases import Cases, UnknownValue, cases_of, read_cases
from .columns import Columns, read_columns
from .export import most_samples, samples_csv
from .fitting import Fit, fit
from .headers import NoHeader
from .values import with_states_from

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
