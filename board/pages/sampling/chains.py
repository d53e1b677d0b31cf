"""The Chains tool: a few Markov chains sweep by sweep, their burn-in, and whether they agree."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from board.view import Blocks, View, markup, numerals, text
from board.view.charts import COLOURS
from board.workspace import Workspace
from engine.factors.factor import Array
from engine.inference.sampling import Estimate
from engine.inference.sampling.measures import running_shares

from . import panel, plots
from .controls import CHAINS
from .question import Estimand
from .runs import Run
from .verdict import caption, no_chain, verdict

_SWEEPS = 100
"""Shown after the burn-in. More would blur."""
_COLOURS = [COLOURS[tone] for tone in ("group0", "group1", "group2", "group3")]


def view(workspace: Workspace) -> View:
    return panel.around(workspace, _charts, one_of=CHAINS)


def _charts(question: Estimand, runs: Sequence[Run]) -> Blocks:
    yield question.heading()
    yield diagnosis(question, runs[0])
    if (estimate := runs[0].answer) is None:
        return
    shown = lanes(question, estimate)
    visits = np.array([*shown.values()])
    sweeps = list(range(1, visits.shape[1] + 1))
    x_axis = {"range": [0.5, len(sweeps) + 0.5]}
    shade = {"type": "rect", "x0": 0, "x1": estimate.burn_in + 0.5, "line": {"width": 0}}
    shade |= {"yref": "paper", "y0": 0, "y1": 1, "fillcolor": COLOURS["blocked"], "opacity": 0.2}

    traces = [_chain(i, sweeps, i + 0.7 + 0.6 * row, "hvh") for i, row in enumerate(visits)]
    ticks = {"tickvals": list(range(1, len(shown) + 1)), "ticktext": list(shown)}
    y_axis = plots.axis("", range=[0.5, len(shown) + 0.5], showgrid=False, **ticks)
    yield plots.line_chart(traces, 135, x_axis, y_axis, shapes=[shade])
    grey = " Grey is the uncounted burn-in." if estimate.burn_in else ""
    yield markup.aside(f"A line is up while in that state.{grey}")

    means = [_chain(i, sweeps, running_shares(row), "linear") for i, row in enumerate(visits)]
    means += plots.exact_level(question, means)
    y_axis = plots.axis("share so far", tickformat=numerals.tick_format())
    yield plots.line_chart(means, 175, plots.axis("sweeps") | x_axis, y_axis, shapes=[shade])
    if estimate.scouts:
        scouts = "Scouts start far away, to test the chains, and are never counted."
        yield caption(question, runs, scouts)
    else:
        yield markup.aside("Independent samples need no burn-in and no R-hat.")


def lanes(question: Estimand, estimate: Estimate) -> dict[str, NDArray[np.bool_]]:
    """For a few chains, by label, whether each sweep is in the state that is followed."""
    visits = (estimate.trace(question.node.name)[: estimate.burn_in + _SWEEPS] == question.index).T
    # The highest and the lowest are among those shown, so that disagreement is plain to see.
    totals = visits.sum(axis=1)
    shown = dict.fromkeys([0, int(totals.argmax()), int(totals.argmin()), *range(len(visits))])
    rows = visits[list(shown)[: len(_COLOURS)]]
    if not estimate.scouts:
        return {f"run {number}": row for number, row in enumerate(rows, 1)}
    return {f"scout {number}" if number else "counted": row for number, row in enumerate(rows)}


def _chain(number: int, sweeps: list[int], y: Array, shape: str) -> plots.Trace:
    line = {"color": _COLOURS[number], "width": 1.5, "shape": shape}
    style = {"mode": "lines", "line": line, "hoverinfo": "skip"}
    return {"type": "scatter", "x": sweeps, "y": y.round(4).tolist()} | style


def diagnosis(question: Estimand, run: Run) -> str:
    network, estimate = question.situation.network, run.answer
    if estimate is None:
        return verdict(question, [run])
    if run.chainless:
        return markup.callout(no_chain([run]))
    if estimate.stuck:
        names = text.listing((markup.name(network[name].title) for name in estimate.stuck), 3)
        r_hat = max(map(estimate.r_hat, estimate.stuck))
        figure = "∞" if math.isinf(r_hat) else numerals.decimal(r_hat, 2)
        return markup.callout(
            f"The chains are stuck, and R-hat is {figure}. Chains and scouts disagree on {names}.",
            "error",
        )
    r_hat = estimate.r_hat(question.node.name)
    return markup.callout(
        f"{text.plural(estimate.chains, 'chain')} and {estimate.scouts} scouts "
        f"{'agree' if r_hat < 1.1 else 'mix slowly'} on "
        f"{markup.name(question.node.title, 'target')}: "
        f"R-hat is {numerals.decimal(round(r_hat, 3), 3)}, and 1 is perfect."
    )
