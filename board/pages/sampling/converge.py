"""The Converge tool: each sampler's estimate, and its interval, closing on the exact value."""

from collections.abc import Sequence

from board.view import Blocks, View
from board.view.charts import COLOURS, Chart, Trace
from board.workspace import Workspace

from . import panel
from .controls import LOOKS
from .question import Estimand
from .runs import Run
from .verdict import caption, verdict

_SYMBOLS = {"up": "triangle-up", "down": "triangle-down", "cross": "x"}
"""Those that Plotly has other names for."""
_MOST_BANDS = 2
"""More would hide each other."""


def view(workspace: Workspace) -> View:
    return panel.around(workspace, _charts)


def _charts(question: Estimand, runs: Sequence[Run]) -> Blocks:
    yield question.heading()
    yield verdict(question, runs)
    bands, lines = [], []
    for run in runs:
        if run.history:
            counts = [estimate.samples for estimate in run.history]
            shares, lows, highs = zip(*map(question.estimated, run.history), strict=True)
            lines.append(_line(run, counts, shares))
            outline = {"x": counts + counts[::-1], "y": highs + lows[::-1], "hoverinfo": "skip"}
            fill = {"fill": "toself", "fillcolor": LOOKS[run.method].colour, "opacity": 0.13}
            bands.append({"type": "scatter", "mode": "none"} | outline | fill)
    if len(runs) > _MOST_BANDS:
        bands.clear()
    if question.exact is not None and lines:
        lines.append(_level(question.exact, [x for line in lines for x in line["x"]]))
    span = _range(lines)
    x = {"title": {"text": "samples"}, "type": "log", "dtick": 1}
    y = {"title": {"text": "estimate"}, "tickformat": question.ticks(span[1]), "range": span}
    layout = {"showlegend": False, "margin": {"l": 66, "r": 52, "b": 46}, "xaxis": x, "yaxis": y}
    yield Chart([*bands, *lines], layout, 310)
    yield caption(
        question,
        runs,
        "Each line is one run's estimate as it grows. "
        "With one or two samplers, a band shows the 95% interval.",
    )


def _line(run: Run, x: Sequence[float], y: Sequence[float]) -> Trace:
    look = LOOKS[run.method]
    marker = {"symbol": _SYMBOLS.get(look.symbol, look.symbol), "size": 7}
    style = {"mode": "lines+markers", "line": {"color": look.colour}, "marker": marker}
    return {"type": "scatter", "name": look.label, "x": x, "y": y} | style


def _level(exact: float, counts: Sequence[int]) -> Trace:
    words = ["", "\N{EN SPACE} exact"]  # Clear of the markers that end there too.
    label = {"text": words, "textposition": "middle right", "cliponaxis": False}
    line = {"color": COLOURS["blocked"], "dash": "dash", "width": 2}
    style = {"mode": "lines+text", "line": line, "hoverinfo": "skip"}
    return {"type": "scatter", "x": [min(counts), max(counts)], "y": [exact] * 2} | label | style


def _range(lines: Sequence[Trace]) -> list[float]:
    """Room for the lines. The first intervals are so wide that they would flatten them."""
    values = [y for line in lines for y in line["y"]] or [0, 1]
    room = 0.1 * (max(values) - min(values)) or 0.01
    return [min(values) - room, max(values) + room]
