"""Approximate inference by sampling. docs/sampling.md says how each method works."""

from .arguments import METHODS
from .arguments import Method
from .arguments import ProposalName
from .forward import prior_samples
from .result import Estimate
from .result import NothingKept
from .run import estimate
from .run import estimates
from .walk import walk

__all__ = [
    "METHODS",
    "Estimate",
    "Method",
    "NothingKept",
    "ProposalName",
    "estimate",
    "estimates",
    "prior_samples",
    "walk",
]
