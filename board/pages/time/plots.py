"""Line charts whose columns are steps, and line up with those of the timeline."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from board.view import Tone, markup, strokes
from board.view.strokes import Look, joined, path, picture, points
from engine.factors.factor import Array

_MOST_POINTS = 300
_MOST_DOTS = 25


class Line(NamedTuple):
    label: str
    values: Array
    """From 0 at the bottom to 1 at the top, from the first column on. It may stop short."""
    tone: Tone
    look: Look = "solid"


def shade(low: Array, high: Array, columns: int, tone: Tone) -> str:
    """The area between two lines."""
    places = (np.arange(len(low)) + 0.5) / columns
    if len(known := np.flatnonzero(~np.isnan(low))) == 1:  # One step needs a width of its own.
        places = places[known] + np.array([-0.2, 0.2]) / columns
        low, high = low[known].repeat(2), high[known].repeat(2)
    return joined(points(np.r_[places, places[::-1]], np.r_[low, high[::-1]]), tone, "shade")


def drawn(line: Line, columns: int) -> str:
    """Each value stands in the middle of its column. Crowded ones are drawn as their range."""
    values, places = line.values, np.arange(len(line.values))
    if not len(values):
        return ""
    if line.look == "rule":
        return path(f"M0 {100 - 100 * values[0]:.1f}H1000", line.tone, line.look)
    if len(values) > _MOST_POINTS:
        starts = np.linspace(0, len(values), _MOST_POINTS // 2, endpoint=False).astype(int)
        ranges = [extreme.reduceat(values, starts) for extreme in (np.minimum, np.maximum)]
        values, places = np.stack(ranges, axis=1).ravel(), starts.repeat(2)
    placed = points((places + 0.5) / columns, values)
    through = "" if line.look == "dots" else joined(placed, line.tone, line.look)
    few = columns <= _MOST_DOTS or len(placed) == 1
    if line.look == "dots" or (few and line.look != "broad"):
        through += path("".join(f"M{point}h0" for point in placed), line.tone, "dots")
    return through


def plot(
    lines: Sequence[Line],
    columns: int,
    ends: tuple[str, str],
    label: str,
    *,
    height: int = 120,
    marked: int | None = None,
    over: str = "",
    under: Sequence[str] = (),
) -> str:
    """`ends` label bottom and top, a column may be `marked`, `over` is HTML, and `under` paths."""
    mark = "" if marked is None else band(marked, marked + 1, columns)
    axis = "".join(f"<span>{markup.escape(end)}</span>" for end in ends[::-1])
    paths = picture([*under, *(drawn(line, columns) for line in lines)], label)
    return (
        f'<div class="bb-lane bb-plot" style="--bb-height:{height}px">'
        f'<div class="bb-axis">{axis}</div><div class="bb-area">{mark}{paths}{over}</div></div>'
    )


def band(start: int, stop: int, columns: int) -> str:
    place = f"left:{100 * start / columns:.2f}%;width:{100 * (stop - start) / columns:.2f}%"
    return f'<i class="bb-band" style="{place}"></i>'


def axis(first: str, middle: str, last: str) -> str:
    """The words under a plot."""
    words = "".join(f"<span>{markup.escape(own)}</span>" for own in (first, middle, last))
    return f'<div class="bb-lane"><span></span><div class="bb-ends">{words}</div></div>'


def legend(lines: Iterable[Line]) -> str:
    return strokes.legend((line.label, line.tone, line.look) for line in lines)


def figure(*inner: str) -> str:
    """Plots, their axes and their legend, close together."""
    return f'<div class="bb-plots">{"".join(inner)}</div>'
