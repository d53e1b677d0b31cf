"""Approximate inference by sampling. docs/sampling.md says how each method works.

Read plain.py first. The other modules do the same for thousands of samples at once.
"""

from .arguments import METHODS, Method, ProposalName
from .forward import prior_samples
from .result import Estimate, NothingKept
from .run import estimate, estimates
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
