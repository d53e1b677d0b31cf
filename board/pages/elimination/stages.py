"""The stages of the Steps tool: the sum, the sums moved inward, each variable, normalising."""

from engine import Scene

from board.workspace import clamped
from .question import Question

FIRST_STEP = 2
"""The stage at which the first variable is eliminated."""


def last_stage(question: Question) -> int:
    return FIRST_STEP + len(question.problem.summed)


def stage_of(scene: Scene, question: Question) -> int:
    return clamped(scene.elimination.step, last_stage(question))
