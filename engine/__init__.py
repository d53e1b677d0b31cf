"""The mathematics of Bayesboard. It needs no user interface; docs/api.md is its manual."""

from .causal import identify
from .causal import verma_constraints
from .errors import EngineError
from .errors import ImpossibleEvidence
from .errors import InvalidNetwork
from .errors import InvalidQuery
from .errors import NotIdentifiable
from .errors import TooLarge
from .errors import UnreadableFile
from .factors.factor import Factor
from .formats import UnwritableFile
from .formats import load
from .formats import read
from .formats import save
from .model.graph import Graph
from .independence import d_separated
from .independence import equivalence_class
from .independence import equivalent
from .independence import independent
from .independence import minimal_imap
from .independence import trails
from .inference.decisions import best_policy
from .inference.elimination import eliminate
from .inference.elimination import most_probable
from .inference.exact import joint_posterior
from .inference.exact import log_evidence
from .inference.exact import posteriors
from .inference.sampling import NothingKept
from .inference.sampling import estimate
from .inference.sampling import estimates
from .inference.sampling import prior_samples
from .model.network import Network
from .model.nodes import Decision
from .model.nodes import Utility
from .model.nodes import Variable
from .model.scene import Scene

__all__ = [
    "Decision",
    "EngineError",
    "Factor",
    "Graph",
    "ImpossibleEvidence",
    "InvalidNetwork",
    "InvalidQuery",
    "Network",
    "NotIdentifiable",
    "NothingKept",
    "Scene",
    "TooLarge",
    "UnreadableFile",
    "UnwritableFile",
    "Utility",
    "Variable",
    "best_policy",
    "d_separated",
    "eliminate",
    "equivalence_class",
    "equivalent",
    "estimate",
    "estimates",
    "identify",
    "independent",
    "joint_posterior",
    "load",
    "log_evidence",
    "minimal_imap",
    "most_probable",
    "posteriors",
    "prior_samples",
    "read",
    "save",
    "trails",
    "verma_constraints",
]
