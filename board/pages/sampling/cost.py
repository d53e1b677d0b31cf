"""The Cost tool: how many samples each method keeps, and its error against time."""

from collections.abc import Sequence

from board.shared import conditions
from board.view import Blocks, View, markup, numerals
from board.view.numerals import chance
from board.view.plots import Bar
from board.workspace import Workspace

from . import panel, plots
from .question import Estimand
from .runs import Run
from .verdict import caption


def view(workspace: Workspace) -> View:
    return panel.around(workspace, _charts)


def _charts(question: Estimand, runs: Sequence[Run]) -> Blocks:
    yield markup.callout(markup.escape(share_kept(question)))
    yield plots.bar_plot("The share of samples kept", bars(runs), 1)
    height = plots.height_below_bars(len(runs))
    yield plots.error_plot(question, runs, lambda e: 1e3 * e.seconds, "milliseconds", height)
    yield caption(
        question,
        runs,
        "Error against time, preparation included: the best method is the lowest line, "
        "which need not be the one that keeps most.",
    )


def bars(runs: Sequence[Run]) -> list[Bar]:
    rows = []
    for run in runs:
        share = run.answer.kept / run.drawn if run.answer is not None else 0
        words = chance(share) if run.drawn else "…"
        rows.append(plots.bar(run, share, words))
    return rows


def share_kept(question: Estimand) -> str:
    situation = question.situation
    if not situation.evidence:
        return "The share of samples kept. With no evidence, none is dropped."
    hard = all(isinstance(finding, str) for finding in situation.evidence.values())
    if situation.posteriors is None or not hard:
        return "The share of samples kept. Prior and rejection sampling drop those that disagree."
    limit = numerals.from_log(situation.posteriors.log_evidence)
    return (
        "The share of samples kept. For prior and rejection it tends to "
        f"{conditions.of_the_evidence(situation)} = {limit}."
    )
