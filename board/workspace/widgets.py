"""Streamlit widgets that show the Scene and change it, so that undo and autosave cover them."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar

import streamlit as st

from .settings import Settings

from board.view import markup
from .operations import apply
from .settings import set_op
from .workspace import Workspace

T = TypeVar("T")


def bound(workspace: Workspace, key: str, value: T, change: Callable[[T], None]) -> dict[str, Any]:
    """Keyword arguments that make any widget show `value`, and call `change` with a new one."""

    def changed() -> None:
        workspace.notice = None
        with workspace.reporting():
            change(st.session_state[key])

    # Set on every run: a widget that mounts late sees only the latest run's value.
    st.session_state[key] = value
    return {"key": key, "on_change": changed}


def setting(workspace: Workspace, settings: Settings, field: str) -> dict[str, Any]:
    """`bound` for one field: `st.slider("Seed", 0, 9, **setting(workspace, settings, "seed"))`."""
    value = getattr(settings, field)
    return bound(
        workspace,
        f"{type(settings).__name__}.{field}",
        list(value) if isinstance(value, tuple) else value,
        lambda new: apply(workspace, set_op(settings, **{field: new})),
    )


def choices(settings: Settings, field: str, labels: Mapping[T, str], chosen: T | None) -> list[str]:
    """A button for each value of a setting, with the `chosen` one pressed."""
    return [
        markup.button(label, set_op(settings, **{field: value}), pressed=value == chosen)
        for value, label in labels.items()
    ]


def chosen_tool(settings: Settings, tools: Collection[str]) -> str:
    """The tool that the settings name if it is on offer, else the first."""
    return settings.tool if settings.tool in tools else next(iter(tools))


def tabs(settings: Settings, tools: Collection[str]) -> str:
    """The row of tabs at the top of a panel, as HTML."""
    ops = {tool: set_op(settings, tool=tool) for tool in tools}
    return markup.tabs(ops, chosen_tool(settings, tools))


def tool_tabs(settings: Settings, tools: Collection[str]) -> None:
    st.html(tabs(settings, tools))


def clamped(position: int, last: int) -> int:
    """The nearest of the places 0 to `last`. A stored position may lie anywhere."""
    return max(0, min(position, last))
