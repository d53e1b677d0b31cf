"""Edits of a network or scene. Each keeps as much of the distribution as it can."""

from .bins import discretise
from .edges import add_edge, remove, remove_work, reverse_edge, reverse_edge_work, rewired
from .nodes import (
    add_node,
    convert,
    duplicate,
    excerpt,
    insert,
    redraw,
    redraw_work,
    rename,
    reorder_parents,
    unused_name,
    with_names,
)
from .renaming import find_renaming
from .states import add_state, move_state, remove_state, rename_state, rename_states, set_states

__all__ = [
    "add_edge",
    "add_node",
    "add_state",
    "convert",
    "discretise",
    "duplicate",
    "excerpt",
    "find_renaming",
    "insert",
    "move_state",
    "redraw",
    "redraw_work",
    "remove",
    "remove_state",
    "remove_work",
    "rename",
    "rename_state",
    "rename_states",
    "reorder_parents",
    "reverse_edge",
    "reverse_edge_work",
    "rewired",
    "set_states",
    "unused_name",
    "with_names",
]
