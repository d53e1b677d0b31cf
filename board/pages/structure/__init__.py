"""Structure: which graphs describe a distribution, and which graphs say the same."""

from board.shared.beliefs import belief_drawing
from board.tools import Page, Tool, always
from board.view import View

from .settings import StructureSettings

# PLACEHOLDER until this page is ported.
PAGE = Page(
    "structure",
    "Structure",
    StructureSettings,
    [Tool("todo", "To do", always, lambda w: View(belief_drawing(w.situation, w.before)))],
)
