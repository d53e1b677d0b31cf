"""The Joint tool with continuous variables: contours of two, or one's density for each state."""

import math
from itertools import combinations

import numpy as np

from board.shared.densities import span, traced
from board.view import Blocks, Chart, markup, numerals, text
from board.view.axes import Axis
from board.view.charts import COLOURS, Trace
from board.workspace import Situation
from engine.factors.factor import Array
from engine.independence import d_separated
from engine.inference.gaussian import JointMixture, joint_density_work, mixture_of
from engine.model.evidence import describe
from engine.work import Progress, Work

_MASSES = 0.99, 0.9, 0.5
_GRID = 81
_MOST_CORRELATED = 5
_TURN = np.linspace(0, 2 * math.pi, 73)
_GROUPS = [colour for tone, colour in COLOURS.items() if tone.startswith("group")]
_DASHES = "solid", "dash", "dot", "dashdot"
_NOW = {"color": COLOURS["target"], "width": 2}
_GHOST = {"color": COLOURS["blocked"], "width": 1.5, "dash": "dash"}
_FILL = f"{COLOURS['target']}33"


def panel(situation: Situation, names: tuple[str, ...]) -> Blocks:
    network = situation.network
    numeric = tuple(name for name in names if network[name].continuous)
    discrete = [name for name in names if name not in numeric]
    if len(numeric) == 1 and len(discrete) <= 1:
        yield from _by_state(situation, numeric[0], *discrete)
    elif discrete or len(numeric) > _MOST_CORRELATED:
        yield markup.callout(
            "Joint draws two continuous variables, or one beside a discrete one. Take some out."
        )
    elif len(numeric) == 2:
        yield from _pair(situation, numeric)
    else:
        joint = _joint(situation, numeric)
        rows = [
            [
                text.listing(markup.name(network[numeric[k]].title) for k in pair),
                _written(joint, *pair),
            ]
            for pair in combinations(range(len(numeric)), 2)
        ]
        yield markup.table(["Pair", "Correlation"], rows)
        yield markup.aside("Keep two of them to see their contours.")


def _joint(situation: Situation, names: tuple[str, ...]) -> JointMixture:
    return situation.worked_out(
        ("joint density", names),
        "Working out the joint",
        lambda: joint_density_work(situation.network, names, situation.evidence),
    )


def _written(joint: JointMixture, i: int = 0, j: int = 1) -> str:
    c = joint.covariance
    scale = math.sqrt(c[i, i]) * math.sqrt(c[j, j])
    return numerals.correlation(float(c[i, j] / scale) if scale else None)


def _axis(situation: Situation, name: str) -> Axis:
    """Like the card's, it stays put while the belief moves within it."""
    views = (situation.knowing({}), 4), (situation, 3.2)
    return Axis.covering(
        span(mixture_of(each.posteriors, name), sds) for each, sds in views if each.posteriors
    )


def _titled(situation: Situation, name: str, axis: Axis) -> dict[str, object]:
    title = {"text": text.plotly(situation.network[name].title)}
    return {"title": title, "range": axis, "zeroline": False, "exponentformat": "power"}


def _pair(situation: Situation, names: tuple[str, ...]) -> Blocks:
    now, axes = _joint(situation, names), [_axis(situation, name) for name in names]
    blank = situation.knowing({})
    prior = _joint(blank, names) if situation.evidence and blank.posteriors else None
    yield markup.callout(_sentence(situation, names, now, prior))

    def traces() -> Work[list[Trace]]:
        ghost = (yield from _contours(prior, axes, _MASSES[1:2], _GHOST)) if prior else []
        return ghost + (yield from _contours(now, axes, _MASSES, _NOW))

    x, y = (_titled(situation, name, axis) for name, axis in zip(names, axes, strict=True))
    drawn = situation.worked_out(("contours", names), "Drawing the contours", traces)
    yield Chart(drawn, {"xaxis": x, "yaxis": y, "showlegend": False}, height=300, still=True)
    dashed = " The dashed one held 90% before any finding." * bool(prior)
    yield markup.aside(f"The contours hold 50%, 90% and 99% of the belief.{dashed}")


def _sentence(
    situation: Situation, names: tuple[str, ...], now: JointMixture, prior: JointMixture | None
) -> str:
    x, y = titles = [markup.name(situation.network[name].title, "target") for name in names]
    if (r := now.correlation) is None:
        known = [title for i, title in enumerate(titles) if not now.covariance[i, i]]
        verb = "is" if len(known) == 1 else "are"
        return f"{text.listing(known)} {verb} known exactly, so there is no correlation."
    words = f"{x} and {y} have correlation <b>{_written(now)}</b>."
    if prior and prior.correlation is not None and _written(prior) != _written(now):
        words += f" Before any finding it was {_written(prior)}."
        if d_separated(situation.network, *names):
            other = "less" if r < 0 else "more"
            words += f" The tilt is explaining away: the more of one, the {other} of the other."
    return words


