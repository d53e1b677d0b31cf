"""A constraint in numbers: its formula across what drops out, beside the plain conditional."""

import math
from contextlib import suppress
from itertools import islice, product
from typing import Any

import numpy as np

from board.view import Blocks, Chart, Tone, Unfinished, charts, markup, numerals, op, text
from board.workspace import set_op
from engine.causal import Constraint
from engine.causal.constraints import Gap, movement, moves
from engine.model.evidence import describe

from .shown import Shown, lost
from .study import Study, new_tables_button

_MAX_POINTS = 12
_MAX_LABELS = 6
_SAMPLES = (100, 1_000, 10_000, 100_000)


def blocks(study: Study, now: Shown) -> Blocks:
    constraint = now.constraint
    if missing := lost(study, now):
        words = f"This formula needs {study.names(missing)}, which can no longer be observed."
        yield markup.callout(words, "error")
        return
    others = [name for name in constraint.plain.given if name not in constraint.free_of]
    fixed = [constraint.variable, *others]
    points = [study.values(fixed) | point for point in _points(study, constraint)]
    values, plain = (study.evaluated(f, points) for f in (constraint.formula, constraint.plain))
    words, tone = _verdict(study, now, values)
    if tone == "active" and np.isfinite(plain).all() and not moves(plain):
        words += " With these tables the plain conditional is flat too; try new ones."
    yield markup.callout(words, tone) + markup.paragraph(_caption(study, constraint, fixed))
    estimates = []
    with suppress(Unfinished):  # The exact lines and the buttons need not wait for samples.
        if samples := study.settings.samples:
            estimates = study.evaluated(constraint.formula, points, samples)
    yield _chart(study, constraint, values, plain, estimates, tone)
    yield _controls(study, now, fixed)


def _caption(study: Study, constraint: Constraint, fixed: list[str]) -> str:
    words = f"Chance of {study.event(fixed[:1])}"
    if fixed[1:]:
        words += f", at {study.event(fixed[1:5])}" + ", …" * (len(fixed) > 5)
    if math.prod(study.network.shape(constraint.free_of)) > _MAX_POINTS:
        words += f" (the first {_MAX_POINTS} points)"
    return markup.escape(words)


def _points(study: Study, constraint: Constraint) -> list[dict[str, str]]:
    states = product(*(study.network[name].states for name in constraint.free_of))
    return [dict(zip(constraint.free_of, s, strict=True)) for s in islice(states, _MAX_POINTS)]


def _findings(study: Study, point: dict[str, str]) -> list[str]:
    return [describe(study.network[name], state) for name, state in point.items()]


def gap(study: Study, constraint: Constraint) -> Gap:
    return study.situation.worked_out(
        (constraint.formula, constraint.free_of),
        "Testing the constraint",
        lambda: constraint.gap_work(study.network),
    )


def _verdict(study: Study, now: Shown, values: list[float]) -> tuple[str, Tone]:
    dropping, largest = study.names(now.constraint.free_of, "x"), gap(study, now.constraint)
    points = zip(_points(study, now.constraint), values, strict=True)
    gaps = [", ".join(_findings(study, point)) for point, value in points if math.isnan(value)]
    where = markup.escape("; ".join(gaps[:2]) + "; …" * (len(gaps) > 2))
    undefined = f"at {where}: there the formula conditions on an event of probability zero."
    if largest.broken:
        size = f"by {numerals.significant(movement(values), 3)}"
        if largest.exceeds(values):
            start = f"{size} here and" if moves(values) else "not here but"
            size = f"{start} by up to {numerals.significant(largest.size, 3)} at other states"
        words = (
            f"<b class='bb-name'>Broken.</b> The formula moves with {dropping}, {size}, "
            "so these numbers cannot come from the earlier graph."
        )
        if not moves(values):
            there = set_op(study.settings, values={**study.settings.values, **largest.at})
            words += markup.row(markup.button("Show where", there))
        return words, "error"
    if gaps and len(values) - len(gaps) < 2:
        return f"<b class='bb-name'>Undefined</b> {undefined}", "blocked"
    words = f"<b class='bb-name'>Flat.</b> The formula does not depend on {dropping}"
    if now.position is None:
        words += ", though the edited graph does not list it. New tables will tell if that is luck."
    else:
        words += ", whatever the tables hold."
    return words + (f" It is undefined {undefined}" if gaps else ""), "active"


def _chart(
    study: Study,
    constraint: Constraint,
    values: list[float],
    plain: list[float],
    estimates: list[float],
    tone: Tone,
) -> Chart:
    ticks = [
        "<br>".join(map(text.plotly, _findings(study, point)))
        for point in _points(study, constraint)
    ]
    above = [not other > value for value, other in zip(values, plain, strict=True)]
    traces = [
        _line("Plain conditional", plain, "blocked", [not side for side in above], dash="dash"),
        _line("Formula", values, tone, above, width=4),
    ]
    if estimates:
        if len(values) > 2:
            traces = [trace | {"mode": "lines+markers"} for trace in traces]
        traces.append(_estimates(estimates))
    drawn = [y for trace in traces for y in trace["y"] if y is not None] or [0, 1]
    room = max(0.06, 0.3 * (max(drawn) - min(drawn)))
    across = {
        "tickvals": list(range(len(ticks))),
        "ticktext": ticks,
        "range": [-0.4, len(ticks) - 0.6],
        "zeroline": False,
    }
    up = {"range": [min(drawn) - room, max(drawn) + room]}
    return Chart(traces, {"xaxis": across, "yaxis": up}, height=235)


def _line(
    name: str, values: list[float], tone: Tone, above: list[bool], **line: object
) -> dict[str, Any]:
    colour = charts.COLOURS[tone]
    return {
        "name": name,
        "y": [None if math.isnan(value) else value for value in values],
        "mode": "lines+markers" + "+text" * (len(values) <= _MAX_LABELS),
        "text": [text.plotly(numerals.decimal(value)) for value in values],
        "textposition": ["top center" if side else "bottom center" for side in above],
        "textfont": {"color": colour, "size": 16},
        "line": {"color": colour, **line},
        "marker": {"size": 9},
        "hovertemplate": "%{text}",
    }


def _estimates(values: list[float]) -> dict[str, Any]:
    """Each stands a little to the side, clear of the exact value's label."""
    name = "Estimate (undefined where no sample fell)" if np.isnan(values).any() else "Estimate"
    return _line(name, values, "observed", []) | {
        "x": [i + 0.2 for i in range(len(values))],
        "mode": "markers",
        "marker": {"size": 12, "symbol": "diamond", "color": charts.COLOURS["observed"]},
    }


def _controls(study: Study, now: Shown, fixed: list[str]) -> str:
    settings = study.settings
    sizes = (
        markup.button(
            numerals.count(n),
            set_op(settings, samples=n, seed=settings.seed + 1),
            pressed=n == settings.samples,
            tip="Draw a new set of samples",
            repeats=True,
        )
        for n in _SAMPLES
    )
    none = markup.button("None", set_op(settings, samples=0), pressed=not settings.samples)
    pinned = settings.pinned is not None
    keep = markup.button(
        "Keep",
        set_op(settings, pinned=None, constraint=now.position or 0) if pinned else op("pin"),
        pressed=pinned,
        tip="Keep this constraint on screen, whatever edits follow on other pages",
    )
    tables = markup.row(*study.value_buttons(fixed), new_tables_button(), keep)
    return tables + markup.row(markup.aside("Samples"), none, *sizes)
