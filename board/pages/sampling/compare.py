"""The Compare tool: each sampler's estimate beside the exact answer, and how its error falls."""

from collections.abc import Sequence

from board.view import Blocks, View
from board.view.numerals import chance
from board.view.plots import Bar, BarPlot
from board.workspace import Workspace

from . import means, panel, plots
from .controls import CHAINS
from .question import Estimand, Mean
from .runs import Run
from .verdict import caption, verdict


def view(workspace: Workspace) -> View:
    return panel.around(workspace, _charts)


def _charts(question: Estimand, runs: Sequence[Run]) -> Blocks:
    yield question.heading()
    yield verdict(question, runs)
    if isinstance(question, Mean):
        yield from means.blocks(question, runs)
        return
    yield _estimates(question, runs)
    height = plots.height_below_bars(len(runs) + 1)
    yield plots.error_plot(question, runs, lambda estimate: estimate.samples, "samples", height)
    yield caption(question, runs, _below(question, runs), always="Whiskers are 95% intervals. ")


def _below(question: Estimand, runs: Sequence[Run]) -> str:
    error = "the error over all variables" if question.exact is not None else "the standard error"
    if any(run.answer is not None and run.answer.stuck for run in runs):
        return f"Below them is {error}, which stuck chains do not shrink by running on."
    return f"Below them is {error}: a hundred times the samples gives a tenth of it."


def bars(question: Estimand, runs: Sequence[Run]) -> list[Bar]:
    """The exact answer, if there is one, and each sampler's estimate."""
    rows = [_bar(question, run) for run in runs]
    if (exact := question.exact) is not None:
        rows.insert(0, Bar("Exact", exact, "blocked", chance(exact)))
    return rows


def _estimates(question: Estimand, runs: Sequence[Run]) -> BarPlot:
    rows = bars(question, runs)
    # A stuck chain's whisker, from 0 to 1, runs off the chart rather than flatten the other bars.
    highs = [bar.interval[1] for bar in rows if bar.interval and bar.interval != (0, 1)]
    top = max([0, *highs, *(bar.share for bar in rows)])
    return plots.bar_plot("Each sampler’s estimate", rows, 1.05 * top or 1, question.exact)


def _bar(question: Estimand, run: Run) -> Bar:
    if run.answer is None:
        waiting = "burn-in" if run.method in CHAINS else "…"
        return plots.bar(run, 0, "none" if run.done else waiting)
    share, low, high = question.estimated(run.answer)
    return plots.bar(run, share, chance(share), (low, high))
