"""Influence diagrams: the best policy, and what each action is worth. See docs/decisions.md."""

from .policy import Policy, Rule, best_policy, undecided
from .problem import UnusableEvidence, decision_order
from .worth import action_values, expected_values, terms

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