def _contours(
    joint: JointMixture, axes: list[Axis], masses: tuple[float, ...], line: Trace
) -> Work[list[Trace]]:
    """The smallest regions that hold these shares of the belief."""
    if len(joint.weights) == 1:
        return [_ellipse(joint, mass, line) for mass in masses]
    xs, ys = (np.linspace(*axis, _GRID) for axis in axes)
    grid = yield from _on_grid(joint, xs, ys)
    ordered = np.sort(grid, axis=None)[::-1]
    levels = ordered[np.searchsorted(ordered.cumsum(), np.multiply(masses, ordered.sum()))]
    # Contours of the logarithm are smooth on a coarse grid.
    heights = np.log(np.maximum(grid, levels[0] * 1e-4))
    shared = {"type": "contour", "x": xs.tolist(), "y": ys.tolist(), "z": heights.round(2).tolist()}
    shared |= {"line": line, "fillcolor": _FILL if line is _NOW else "#0000", "showscale": False}
    return [
        shared | {"contours": {"type": "constraint", "operation": "<", "value": math.log(level)}}
        for level in levels
    ]


def _ellipse(joint: JointMixture, mass: float, line: Trace) -> Trace:
    radius, r = math.sqrt(-2 * math.log(1 - mass)), joint.correlation or 0
    turns = _TURN, _TURN - math.acos(r)
    sds = np.sqrt(joint.covariance.diagonal())
    x, y = ((joint.mean[i] + radius * sds[i] * np.cos(turns[i])).tolist() for i in (0, 1))
    fill = {"fill": "toself", "fillcolor": _FILL} if line is _NOW else {}
    mode = "lines" if sds.any() else "markers"
    return {"type": "scatter", "mode": mode, "x": x, "y": y, "line": line, **fill}


def _on_grid(joint: JointMixture, xs: Array, ys: Array) -> Work[Array]:
    """The mass of each cell. No component is thinner than half a cell, or it could be missed."""
    steps = np.array([xs[1] - xs[0], ys[1] - ys[0]])
    grid = np.zeros((len(ys), len(xs)))
    for done, weight in enumerate(joint.weights):
        yield Progress(done / len(joint.weights))
        variances, directions = np.linalg.eigh(joint.covariances[done] / np.outer(steps, steps))
        sds, mean = np.sqrt(np.maximum(variances, 0.4)), joint.means[done]
        cells = np.stack(np.meshgrid((xs - mean[0]) / steps[0], (ys - mean[1]) / steps[1]), -1)
        grid += weight / sds.prod() * np.exp(-((cells @ directions / sds) ** 2).sum(-1) / 2)
    return grid


def _by_state(situation: Situation, name: str, switch: str | None = None) -> Blocks:
    """The density of `name` with each state of `switch`, whose areas are their probabilities."""
    network, evidence, now = situation.network, situation.evidence, situation.posteriors
    assert now is not None
    parts = [(network[name].title, 1.0, mixture_of(now, name))]
    if switch:
        chances = zip(network[switch].states, now.vector(switch).tolist(), strict=True)
        likeliest = {s for s, _ in sorted(now[switch].items(), key=lambda e: -e[1])[: len(_GROUPS)]}
        parts = [
            (
                describe(network[switch], state),
                p,
                mixture_of(situation.beliefs(network, {**evidence, switch: state}), name),
            )
            for state, p in chances
            if p and state in likeliest
        ]
    traces: list[Trace] = []
    for i, (label, p, belief) in enumerate(parts):
        xs, density = traced(belief)
        line = {"color": _GROUPS[i], "width": 2.5, "dash": _DASHES[i % len(_DASHES)]}
        own = {"x": xs.tolist(), "y": (p * density).tolist(), "name": text.plotly(label)}
        traces.append(own | {"mode": "lines", "line": line, "fill": "tozeroy"})
    rows = [
        [*map(markup.escape, (label, numerals.probability(p), numerals.spread(b.mean, b.sd)))]
        for label, p, b in parts
    ]
    yield markup.table(["", "P", network[name].title], rows) if switch else ""
    if any(trace["x"] for trace in traces):
        x = _titled(situation, name, _axis(situation, name))
        y = {"title": {"text": "density"}, "rangemode": "tozero", "exponentformat": "power"}
        yield Chart(traces, {"xaxis": x, "yaxis": y}, height=250, still=True)
        exact = any((belief.sds == 0).any() for _, _, belief in parts)
        words = "The area under each curve is the probability of its state." * bool(switch)
        words += " Values that are known exactly have no density, and are not drawn." * exact
        yield markup.aside(words or "Click another name to see the two together.")
