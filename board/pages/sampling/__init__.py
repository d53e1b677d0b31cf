"""Sampling: estimate the beliefs from random samples, and compare with the exact answer."""

from board.shared.beliefs import belief_drawing
from board.tools import Page, Tool, always
from board.view import View

from . import quantities
from .settings import SamplingSettings

# PLACEHOLDER until this page is ported.
PAGE = Page(
    "sampling",
    "Sampling",
    SamplingSettings,
    [Tool("todo", "To do", always, lambda w: View(belief_drawing(w.situation, w.before)))],
)
