"""The stages of the Steps tool: the sum, the sums moved inward, each variable, normalising."""

from board.workspace import clamped
from engine import Scene

from .question import EliminationQuery
from .settings import EliminationSettings

FIRST_STEP = 2
"""The stage at which the first variable is eliminated."""


def last_stage(question: EliminationQuery) -> int:
    return FIRST_STEP + len(question.problem.summed)


def stage_of(scene: Scene, question: EliminationQuery) -> int:
    return clamped(EliminationSettings.of(scene).step, last_stage(question))
