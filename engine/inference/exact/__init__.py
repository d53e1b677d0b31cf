"""Exact inference. docs/exact-inference.md says how a query is planned.

queries → planner → parts → contraction (attempts) → circuit (layout, steps, arithmetic)

A tiny network needs no plan: queries → joint_table

A network that is asked often gets a quicker circuit: tuning → narrowing, annealing, recording
(sparse) → tape

Many cases at once take the same plans and steps: batch → contraction → chunks (steps, arithmetic)

Cases with the same evidence share a circuit: derivatives → planner, tuning, narrowing → reruns

Long work yields: engine.work says when, and stretches and pieces cut up the arithmetic.
"""

from .queries import Posteriors, joint_posterior_work, log_evidence_work, posteriors_work

__all__ = ["Posteriors", "joint_posterior_work", "log_evidence_work", "posteriors_work"]
