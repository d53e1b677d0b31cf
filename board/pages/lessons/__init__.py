"""Lessons: choose one, arrange your own, or practise."""

from board.tools import Page, Tool, always
from board.workspace import LessonSettings

from . import operations, recording, shelf
from .practice import operations as practice_operations
from .practice import page as practice

PAGE = Page(
    "lessons",
    "Lessons",
    LessonSettings,
    [
        Tool("lessons", "Lessons", always, shelf.view),
        Tool("your-lesson", "Your lesson", always, recording.view),
        Tool("practice", "Practice", always, practice.view),
    ],
)
