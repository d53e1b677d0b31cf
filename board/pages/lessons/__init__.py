"""Lessons: choose one, arrange your own, or practise."""

from board.shared.beliefs import belief_drawing
from board.tools import Page, Tool, always
from board.view import View
from board.workspace import LessonSettings

from . import operations
from .practice import settings

# PLACEHOLDER until this page is ported.
PAGE = Page(
    "lessons",
    "Lessons",
    LessonSettings,
    [Tool("todo", "To do", always, lambda w: View(belief_drawing(w.situation, w.before)))],
)
