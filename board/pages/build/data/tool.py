"""The panel of the Data tool: the upload, and the tables that its cases give."""

from itertools import islice, product

from board.shared import encodings
from board.view import Blocks, Scrolling, Unfinished, View, inputs, markup, numerals, op, text
from board.workspace import Workspace
from engine import EngineError, Network
from engine.learning import Cases, Fit
from engine.learning.fitting import Prior

from ..drawing import drawing, parameters
from ..settings import BuildSettings
from . import matching, samples
from .upload import Data

_PRIORS: dict[Prior, str] = {"none": "None", "laplace": "Laplace", "bdeu": "BDeu"}
_STRENGTHS = {"laplace": "Added to each count", "bdeu": "Equivalent sample size"}
_LAYOUT = (
    "A CSV, Excel, ARFF or Netica file with one row a case, under a header of variables' names."
)
_MOST_ROWS, _MOST_STATES = 64, 24


def view(workspace: Workspace) -> View:
    return View(
        drawing(workspace.situation), _panel(workspace), parameters(workspace.scene.network)
    )


def _panel(workspace: Workspace) -> Blocks:
    data: Data | None = workspace.scratch.get("data")
    if not workspace.scene.network:
        yield markup.paragraph("Draw or open a graph first. Its tables can then come from data.")
    elif data is None:
        yield markup.heading("Tables from data") + inputs.upload("cases", _LAYOUT, op("open_data"))
        yield from samples.form(workspace)
    else:
        yield from _fit(workspace, data)


def _fit(workspace: Workspace, data: Data) -> Blocks:
    net, encoding = workspace.scene.network, ""
    try:
        if current := data.code_page():
            encoding = markup.row(
                encodings.picker("encoding", "Text encoding", current, op("reopen_data"))
            )
        cases, fitted = data.cases(net), data.fit(net)
    except EngineError as error:
        yield from matching.problem(net, data, error)
        yield encoding
        return
    except Unfinished:
        yield markup.callout(markup.name(data.name) + markup.row(*matching.ways_back(data)))
        raise
    in_use = fitted.network == net
    use = markup.button(
        "These tables are in use" if in_use else "Use these tables",
        None if in_use else op("use_fitted_tables"),
    )
    rows = "" if cases.weights is None else f" in {text.plural(cases.count, 'weighted row')}"
    summary = (
        f"{markup.name(data.name)} has {_cases(cases.total)}{rows}, which "
        f"{'gives' if cases.total == 1 else 'give'} {text.plural(len(fitted.counts), 'table')}."
    )
    yield markup.callout(summary + markup.row(use, *matching.ways_back(data)))
    yield _remarks(net, data, cases, fitted) + encoding + _prior(data)
    chosen = [name for name in BuildSettings.of(workspace.scene).selected if name in fitted.counts]
    if name := next(iter(chosen or fitted.counts), None):
        yield from _counts(fitted, name)


def _weight(count: float) -> str:
    """A number of cases, which weights can make a fraction."""
    return numerals.count(int(count)) if count == int(count) else numerals.significant(count, 10)


def _cases(count: float) -> str:
    return "1 case" if count == 1 else f"{_weight(count)} cases"


def _prior(data: Data) -> str:
    controls = [
        markup.button(label, op("choose_prior", prior=prior), pressed=prior == data.prior)
        for prior, label in _PRIORS.items()
    ]
    if label := _STRENGTHS.get(data.prior):
        choose = op("weigh_prior", strength=inputs.typed("strength"))
        controls.append(
            inputs.number_field("strength", label, data.strength, choose, most=10**9, whole=False)
        )
    return markup.row(markup.aside("Prior"), *controls)


def _remarks(net: Network, data: Data, cases: Cases, fitted: Fit) -> str:
    remarks = matching.readings(net, data)
    if cases.incomplete:
        noun = "Cases" if cases.weights is None else "Rows"
        remarks.append(
            f"{noun} with an empty cell ({cases.incomplete:,}) still count for each table whose "
            "variables they cover."
        )
    if fitted.kept:
        names = text.listing(net[name].title for name in fitted.kept)
        remarks.append(f"Tables that no case covers stay as they are: {names}.")
    if empty := fitted.empty_rows:
        remarks.append(f"Rows that no case falls in ({empty:,}) come out uniform.")
    remarks += cases.notes
    return markup.aside(markup.escape(" ".join(remarks))) if remarks else ""


def _counts(fitted: Fit, name: str) -> Blocks:
    """One table's counts, each beside the probability that it gives."""
    net, counts = fitted.network, fitted.counts[name]
    node = net[name]
    size = len(node.states)
    labels = islice(product(*(net[parent].states for parent in node.parents)), _MOST_ROWS)
    rows = zip(labels, counts.reshape(-1, size), node.table.reshape(-1, size), strict=False)
    cells = [
        [
            *map(markup.escape, label),
            *(
                f"<b>{_weight(count)}</b>&nbsp;→&nbsp;{markup.escape(share)}"
                for count, share in zip(
                    own[:_MOST_STATES], numerals.probabilities(list(row)), strict=False
                )
            ),
        ]
        for label, own, row in rows
    ]
    header = [*(net[parent].title for parent in node.parents), *node.states[:_MOST_STATES]]
    cut = counts.size > _MOST_ROWS * size or size > _MOST_STATES
    about = (
        f"Counts for {markup.name(node.title)}, from {_cases(counts.sum())}"
        f"{'; the start of the table is shown' if cut else ''}. Click a node for its own."
    )
    yield markup.paragraph(about)
    yield Scrolling(markup.table(header, cells, labels=len(node.parents)))
