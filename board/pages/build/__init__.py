"""Build: draw the graph and edit its tables."""

from board.shared.beliefs import belief_drawing
from board.tools import Page, Tool, always
from board.view import View

from .settings import BuildSettings

# PLACEHOLDER until this page is ported.
PAGE = Page(
    "build",
    "Build",
    BuildSettings,
    [Tool("todo", "To do", always, lambda w: View(belief_drawing(w.situation, w.before)))],
)
