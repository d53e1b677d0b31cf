"""Independence: what a graph guarantees, what the numbers show, and how the two relate."""

from .bayes_ball import BallSearch, Visit, bayes_ball
from .counting import class_size
from .equivalence import (
    Difference,
    difference,
    equivalence_class,
    equivalent,
    reversible_edges,
    unshielded_colliders,
)
from .explanation import Explanation, explain
from .imaps import MapVerdict, PerfectMapSearch, judge_map, minimal_imap, perfect_map
from .joint_table import format_joint, parse_joint
from .moral import MoralGraph, moral_graph
from .numeric import NumericCheck, independent
from .rounding import RoundedJoint
from .separation import d_separated
from .separators import minimal_separators
from .statements import (
    Statement,
    all_independences,
    local_independence,
    markov_blanket,
    minimal_independences,
)
from .trail import Junction, Trail, trails

__all__ = [
    "BallSearch",
    "Difference",
    "Explanation",
    "Junction",
    "MapVerdict",
    "MoralGraph",
    "NumericCheck",
    "PerfectMapSearch",
    "RoundedJoint",
    "Statement",
    "Trail",
    "Visit",
    "all_independences",
    "bayes_ball",
    "class_size",
    "d_separated",
    "difference",
    "equivalence_class",
    "equivalent",
    "explain",
    "format_joint",
    "independent",
    "judge_map",
    "local_independence",
    "markov_blanket",
    "minimal_imap",
    "minimal_independences",
    "minimal_separators",
    "moral_graph",
    "parse_joint",
    "perfect_map",
    "reversible_edges",
    "trails",
    "unshielded_colliders",
]
