"""Independence: choose X, Y and Z, and see why they are d-separated or not."""

from board.shared.beliefs import belief_drawing
from board.shared.separation.settings import IndependenceSettings
from board.tools import Page, Tool, always
from board.view import View

# PLACEHOLDER until this page is ported.
PAGE = Page(
    "independence",
    "Independence",
    IndependenceSettings,
    [Tool("todo", "To do", always, lambda w: View(belief_drawing(w.situation, w.before)))],
)
