"""Edits of a network or scene. Each keeps as much of the distribution as it can."""

from .edges import add_edge, remove, reverse_edge, rewired
from .nodes import add_node, convert, duplicate, redraw, rename, reorder_parents, unused_name
from .renaming import find_renaming
from .states import add_state, move_state, remove_state, rename_state

__all__ = [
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
