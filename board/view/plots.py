"""Lines and bars that are drawn at once, as HTML. Plotly takes two frames for each `Chart`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from .axes import Scale
from .drawing import Tone
from .markup import attributes, escape
from .strokes import Look, joined, legend, path, picture, points

Symbol = Literal["", "circle", "square", "diamond", "star", "up", "down", "cross"]


class Series(NamedTuple):
    name: str
    x: Sequence[float]
    y: Sequence[float]
    tone: Tone
    look: Look = "solid"
    symbol: Symbol = ""
    """It marks each point, and tells its values when it is pointed at."""
    named: Literal["", "at the end", "in the legend"] = ""


@dataclass(frozen=True)
class LinePlot:
    label: str
    """For those who cannot see it."""
    series: Sequence[Series]
    x: Scale
    y: Scale
    height: int
    """In pixels. It shrinks when the panel has less room."""

    def html(self) -> str:
        rules = "".join(f"M0 {100 - 100 * share:.1f}H1000" for share, _ in self.y.labels())
        paths, marks = [f'<path class="bb-rules" d="{rules}"></path>'], []
        for series in self.series:
            across, up = self.x.shares(series.x), self.y.shares(series.y)
            paths.append(joined(points(across, up), series.tone, series.look))
            if series.symbol or series.named == "at the end":
                (seen,) = np.nonzero((abs(across - 0.5) <= 0.5) & (abs(up - 0.5) <= 0.5))
                places = {i: f"left:{across[i]:.1%};bottom:{up[i]:.1%}" for i in seen.tolist()}
                marks += self._marks(series, places)
        keyed = [(s.name, s.tone, s.look) for s in self.series if s.named == "in the legend"]
        parts = (
            legend(dict.fromkeys(keyed)) if keyed else "",
            f'<div class="bb-side">{_title(self.y)}{_ticks(self.y, "--bb-up")}</div>',
            f'<div class="bb-area">{picture(paths, self.label)}{"".join(marks)}</div>',
            f'<div class="bb-foot">{_ticks(self.x, "left")}{_title(self.x)}</div>',
        )
        own = attributes(
            style=f"--bb-height:{self.height}px",
            data_ends=any(series.named == "at the end" for series in self.series),
        )
        return f'<div class="bb-chart bb-lines" {own}>{"".join(parts)}</div>'

    def _marks(self, series: Series, places: dict[int, str]) -> list[str]:
        """The symbols of the points that are in view, or the name beside the last of them."""
        if not series.symbol:
            ends = [*places.values()][-1:]
            return [f'<span style="{place}">{escape(series.name)}</span>' for place in ends]

        def tip(i: int) -> str:
            return f"{series.name}: {self.y.reading(series.y[i])} at {self.x.reading(series.x[i])}"

        symbol, tone = series.symbol, series.tone
        return [_symbol(symbol, tone, style=place, title=tip(i)) for i, place in places.items()]


class Bar(NamedTuple):
    label: str
    share: float
    tone: Tone
    words: str
    symbol: Symbol = ""
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class BarPlot:
    """A labelled bar a row, with words at its right."""

    label: str
    bars: Sequence[Bar]
    x: Scale
    height: int
    guide: float | None = None

    def html(self) -> str:
        rules = "".join(f"M{1000 * share:.1f} 0V100" for share, _ in self.x.labels())
        paths = [f'<path class="bb-rules" d="{rules}"></path>']
        if self.guide is not None:
            at = 1000 * self.x.axis.share(self.guide)
            paths.append(path(f"M{at:.1f} 0V100", "blocked", "dashed"))
        names = (
            f"<span>{escape(bar.label)}{_symbol(bar.symbol, bar.tone)}</span>" for bar in self.bars
        )
        words = (f"<span>{escape(bar.words)}</span>" for bar in self.bars)
        lengths = picture(paths, self.label) + "".join(map(self._length, self.bars))
        return (
            f'<div class="bb-chart bb-bars" style="--bb-height:{self.height}px">'
            f'<div class="bb-side">{"".join(names)}</div>'
            f'<div class="bb-area">{lengths}</div><div class="bb-figures">{"".join(words)}</div>'
            f'<div class="bb-foot">{_ticks(self.x, "left")}</div></div>'
        )

    def _length(self, bar: Bar) -> str:
        share = self.x.axis.share
        drawn = f'<i style="width:{share(bar.share):.2%}"></i>'
        if bar.interval:
            low, high = map(share, bar.interval)
            drawn += f'<u style="left:{low:.2%};width:{high - low:.2%}"></u>'
        return f'<div data-tone="{bar.tone}">{drawn}</div>'


def _symbol(symbol: Symbol, tone: Tone, **more: str) -> str:
    return f"<i {attributes(data_symbol=symbol, data_tone=tone, **more)}></i>"


def _title(scale: Scale) -> str:
    return f"<p>{escape(scale.title)}</p>" if scale.title else ""


def _ticks(scale: Scale, side: str) -> str:
    ticks = (
        f'<span style="{side}:{at:.2%}">{escape(words)}</span>' for at, words in scale.labels()
    )
    return f'<div class="bb-labels">{"".join(ticks)}</div>'
