"""Hugin's NET language, which GeNIe, bnlearn, SamIam and aGrUM write too.

node Wet { label = "Wet grass"; position = (10 20); states = ("no" "yes"); }
potential (Wet | Rain) { data = ((0.9 0.1) (0.2 0.8)); }
potential (Depth | Flow) { data = normal (2 + 3 * Flow, 0.25); }     % The mean, and the variance.
"""

from .reader import SYNTAX, parse
from .writer import write

__all__ = ["SYNTAX", "parse", "write"]
