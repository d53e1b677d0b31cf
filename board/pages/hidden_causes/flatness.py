"""A constraint in numbers: its formula across what drops out, beside the plain conditional."""

import math
from itertools import islice, product
from typing import Any

import numpy as np
import streamlit as st

from board.view import Tone, charts, markup, op, text
from board.workspace import set_op
from engine import Factor
from engine.causal import Constraint
from engine.causal.evaluation import Evaluator, exact_joint, sampled_joint
from engine.model.evidence import describe

from . import formulas
from .shown import Shown, lost
from .study import Study

_FLAT = 1e-9
_MAX_POINTS = 12
_MAX_LABELS = 6
_SAMPLES = (100, 1_000, 10_000, 100_000)


def show(study: Study, now: Shown) -> None:
    constraint, network = now.constraint, study.network
    if missing := lost(study, now):
        words = f"This formula needs {study.names(missing)}, which can no longer be observed."
        st.html(markup.callout(words, "error"))
        return
    others = [name for name in constraint.plain.given if name not in constraint.free_of]
    fixed = [constraint.variable, *others]
    exact = Evaluator(exact_joint(network))
    values = _across(study, constraint, exact.table(constraint.formula), fixed)
    words, tone = verdict(study, now, values)
    plain = _across(study, constraint, exact.table(constraint.plain), fixed)
    if tone == "active" and np.ptp(plain) <= _FLAT:
        words += " With these tables the plain conditional is flat too; try new ones."
    st.html(markup.callout(words, tone) + markup.paragraph(_caption(study, constraint, fixed)))
    _chart(study, constraint, fixed, values, plain, tone)
    st.html(_controls(study, now, fixed))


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


def _across(study: Study, constraint: Constraint, table: Factor, fixed: list[str]) -> list[float]:
    values = study.values(fixed)
    return [
        float(table.restrict(study.network.positions(values | point, "values")).values)
        for point in _points(study, constraint)
    ]


def broken(spread: Factor) -> bool:
    return bool((spread.values > _FLAT).any())


def verdict(study: Study, now: Shown, values: list[float]) -> tuple[str, Tone]:
    dropping, spread = (
        study.names(now.constraint.free_of, "x"),
        now.constraint.spread(study.network),
    )
    points = zip(_points(study, now.constraint), values, strict=True)
    gaps = [", ".join(_findings(study, point)) for point, value in points if math.isnan(value)]
    where = markup.escape("; ".join(gaps[:2]) + "; …" * (len(gaps) > 2))
    undefined = f"at {where}: there the formula conditions on an event of probability zero."
    if broken(spread):
        defined = [value for value in values if not math.isnan(value)] or [0]
        here, most = max(defined) - min(defined), float(np.nanmax(spread.values))
        size = f"by {here:.3g}"
        if most - here > _FLAT:
            start = f"{size} here and" if here > _FLAT else "not here but"
            size = f"{start} by up to {most:.3g} at other states"
        words = (
            f"<b class='bb-name'>Broken.</b> The formula moves with {dropping}, {size}, "
            "so these numbers cannot come from the earlier graph."
        )
        if here <= _FLAT:
            words += markup.row(markup.button("Show where", _worst(study, spread)))
        return words, "error"
    if gaps and len(values) - len(gaps) < 2:
        return f"<b class='bb-name'>Undefined</b> {undefined}", "blocked"
    words = f"<b class='bb-name'>Flat.</b> The formula does not depend on {dropping}"
    if now.position is None:
        words += ", though the edited graph does not list it. New tables will tell if that is luck."
    else:
        words += ", whatever the tables hold."
    return words + (f" It is undefined {undefined}" if gaps else ""), "active"


def _worst(study: Study, spread: Factor) -> dict[str, Any]:
    cell = np.unravel_index(np.nanargmax(spread.values), spread.values.shape)
    there = {n: study.network[n].states[i] for n, i in zip(spread.scope, cell, strict=True)}
    return set_op(study.settings, values={**study.settings.values, **there})


def _chart(
    study: Study,
    constraint: Constraint,
    fixed: list[str],
    values: list[float],
    plain: list[float],
    tone: Tone,
) -> None:
    network, settings = study.network, study.settings
    ticks = [
        "<br>".join(map(text.plotly, _findings(study, point)))
        for point in _points(study, constraint)
    ]
    above = [not other > value for value, other in zip(values, plain, strict=True)]
    traces = [
        _line("Plain conditional", plain, "blocked", [not side for side in above], dash="dash"),
        _line("Formula", values, tone, above, width=4),
    ]
    if settings.samples:
        relevant = network.restrict(constraint.formula.mentioned)
        table = Evaluator(sampled_joint(relevant, settings.samples, settings.seed)).table
        estimates = _across(study, constraint, table(constraint.formula), fixed)
        if len(values) > 2:
            traces = [trace | {"mode": "lines+markers"} for trace in traces]
        traces.append(_estimates(estimates))
    drawn = [y for trace in traces for y in trace["y"] if y is not None] or [0, 1]
    room = max(0.06, 0.3 * (max(drawn) - min(drawn)))
    charts.chart(
        "constraint",
        traces,
        height=235,
        xaxis={
            "tickvals": list(range(len(ticks))),
            "ticktext": ticks,
            "range": [-0.4, len(ticks) - 0.6],
            "zeroline": False,
        },
        yaxis={"range": [min(drawn) - room, max(drawn) + room]},
    )


def _line(
    name: str, values: list[float], tone: Tone, above: list[bool], **line: object
) -> dict[str, Any]:
    colour = charts.COLOURS[tone]
    return {
        "name": name,
        "y": [None if math.isnan(value) else value for value in values],
        "mode": "lines+markers" + "+text" * (len(values) <= _MAX_LABELS),
        "text": [text.plotly(formulas.number(value)) for value in values],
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
            f"{n:,}",
            set_op(settings, samples=n, seed=settings.seed + 1),
            pressed=n == settings.samples,
            tip="Draw a new set of samples",
        )
        for n in _SAMPLES
    )
    none = markup.button("None", set_op(settings, samples=0), pressed=not settings.samples)
    roll = markup.button("New tables", op("new_tables"), tip="Fill the tables at random")
    pinned = settings.pinned is not None
    keep = markup.button(
        "Keep",
        set_op(settings, pinned=None, constraint=now.position or 0) if pinned else op("pin"),
        pressed=pinned,
        tip="Keep this constraint on screen, whatever edits follow on other pages",
    )
    return markup.row(*study.value_buttons(fixed), roll, keep) + markup.row(
        markup.aside("Samples"), none, *sizes
    )
