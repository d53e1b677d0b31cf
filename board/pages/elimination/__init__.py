"""Elimination: watch variable elimination step by step, and see what the order costs."""

from board.shared.beliefs import belief_drawing
from board.tools import Page, Tool, always
from board.view import View

from . import quantities
from .settings import EliminationSettings

# PLACEHOLDER until this page is ported.
PAGE = Page(
    "elimination",
    "Elimination",
    EliminationSettings,
    [Tool("todo", "To do", always, lambda w: View(belief_drawing(w.situation, w.before)))],
)
