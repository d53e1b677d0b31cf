"""What this page lets a lesson's caption compute."""

from board.shared.quantities import QUANTITIES
from board.view import numerals

from .settings import SamplingSettings

QUANTITIES["samples"] = lambda step, _: numerals.count(SamplingSettings.of(step.scene).samples)
