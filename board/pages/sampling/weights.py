"""The Weights tool: how unevenly weight is spread, and what that leaves of the samples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import streamlit as st

from board.view import markup, numerals, text
from board.view.charts import COLOURS, chart
from board.view.numerals import chance
from engine.inference.sampling import Estimate

from . import plots
from .question import Estimand
from .runs import Run
from .verdict import verdict

_BINS = 12
_MOST_VALUES = 5
_MOST_FIGURES = 3
_SAME = 1e-9
"""Log weights this close differ only by rounding."""


class Histogram(NamedTuple):
    """The shares of the samples and of their weight, and the weights, by place on the axis."""

    samples: dict[int, float]
    weight: dict[int, float]
    labels: dict[float, str]
    binned: bool


def show(question: Estimand, runs: Sequence[Run]) -> str:
    (run,) = runs
    if run.answer is None:
        st.html(verdict(question, runs))
        return ""
    st.html(markup.callout(summary(run.answer)))
    half = plots.room(question, 360) // 2
    _chart(histogram(run.answer), plots.colour(run), half + 15)
    st.html(markup.aside(_source(run.answer)))
    counts = [estimate.samples for estimate in run.history]
    sizes = [estimate.effective_size for estimate in run.history]
    ends = [counts[0], counts[-1]]
    traces = [plots.line(run, counts, sizes), plots.guide("N", ends, ends)]
    plots.line_chart(
        "size", traces, half - 15, plots.log_axis("samples"), plots.log_axis("effective")
    )
    return markup.aside("(Σw)² / Σw² says how many equal samples they are worth.")


def summary(estimate: Estimate) -> str:
    worth = markup.name(numerals.count(round(estimate.effective_size)), "target")
    return f"{text.plural(estimate.samples, 'sample')}, effective size {worth}"


def _source(estimate: Estimate) -> str:
    seen = len(estimate.log_weights)
    source = f"From the first {seen:,} above 0. " * (seen < estimate.kept)
    return f"{source}Even weights make the bars match."


def histogram(estimate: Estimate) -> Histogram:
    """A bar for each weight if there are few, else bins on a log scale; and one for weight 0.

    The first samples that were kept stand for all that were.
    """
    logs = np.sort(estimate.log_weights)
    is_new = np.diff(logs, prepend=-np.inf) > _SAME
    if binned := int(is_new.sum()) > _MOST_VALUES:
        places = np.minimum((logs - logs[0]) / np.ptp(logs) * _BINS, _BINS - 1).astype(int)
        ticks = {-0.5: logs[0], _BINS - 0.5: logs[-1]}
    else:
        places = is_new.cumsum() - 1
        ticks = dict(enumerate(logs[is_new]))
    weights, kept = np.exp(logs - logs[-1]), estimate.kept / estimate.samples
    samples = dict(enumerate((np.bincount(places) / len(logs) * kept).tolist()))
    weight = dict(enumerate((np.bincount(places, weights) / weights.sum()).tolist()))
    labels = {place: numerals.from_log(log) for place, log in ticks.items()}
    if kept < 1:
        zero = -4 if binned else -1  # No log scale reaches it, so it stands apart.
        samples[zero], weight[zero], labels[zero] = 1 - kept, 0.0, "0"
    return Histogram(samples, weight, labels, binned)


def _chart(bars: Histogram, colour: str, height: int) -> None:
    series = {
        "share of samples": (bars.samples, COLOURS["blocked"]),
        "share of weight": (bars.weight, colour),
    }
    traces = []
    for name, (shares, fill) in series.items():
        figures = [text.plotly(chance(share)) for share in shares.values()]
        trace: plots.Trace = {"type": "bar", "name": name, "x": [*shares], "y": [*shares.values()]}
        trace |= {"marker": {"color": fill}, "hovertext": figures, "hoverinfo": "text+name"}
        if len(shares) <= _MOST_FIGURES:
            trace |= {
                "text": figures,
                "textposition": "outside",
                "constraintext": "none",
                "cliponaxis": False,
            }
        traces.append(trace)
    title = "weight, on a log scale" if bars.binned else "weight"
    x_axis = plots.axis(title, tickvals=[*bars.labels], ticktext=[*bars.labels.values()])
    top = max([*bars.samples.values(), *bars.weight.values()])
    y_axis = {"tickformat": "~%", "range": [0, 1.2 * top]}
    margin = plots.MARGIN | {"t": 26, "r": 20}
    chart("weights", traces, height, xaxis=x_axis, yaxis=y_axis, margin=margin)
