"""Independence: what a graph guarantees, what the numbers show, and how the two relate."""

from .bayes_ball import BallSearch
from .bayes_ball import Visit
from .bayes_ball import bayes_ball
from .counting import class_size
from .equivalence import Difference
from .equivalence import difference
from .equivalence import equivalence_class
from .equivalence import equivalent
from .equivalence import reversible_edges
from .equivalence import unshielded_colliders
from .explanation import Explanation
from .explanation import explain
from .imaps import MapVerdict
from .imaps import PerfectMapSearch
from .imaps import judge_map
from .imaps import minimal_imap
from .imaps import perfect_map
from .joint_table import format_joint
from .joint_table import parse_joint
from .moral import MoralGraph
from .moral import moral_graph
from .numeric import NumericCheck
from .numeric import independent
from .rounding import RoundedJoint
from .separation import d_separated
from .separators import minimal_separators
from .statements import Blanket
from .statements import Statement
from .statements import all_independences
from .statements import local_independence
from .statements import markov_blanket
from .statements import minimal_independences
from .trail import Junction
from .trail import Trail
from .trail import trails

__all__ = [
    "BallSearch",
    "Blanket",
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
