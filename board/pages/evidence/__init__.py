"""Evidence: click states to observe them, and watch the beliefs move."""

from board.shared.beliefs import belief_drawing
from board.tools import Page, Tool, always
from board.view import View

from . import operations
from .settings import EvidenceSettings

# PLACEHOLDER until this page is ported.
PAGE = Page(
    "evidence",
    "Evidence",
    EvidenceSettings,
    [Tool("todo", "To do", always, lambda w: View(belief_drawing(w.situation, w.before)))],
)
