"""Hidden causes: districts, the constraints that they imply, and what can be identified."""

from board.shared.beliefs import belief_drawing
from board.tools import Page, Tool, always
from board.view import View

from .settings import HiddenCausesSettings

# PLACEHOLDER until this page is ported.
PAGE = Page(
    "hidden_causes",
    "Hidden causes",
    HiddenCausesSettings,
    [Tool("todo", "To do", always, lambda w: View(belief_drawing(w.situation, w.before)))],
)
