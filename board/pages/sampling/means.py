"""Compare, for a continuous target: each sampler's moments and histogram beside the exact ones."""

import math
from collections.abc import Sequence

import numpy as np

from board.shared.densities import span, traced
from board.view import Blocks, markup, numerals
from board.view.axes import Axis, Scale
from board.view.plots import LinePlot, Series
from engine.factors.factor import Array
from engine.inference.gaussian import mixture_of

from .controls import LOOKS
from .question import Mean, sampled
from .runs import Run
from .verdict import caption

_BINS = 40


def blocks(question: Mean, runs: Sequence[Run]) -> Blocks:
    name, beliefs = question.node.name, question.situation.posteriors
    exact = mixture_of(beliefs, name) if beliefs else None
    found = [(run, sampled(run.answer, name)) for run in runs if run.answer is not None]
    rows = [["<b>Exact</b>", numerals.spread(exact.mean, exact.sd), ""]] if exact else []
    for run, own in found:
        error = numerals.measure(own.error, own.error / 10) if math.isfinite(own.error) else "?"
        look = LOOKS[run.method]
        rows.append([markup.name(look.label, look.tone), numerals.spread(own.mean, own.sd), error])
    yield markup.table(["", "Mean ± sd", "Standard error"], rows)
    spans = [(own.mean - 4 * own.sd, own.mean + 4 * own.sd) for _, own in found]
    if not (spans := [span(exact)] if exact else spans) or (exact and not exact.sd):
        return
    axis = Axis.covering(spans)
    edges = np.linspace(*axis, _BINS + 1)
    series = [_steps(run, edges, own.histogram(edges)) for run, own in found]
    if exact:
        xs, density = traced(exact)
        outline = [*xs[:1], *xs, *xs[-1:]], [0, *density, 0] if len(xs) else []
        series.insert(0, Series("Exact", *outline, "blocked", "shade"))
    top = max([y for each in series for y in each.y], default=0) or 1
    x, y = Scale.linear(axis, question.node.title), Scale(Axis(0, 1.05 * top))
    yield LinePlot("Each sampler’s histogram", series, x, y, 200)
    grey = ", and grey is the exact density" * bool(exact)
    yield caption(question, runs, f"Steps are histograms of the first samples{grey}.")


def _steps(run: Run, edges: Array, heights: Array) -> Series:
    look = LOOKS[run.method]
    return Series(look.label, edges.repeat(2)[1:-1].tolist(), heights.repeat(2).tolist(), look.tone)
