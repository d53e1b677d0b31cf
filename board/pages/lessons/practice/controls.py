"""The rows that choose the series of questions, and print it."""

from typing import Any, get_args

import streamlit as st

from board.view import Op, markup, op
from board.workspace import Workspace, apply, widgets
from engine.practice import Level

from .exercise import WORDINGS
from .settings import MAX_SEED, MAX_SHEET, PracticeSettings

_KINDS = {"mixed": "All kinds in turn"} | {kind: each.label for kind, each in WORDINGS.items()}
_SOURCES = {"generated": "Generated", "network": "This network"}


def change_op(**values: object) -> Op:
    return op("practice", values=values)


def show(workspace: Workspace) -> None:
    settings = PracticeSettings.of(workspace.scene)

    def bound(field: str) -> dict[str, Any]:
        def change(value: object) -> None:
            apply(workspace, change_op(**{field: value}))

        return widgets.bound(workspace, f"practice_{field}", getattr(settings, field), change)

    def choice(label: str, field: str, value: object) -> str:
        pressed = getattr(settings, field) == value
        return markup.button(label, change_op(**{field: value}), pressed=pressed)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.selectbox(
            "Kind",
            _KINDS,
            format_func=_KINDS.__getitem__,
            label_visibility="collapsed",
            **bound("kind"),
        )
        with st.popover("Seed and worksheet"):
            st.number_input("Seed", 0, MAX_SEED, **bound("seed"))
            st.number_input("Questions on the sheet", 1, MAX_SHEET, **bound("sheet"))
            st.html(
                markup.row(
                    markup.button("Download the worksheet", op("worksheet", key=False)),
                    markup.button("Download the key", op("worksheet", key=True)),
                )
                + markup.aside("Open them in a browser to print.")
            )
    levels = [choice(str(level), "level", level) for level in get_args(Level)]
    sources = [choice(label, "source", source) for source, label in _SOURCES.items()]
    st.html(markup.row(markup.aside("Level"), *levels, markup.aside("&ensp;Graph"), *sources))
