"""What a tool of the Evidence page's panel is made of."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from board.workspace import Situation
from board.workspace import Workspace


@dataclass(frozen=True)
class Tool:
    panel: Callable[[Workspace, Situation], None]
    drawing: Callable[[Workspace, Situation], dict[str, Any]] = lambda workspace, situation: {}
    """Fields of the Drawing that differ from the page's own."""
    offered: Callable[[Situation], bool] = lambda situation: True
