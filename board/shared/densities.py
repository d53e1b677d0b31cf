"""The curves on the cards of continuous nodes: their axes, outlines and figures."""

import math

import numpy as np

from board.view import Curve, Outline, Unfinished, numerals
from board.view.axes import Axis, round_step
from board.workspace import Situation
from board.workspace.display import NumberSettings
from engine import Scene
from engine.factors.factor import Array
from engine.inference.gaussian import Mixture, mixture_of
from engine.work import ITEMS, Work, collected

_NEGLIGIBLE = 1e-4
"""A component with less than this share of the heaviest one's weight claims no room."""
_TAILS = 4
_MOST_POINTS = 321
_BELL = np.exp(-(np.linspace(-_TAILS, _TAILS, 33) ** 2) / 2)
_BELL_HEIGHTS = _BELL.round(3).tolist()
_TALLEST = 8
"""A needle is cut off at so many times the density under which a fifth of the belief lies."""


def span(belief: Mixture, sds: float = _TAILS) -> tuple[float, float]:
    """Where it lies, up to so many standard deviations from each component."""
    if len(belief.weights) == 1:
        return belief.mean - sds * belief.sd, belief.mean + sds * belief.sd
    kept = belief.weights >= _NEGLIGIBLE * belief.weights.max()
    means, reach = belief.means[kept], sds * belief.sds[kept]
    return float((means - reach).min()), float((means + reach).max())


def traced(belief: Mixture) -> tuple[Array, Array]:
    """Even points along the density, which leaves out the point masses.

    A component that would fall between two points is widened to their distance, and keeps its area.
    """
    spread = (belief.sds > 0) & (belief.weights >= _NEGLIGIBLE**2 * belief.weights.max())
    weights, means, sds = belief.weights[spread], belief.means[spread], belief.sds[spread]
    if not spread.any():
        return np.empty(0), np.empty(0)
    kept = weights >= _NEGLIGIBLE * weights.max()
    low, high = (means - _TAILS * sds)[kept].min(), (means + _TAILS * sds)[kept].max()
    finest = max((high - low) / _MOST_POINTS, 4 * np.spacing(max(abs(low), abs(high))))
    sds = np.maximum(sds, finest)
    low, high = (means - _TAILS * sds)[kept].min(), (means + _TAILS * sds)[kept].max()
    step = max(sds[kept].min() / 4, finest)
    xs = np.linspace(low, high, 2 * round((high - low) / step / 2) + 1)
    bells = np.exp(-(((xs[:, None] - means) / sds) ** 2) / 2)
    return xs, bells @ (weights / sds) / math.sqrt(2 * math.pi)


def _outline(belief: Mixture, axis: Axis) -> tuple[Outline, float]:
    """The outline at full height, and the density that this height stands for."""
    if len(belief.weights) == 1 and (sd := belief.sd):
        ends = (axis.share(belief.mean + side * _TAILS * sd) for side in (-1, 1))
        return Outline((next(ends), next(ends)), _BELL_HEIGHTS), 1 / (sd * math.sqrt(2 * math.pi))
    masses: dict[float, float] = {}
    exact = belief.sds == 0
    for at, mass in zip(belief.means[exact].tolist(), belief.weights[exact].tolist(), strict=True):
        masses[axis.share(at)] = masses.get(axis.share(at), 0) + mass
    spikes = [(at, round(mass, 3)) for at, mass in masses.items() if mass >= _NEGLIGIBLE]
    xs, density = traced(belief)
    if not len(xs):
        return Outline(spikes=spikes), 0
    rising = np.sort(density)
    fifth = rising[np.searchsorted(rising.cumsum(), rising.sum() / 5)]
    peak = float(min(rising[-1], _TALLEST * fifth))
    extent = axis.share(float(xs[0])), axis.share(float(xs[-1]))
    return Outline(extent, (density / peak).round(3).tolist(), spikes=spikes), peak


def curve(
    now: Mixture | None, prior: Mixture | None, before: Mixture | None, value: float | None
) -> Curve:
    """The axis is the prior's, and grows only for a belief that leaves it."""
    spans = [span(prior)] if prior else []
    spans += [span(now, 2.5 if prior else _TAILS)] if now else []
    spans += [] if value is None else [(value, value)]
    if not spans:
        return Curve()
    axis = Axis.covering(spans)
    shown, peak = _outline(now, axis) if now else (Outline(), 0)
    ghost, old_peak = _outline(before, axis) if before else (Outline(), 0)
    if peak and old_peak:
        # Both are to one scale, but a narrow ghost is cut off before it flattens the belief.
        top = max(peak, min(old_peak, 2 * peak))
        shown, ghost = shown._replace(scale=peak / top), ghost._replace(scale=old_peak / top)
    figure = numerals.spread(now.mean, now.sd) if now else ""
    if value is not None:
        shown, figure = Outline(spikes=[(axis.share(value), 1)]), numerals.measure(value)
    step = round_step((axis.high - axis.low) / 80)
    return Curve(axis, step, axis.ticks(), figure, shown, ghost, now.mean if now else None, value)


def belief_curves(situation: Situation, compared: Scene | None = None) -> dict[str, Curve]:
    """The curve of every continuous node, with a ghost of it in the `compared` scene."""
    scene, now = situation.scene, situation.posteriors
    if not scene.network.continuous:
        return {}
    prior = Situation(scene.replace(evidence={}, interventions={}), situation.jobs).posteriors
    earlier = Situation(compared, situation.jobs).posteriors if compared and now else None
    known = {**scene.evidence, **scene.interventions}
    names, beliefs = scene.network.continuous, (now, prior, earlier)

    def one(name: str) -> Curve:
        new, first, old = (mixture_of(each, name) if each else None for each in beliefs)
        value = known.get(name)
        return curve(new, first, old, value if isinstance(value, int | float) else None)

    def work() -> Work[tuple[list[Curve], object]]:
        """The beliefs are kept with their curves, so that no others can take their ids."""
        return (yield from collected(map(one, names), len(names))), beliefs

    if len(names) <= ITEMS:
        return {name: one(name) for name in names}
    key = "curves", NumberSettings.of(scene).style, *map(id, beliefs)
    try:
        curves, _ = situation.worked_out(key, "Drawing the curves", work)
    except Unfinished:
        return dict.fromkeys(names, Curve())
    return dict(zip(names, curves, strict=True))
