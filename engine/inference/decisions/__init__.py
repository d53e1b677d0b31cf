"""Influence diagrams: the best policy, and what each action is worth. See docs/decisions.md."""

from .policy import Policy
from .policy import Rule
from .policy import best_policy
from .policy import undecided
from .problem import UnusableEvidence
from .problem import decision_order
from .worth import action_values
from .worth import expected_values
from .worth import terms

__all__ = [
    "Policy",
    "Rule",
    "UnusableEvidence",
    "action_values",
    "best_policy",
    "decision_order",
    "expected_values",
    "terms",
    "undecided",
]
