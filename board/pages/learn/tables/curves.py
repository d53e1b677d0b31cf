"""The plots of the Tables and EM tools."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from board.view import Tone, numerals
from board.view.axes import Axis, Scale
from board.view.plots import LinePlot, Series
from board.view.strokes import Look
from engine.factors.factor import Array
from engine.learning.dirichlet import Beta

_EDGE = 0.002
"""A density may be infinite at 0 and 1, so curves stop short of them by this share of the axis."""
_MOST_DOTS = 30
_NEAR_AN_END, _NARROWEST = 0.05, 1e-4


def _line(name: str, x: Sequence[float], y: Sequence[float], tone: Tone, look: Look) -> Series:
    return Series(name, x, y, tone, look, named="in the legend")


def _points(beta: Beta, low: float = 0, high: float = 1) -> Array:
    """Close together where the curve is, however narrow."""
    edge = max(min(_EDGE * (high - low), beta.mean / 10, (1 - beta.mean) / 10), 1e-13)
    near = beta.mean + beta.sd * np.linspace(-5, 5, 61)
    points = np.concatenate([np.linspace(low, high, 81), near]).clip(low, high)
    return np.unique(points.clip(edge, 1 - edge))


def _window(curve: Beta, marks: Iterable[float]) -> tuple[float, float]:
    """From 0 to 1, unless all that there is to see would be one spike at an end."""
    places = [curve.mean - 6 * curve.sd, curve.mean + 6 * curve.sd, *marks]
    if max(places) < _NEAR_AN_END:
        return 0, max(1.2 * max(places), _NARROWEST)
    if min(places) > 1 - _NEAR_AN_END:
        return 1 - max(1.2 * (1 - min(places)), _NARROWEST), 1
    return 0, 1


def belief(
    curve: Beta,
    prior: Beta | None,
    interval: tuple[float, float] | None,
    marks: Mapping[str, float],
) -> LinePlot:
    """A posterior with its interval shaded, or with no `prior` a likelihood, and upright lines."""
    low, high = _window(curve, marks.values())
    x = _points(curve, low, high)
    y = curve.density(x)
    top = 1.1 * float(np.sort(y)[-1 if min(curve) >= 1 else -4])
    name = "Posterior" if prior else "Likelihood"
    series = [_line(name, x.tolist(), y.tolist(), "target", "solid")]
    if interval:
        inside = _points(curve, *interval)
        outline = [inside[0], *inside, inside[-1]], [0, *curve.density(inside), 0]
        series.append(Series("Interval", *outline, "target", "shade"))
    if prior:
        x = _points(prior, low, high)
        series.append(_line("Prior", x.tolist(), prior.density(x).tolist(), "blocked", "dashed"))
    looks: tuple[tuple[Tone, Look], ...] = ("observed", "rule"), ("active", "thin")
    for label, at in marks.items():
        series.append(_line(label, [at, at], [0, top], *looks[label == "Truth"]))
    room = 0.01 * (high - low)
    across = Scale.linear(Axis(low - room, high + room), write=numerals.ticks(high / 3))
    return LinePlot(f"The {name.lower()} of this entry", series, across, Scale(Axis(0, top)), 150)


def climb(curve: Sequence[float], earlier: Sequence[Sequence[float]]) -> LinePlot:
    """The log-likelihood after each iteration, over those of earlier starts."""
    last = max(5, len(curve) - 1)
    levelled = [[*own, *[own[-1]] * (last + 1 - len(own))] for own in earlier if own]
    series = [_line("Earlier starts", range(len(own)), own, "blocked", "rule") for own in levelled]
    now = _line("Log-likelihood", range(len(curve)), curve, "target", "solid")
    series.append(now._replace(symbol="circle") if len(curve) <= _MOST_DOTS else now)
    # In a long run, the first leap would flatten all that follows.
    values = [v for own in (curve, *levelled) for v in own[last > 10 :] if math.isfinite(v)]
    low, high = min(values, default=0), max(values, default=0)
    room = max(0.08 * (high - low), 0.5)
    x = Scale.linear(Axis(-0.03 * last, 1.03 * last), "Iteration")
    y = Scale.linear(Axis(low - room, high + room))
    return LinePlot("The log-likelihood after each iteration", series, x, y, 220)
