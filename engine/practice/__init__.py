"""Endless seeded questions, balanced and marked. docs/practice.md describes the kinds."""

from .question import Kind
from .question import Level
from .asking import KINDS
from .asking import ask
from .asking import distinct
from .belief import Belief
from .elimination import NewFactor
from .equivalence import Equivalence
from .question import Answer
from .question import NoQuestion
from .question import Question
from .separation import NO_SET
from .separation import Blanket
from .separation import Separation
from .separation import Separator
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
    "distinct",
]
