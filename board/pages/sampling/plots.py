"""Pieces of chart that several tools use."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from board.view import text
from board.view.charts import COLOURS, Chart
from board.view.numerals import tick_format
from engine.inference.sampling import Estimate
from engine.inference.sampling.measures import expected_error

from .controls import LOOKS
from .question import Estimand
from .runs import Run

Trace = dict[str, Any]

MARGIN = {"l": 66, "r": 52, "t": 6, "b": 46}
GUIDE = {"color": COLOURS["blocked"], "dash": "dash", "width": 2}


_LADDERS = (1, 3), (1, 2, 5), (1, 1.5, 2, 3, 5, 7)


def log_axis(title: str, values: Iterable[float] = (), **more: object) -> dict[str, object]:
    return axis(title, type="log", **_log_ticks([v for v in values if v > 0]) | more)


def _log_ticks(values: Sequence[float]) -> dict[str, object]:
    """The powers of ten, or finer steps if it takes them to put three ticks among the values."""
    if not values or max(values) >= 100 * min(values):
        return {"dtick": 1}
    low, high = min(values), max(values)
    powers = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
    for ladder in _LADDERS:
        ticks = [float(f"{rung}e{power}") for power in powers for rung in ladder]
        if len(within := [tick for tick in ticks if low <= tick <= high]) >= 3:
            return {"tickvals": within, "tickformat": ",~g"}
    return {"nticks": 5, "tickformat": ",~g"}  # Plotly spaces so short a range evenly.


def axis(title: str, **more: object) -> dict[str, object]:
    caption = {"text": title, "standoff": 6}
    return {"title": caption, "automargin": False, "ticklabelstandoff": -4, **more}


def colour(run: Run) -> str:
    return COLOURS[LOOKS[run.method].tone]


def line(run: Run, x: Sequence[float], y: Sequence[float]) -> Trace:
    look = LOOKS[run.method]
    marker = {"symbol": look.symbol, "size": 7}
    style = {"mode": "lines+markers", "line": {"color": colour(run)}, "marker": marker}
    return {"type": "scatter", "name": look.label, "x": x, "y": y} | style


def guide(name: str, x: Sequence[float], y: Sequence[float]) -> Trace:
    """A dashed line to compare with, named at its end."""
    words = ["", f"\N{EN SPACE} {name}"]  # Clear of the markers that end there too.
    label = {"text": words, "textposition": "middle right", "cliponaxis": False}
    style = {"mode": "lines+text", "line": GUIDE, "hoverinfo": "skip"}
    return {"type": "scatter", "name": name, "x": x, "y": y} | label | style


def exact_level(question: Estimand, beside: Sequence[Trace]) -> list[Trace]:
    """A guide at the exact value, as long as the traces `beside` it, if there is one."""
    reach = [x for trace in beside for x in trace["x"]]
    if question.exact is None or not reach:
        return []
    return [guide("exact", [min(reach), max(reach)], [question.exact] * 2)]


def height_below_bars(rows: int) -> int:
    return 325 - bars_height(rows)


def bars_height(rows: int) -> int:
    return 26 + min(25 * rows, 152)


class Bar(NamedTuple):
    label: str
    share: float
    colour: str
    words: str
    interval: tuple[float, float] | None = None


def bar_chart(bars: Sequence[Bar], top: float, **layout: object) -> Chart:
    """A labelled bar a row, with words at its right.

    Three traces and fixed margins are quicker to draw than a trace and an annotation a row.
    """
    labels = [bar.label for bar in bars]
    lengths: Trace = {"type": "bar", "orientation": "h", "y": labels}
    lengths |= {"x": [bar.share for bar in bars]}
    lengths |= {"marker": {"color": [bar.colour for bar in bars]}}
    words = {"type": "scatter", "mode": "text", "x": [top] * len(bars), "cliponaxis": False}
    words |= {"text": [f" {text.plotly(bar.words)}" for bar in bars], "textfont": {"size": 15}}
    words |= {"textposition": "middle right", "y": labels}
    left, right = _width(labels, 88), _width([bar.words for bar in bars], 62)
    ticks = {"tickformat": tick_format(top), "nticks": 5 if top > 0.01 else 3, "showgrid": True}
    rows = {"type": "category", "range": [len(bars) - 0.5, -0.5], "dtick": 1}
    layout |= {
        "showlegend": False,
        "margin": {"l": left, "r": right, "t": 0, "b": 26},
        "xaxis": {"automargin": False, "range": [0, top]} | ticks,
        "yaxis": {"automargin": False} | rows,
    }
    return Chart([lengths, words, _whiskers(bars)], layout, bars_height(len(bars)), still=True)


def _width(texts: Sequence[str], least: int) -> int:
    return max([least, *(8 * len(words) + 4 for words in texts)])


def _whiskers(bars: Sequence[Bar]) -> Trace:
    spans = {bar.label: bar.interval for bar in bars if bar.interval}
    halves = [(high - low) / 2 for low, high in spans.values()]
    middles = [(high + low) / 2 for low, high in spans.values()]
    error = {"array": halves, "thickness": 2, "width": 5}
    return {"type": "scatter", "mode": "none", "x": middles, "y": list(spans), "error_x": error}


def error_chart(
    question: Estimand,
    runs: Sequence[Run],
    along: Callable[[Estimate], float],
    x_title: str,
    height: int,
) -> Chart:
    """Each sampler's error on log scales, and the 1/√N line that the best should follow."""
    traces = [
        line(run, [*map(along, run.history)], [*map(question.error, run.history)]) for run in runs
    ]
    answers = [run.answer for run in runs if run.answer is not None]
    reach = [x for trace in traces for x in trace["x"]]
    if answers:
        pace = min(along(answer) / answer.effective_size for answer in answers)
        ends = [min(reach), max(reach)]
        errors = [expected_error(question.error_of_one_sample, x / pace) for x in ends]
        traces.append(guide("1/√N", ends, errors))
    title = "standard error" if question.exact is None else "RMS error"
    heights = [y for trace in traces for y in trace["y"] if y]
    y_axis = log_axis(title, heights, tickformat=tick_format(min(heights, default=1)))
    return line_chart(traces, height, log_axis(x_title, reach), y_axis)


def line_chart(
    traces: Sequence[Trace],
    height: int,
    x: Mapping[str, object],
    y: Mapping[str, object],
    **layout: Any,
) -> Chart:
    """A chart without a legend: the samplers' buttons carry their colours."""
    margin = MARGIN if "title" in x else MARGIN | {"b": 24}
    layout |= {"showlegend": False, "margin": margin, "xaxis": x, "yaxis": y}
    return Chart(traces, layout, height)
