"""The look that every Plotly chart shares."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from . import Tone

COLOURS: dict[Tone, str] = {
    "observed": "#d98a00",
    "intervened": "#b85fc4",
    "target": "#2585d6",
    "x": "#2585d6",
    "y": "#8a6fe8",
    "active": "#0a9f76",
    "blocked": "#7d8898",
    "marked": "#1aa3b8",
    "error": "#e0512b",
    "group0": "#2585d6",
    "group1": "#d9a400",
    "group2": "#0a9f76",
    "group3": "#cc79a7",
    "group4": "#56b4e9",
    "group5": "#a9713c",
    "group6": "#8a6fe8",
}
"""The tones of the canvas, in shades that read on both themes."""


def chart(
    key: str,
    traces: Sequence[dict[str, Any]],
    height: int = 240,
    still: bool = False,
    **layout: Any,
) -> None:
    """Show Plotly traces, given as plain dictionaries. Escape users' names with `text.plotly`.

    A `still` chart ignores the pointer, and is quicker to draw.
    """
    axis = {"tickfont": {"size": 14}, "automargin": True, "fixedrange": True}
    defaults = {
        "template": {},
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "font": {"size": 14},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 14}},
    }
    axes = {name: axis | layout.get(name, {}) for name in ("xaxis", "yaxis")}
    figure = {"data": list(traces), "layout": defaults | layout | axes}
    config = {"displayModeBar": False, "staticPlot": still}
    st.plotly_chart(figure, key=key, height=height, config=config)
