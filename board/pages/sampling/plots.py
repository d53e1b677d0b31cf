"""Pieces of plot that several tools use."""

from collections.abc import Callable, Sequence

from board.view import numerals
from board.view.axes import Axis, Scale, Writer
from board.view.plots import Bar, BarPlot, LinePlot, Series
from engine.inference.sampling import Estimate
from engine.inference.sampling.measures import expected_error

from .controls import LOOKS
from .question import Estimand
from .runs import Run

_MOST_TICKS_ACROSS, _MOST_TICKS_UP = 6, 4
_MOST_CHARACTERS = 17
"""Of the labels under the bars. On a phone, more would touch."""


def line(run: Run, x: Sequence[float], y: Sequence[float]) -> Series:
    look = LOOKS[run.method]
    return Series(look.label, x, y, look.tone, symbol=look.symbol)


def guide(name: str, x: Sequence[float], y: Sequence[float]) -> Series:
    """A dashed line to compare with."""
    return Series(name, x, y, "blocked", "dashed", named="at the end")


def bar(run: Run, share: float, words: str, interval: tuple[float, float] | None = None) -> Bar:
    look = LOOKS[run.method]
    return Bar(look.label, share, look.tone, words, look.symbol, interval)


def bar_plot(label: str, bars: Sequence[Bar], top: float, exact: float | None = None) -> BarPlot:
    axis, write = Axis(0, top), numerals.ticks(top / 3)
    ticks = [(value, write(value)) for value in axis.round_numbers(least_steps=2)]
    crowded = sum(len(words) for _, words in ticks) > _MOST_CHARACTERS
    scale = Scale(axis, dict(ticks[::2] if crowded else ticks))
    return BarPlot(label, bars, scale, _bars_height(len(bars)), exact)


def height_below_bars(rows: int) -> int:
    return 321 - _bars_height(rows)


def _bars_height(rows: int) -> int:
    return 21 + min(25 * rows, 152)


def error_plot(
    question: Estimand,
    runs: Sequence[Run],
    along: Callable[[Estimate], float],
    x_title: str,
    height: int,
) -> LinePlot:
    """Each sampler's error, and the 1/√N line that the best should follow."""
    series = [
        line(run, [*map(along, run.history)], [*map(question.error, run.history)]) for run in runs
    ]
    if answers := [run.answer for run in runs if run.answer is not None]:
        pace = min(along(answer) / answer.effective_size for answer in answers)
        reach = [x for each in series for x in each.x]
        ends = [min(reach), max(reach)]
        errors = [expected_error(question.error_of_one_sample, x / pace) for x in ends]
        series.append(guide("1/√N", ends, errors))
    title = "standard error" if question.exact is None else "RMS error"
    least = min((y for each in series for y in each.y if y), default=1)
    return log_log(series, x_title, title, numerals.ticks(least), height)


def log_log(
    series: Sequence[Series], x_title: str, y_title: str, write_y: Writer, height: int
) -> LinePlot:
    xs, ys = [x for each in series for x in each.x], [y for each in series for y in each.y]
    x = Scale.logarithmic(xs, x_title, numerals.thousands, _MOST_TICKS_ACROSS)
    y = Scale.logarithmic(ys, y_title, write_y, _MOST_TICKS_UP)
    return LinePlot(f"{y_title} against {x_title}, on log scales", series, x, y, height)
