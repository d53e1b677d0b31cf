"""What a tool of the Independence or Structure page shows, and its place in the window."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import streamlit as st

from board.view import Drawing
from board.workspace import Settings, Workspace, widgets
from hosts.streamlit.component import draw

_ROOM = "(100dvh - var(--bb-top) - var(--bb-caption) - 26px) / var(--bb-zoom, 1)"
_SCROLLING = "overflow:auto;min-height:90px;padding-bottom:1px"


@dataclass(frozen=True)
class View:
    drawing: Drawing
    summary: str
    """HTML that stays in sight."""
    details: str = ""
    """HTML that scrolls below it."""
    controls: str = ""
    """HTML above it."""
    below: Callable[[Workspace], object] | None = None
    """Writes what needs an element of its own: formulas, a chart or a widget."""
    room_below: int = 0
    """The height in pixels that `details` leaves free for it."""
    beside: Drawing | None = None
    """A drawing on the left, to compare with."""
    wide: bool = False

    def show(self, workspace: Workspace, settings: Settings, tools: Collection[str]) -> None:
        draw(workspace, *filter(None, [self.beside, self.drawing]), wide=self.wide)
        # One element for all the HTML, so that a click repaints it at once.
        html = widgets.tabs(settings, tools) + self.controls + self.summary
        if self.details:
            html += f'<div style="{_SCROLLING}">{self.details}</div>'
        # The shell adds a line at the bottom when it has fixed decisions.
        kept_free = self.room_below + (0 if workspace.scene.network.plain else 50)
        height = f"max-height:calc({_ROOM} - {kept_free}px)" if self.details else ""
        st.html(f'<div style="display:flex;flex-direction:column;gap:8px;{height}">{html}</div>')
        if self.below:
            self.below(workspace)
