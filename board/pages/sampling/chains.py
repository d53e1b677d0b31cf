"""The Chains tool: a few Markov chains sweep by sweep, their burn-in, and whether they agree."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from board.view import Blocks, Tone, View, markup, numerals, text
from board.view.axes import Axis, Scale
from board.view.plots import LinePlot, Series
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
_TONES: tuple[Tone, ...] = "group0", "group1", "group2", "group3"


def view(workspace: Workspace) -> View:
    return panel.around(workspace, _charts, one_of=CHAINS)


def _charts(question: Estimand, runs: Sequence[Run]) -> Blocks:
    yield question.heading()
    yield diagnosis(question, runs[0])
    if (estimate := runs[0].answer) is None:
        return
    shown = lanes(question, estimate)
    visits = np.array([*shown.values()])
    sweeps = np.arange(1.0, visits.shape[1] + 1)
    x = Scale.linear(Axis(0.5, len(sweeps) + 0.5))

    def plot(label: str, series: list[Series], x: Scale, y: Scale, height: int) -> LinePlot:
        (low, high), end = y.axis, estimate.burn_in + 0.5
        corners = [0.5, end, end, 0.5], [low, low, high, high]
        return LinePlot(label, [Series("", *corners, "blocked", "shade"), *series], x, y, height)

    # Each sweep is a level stretch, from half a sweep before it to half a sweep after.
    edges = (sweeps[:, None] + [-0.5, 0.5]).ravel()
    steps = [_chain(i, edges, i + 0.7 + 0.6 * row.repeat(2)) for i, row in enumerate(visits)]
    y = Scale(Axis(0.5, len(shown) + 0.5), dict(enumerate(shown, 1)))
    yield plot("The state of each chain, sweep by sweep", steps, x, y, 135)
    grey = " Grey is the uncounted burn-in." if estimate.burn_in else ""
    yield markup.aside(f"A line is up while in that state.{grey}")

    means = [_chain(i, sweeps, running_shares(row)) for i, row in enumerate(visits)]
    if question.exact is not None:
        means.append(plots.guide("exact", [1, len(sweeps)], [question.exact] * 2))
    low, high = Axis.covering((min(each.y), max(each.y)) for each in means)
    write = numerals.ticks(high / 3)
    y = Scale.linear(Axis(max(low, -0.03), min(high, 1.03)), "share so far", write)
    yield plot("Each chain’s share so far", means, x._replace(title="sweeps"), y, 175)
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
    rows = visits[list(shown)[: len(_TONES)]]
    if not estimate.scouts:
        return {f"run {number}": row for number, row in enumerate(rows, 1)}
    return {f"scout {number}" if number else "counted": row for number, row in enumerate(rows)}


def _chain(number: int, x: Array, y: Array) -> Series:
    return Series("", x.tolist(), y.tolist(), _TONES[number], "thin")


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
