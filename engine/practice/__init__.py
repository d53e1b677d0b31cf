"""Endless seeded questions, balanced and marked. docs/practice.md describes the kinds."""

from .asking import KINDS, ask, ask_work, distinct, distinct_work
from .belief import Belief
from .elimination import NewFactor
from .equivalence import Equivalence
from .question import Answer, Kind, Level, NoQuestion, Question
from .separation import NO_SET, Blanket, Separation, Separator
from .weight import Weight

__all__ = [
    "KINDS",
    "NO_SET",
    "Answer",
    "Belief",
    "Blanket",
    "Equivalence",
    "Kind",
    "Level",
    "NewFactor",
    "NoQuestion",
    "Question",
    "Separation",
    "Separator",
    "Weight",
    "ask",
    "ask_work",
    "distinct",
    "distinct_work",
]
