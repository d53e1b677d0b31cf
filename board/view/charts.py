"""Charts, which web/panel/chart.js has Plotly draw in the board's theme."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from .drawing import Tone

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

Trace = Mapping[str, Any]


class Chart(msgspec.Struct, frozen=True, tag="chart"):
    """Plotly's traces and layout as plain values. Escape users' names with `text.plotly`."""

    traces: Sequence[Trace]
    layout: Mapping[str, Any] = {}
    height: int = 240
    """In pixels. It shrinks when the panel has less room."""
    still: bool = False
    """Whether it ignores the pointer, which is quicker to draw."""
