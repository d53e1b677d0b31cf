"""The Weights tool: how unevenly weight is spread, and what that leaves of the samples."""

from collections.abc import Sequence

from board.view import Blocks, View, markup, numerals, text
from board.view.charts import COLOURS, Chart
from board.view.numerals import chance
from board.workspace import Workspace
from engine.inference.sampling import Estimate
from engine.inference.sampling.measures import WeightHistogram, weight_histogram

from . import panel, plots
from .controls import LOOKS, WEIGHTED
from .question import Estimand
from .runs import Run
from .verdict import caption, verdict

_MOST_FIGURES = 3


def view(workspace: Workspace) -> View:
    return panel.around(workspace, _charts, one_of=WEIGHTED)


def _charts(question: Estimand, runs: Sequence[Run]) -> Blocks:
    (run,) = runs
    if run.answer is None:
        yield verdict(question, runs)
        return
    yield markup.callout(summary(run.answer))
    yield _histogram(weight_histogram(run.answer), LOOKS[run.method].colour)
    yield markup.aside(_source(run.answer))
    counts = [estimate.samples for estimate in run.history]
    sizes = [estimate.effective_size for estimate in run.history]
    ends = [counts[0], counts[-1]]
    series = [plots.guide("N", ends, ends), plots.line(run, counts, sizes)]
    yield plots.log_log(series, "samples", "effective", numerals.thousands, 165)
    yield caption(question, runs, "(Σw)² / Σw² says how many equal samples they are worth.")


def summary(estimate: Estimate) -> str:
    worth = markup.name(numerals.count(round(estimate.effective_size)), "target")
    return f"{text.plural(estimate.samples, 'sample')}, effective size {worth}"


def _source(estimate: Estimate) -> str:
    seen = len(estimate.log_weights)
    bars = "The bars above weight 0" if estimate.kept < estimate.samples else "The bars"
    source = f"{bars} rest on {text.plural(seen, 'sample')}. " * (seen < estimate.kept)
    return f"{source}Even weights make the bars match."


def _histogram(bars: WeightHistogram, colour: str) -> Chart:
    series = {
        "share of samples": (bars.samples, COLOURS["blocked"]),
        "share of weight": (bars.weight, colour),
    }
    traces = []
    for name, (shares, fill) in series.items():
        figures = [text.plotly(chance(share)) for share in shares.values()]
        trace: dict[str, object] = {
            "type": "bar",
            "name": name,
            "x": [*shares],
            "y": [*shares.values()],
        }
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
    labels = [*map(numerals.from_log, bars.ticks.values())]
    x_axis = {"title": {"text": title}, "tickvals": [*bars.ticks], "ticktext": labels}
    top = max([*bars.samples.values(), *bars.weight.values()])
    # A figure has to fit between its bar and the legend, also in a chart that is squeezed.
    top *= 1.5 if len(bars.samples) <= _MOST_FIGURES else 1.2
    y_axis: dict[str, object] = {"tickformat": numerals.tick_format(), "range": [0, top]}
    if top > 1:
        y_axis["tickvals"] = [0, 0.5, 1]
    margin = {"l": 66, "r": 20, "t": 26, "b": 46}
    return Chart(traces, {"xaxis": x_axis, "yaxis": y_axis, "margin": margin}, 195)
