"""Edits of a network or scene. Each keeps as much of the distribution as it can."""

from .edges import add_edge
from .edges import remove
from .edges import reverse_edge
from .edges import rewired
from .nodes import add_node
from .nodes import convert
from .nodes import duplicate
from .nodes import redraw
from .nodes import rename
from .nodes import reorder_parents
from .nodes import unused_name
from .renaming import find_renaming
from .states import add_state
from .states import move_state
from .states import remove_state
from .states import rename_state
from board.pages.build.sheet import Sheet

__all__ = [
    "Sheet",
    "add_edge",
    "add_node",
    "add_state",
    "convert",
    "duplicate",
    "find_renaming",
    "move_state",
    "redraw",
    "remove",
    "remove_state",
    "rename",
    "rename_state",
    "reorder_parents",
    "reverse_edge",
    "rewired",
    "unused_name",
]
