"""The Build page's Data tool: tables from a sheet of cases, and samples as such a sheet."""

from collections.abc import Mapping
from itertools import islice, product
from typing import Any

import streamlit as st

from board.shared import encodings
from board.view import markup, numerals, op, text
from board.workspace import Workspace, widgets
from engine import EngineError, Network
from engine.formats import code_page
from engine.learning import Cases, Fit
from engine.learning.fitting import Prior

from ..settings import BuildSettings
from . import matching, samples
from .upload import Data

_PRIORS: dict[Prior, str] = {"none": "None", "laplace": "Laplace", "bdeu": "BDeu"}
_STRENGTHS = {"laplace": "Added to each count", "bdeu": "Equivalent sample size"}
_MOST_ROWS, _MOST_STATES = 64, 24


def show(workspace: Workspace) -> None:
    data: Data | None = workspace.scratch.get("data")
    if not workspace.scene.network:
        st.html(markup.paragraph("Draw or open a graph first. Its tables can then come from data."))
    elif data is None:
        _show_upload(workspace)
        samples.show(workspace)
    else:
        _show_fit(workspace, data)


def _show_upload(workspace: Workspace) -> None:
    def uploaded() -> None:
        if upload := st.session_state["cases_file"]:
            content = upload.getvalue()
            workspace.scratch["data"] = Data(upload.name, content, code_page(content))

    layout = (
        "A CSV, Excel, ARFF or Netica file with one row a case, under a header of variables' names."
    )
    st.html(markup.heading("Tables from data") + markup.aside(layout))
    st.file_uploader("Cases", key="cases_file", on_change=uploaded, label_visibility="collapsed")


def _show_fit(workspace: Workspace, data: Data) -> None:
    net = workspace.scene.network
    try:
        cases, fitted = data.cases(net), data.fit(net)
    except EngineError as error:
        st.html(matching.problem(net, data, error))
        _show_encoding(data)
        return
    in_use = fitted.network == net
    use = markup.button(
        "These tables are in use" if in_use else "Use these tables",
        None if in_use else op("use_fitted_tables"),
    )
    noun = "case" if cases.weights is None else "weighted row"
    summary = (
        f"{markup.name(data.name)} has {text.plural(cases.count, noun)}, which give "
        f"{text.plural(len(fitted.counts), 'table')}."
    )
    offers = markup.row(
        use, *matching.again(data), markup.button("Close the data", op("close_data"))
    )
    st.html(markup.callout(summary + offers) + _remarks(net, data, cases, fitted))
    _show_encoding(data)
    _show_prior(workspace, data)
    chosen = [name for name in BuildSettings.of(workspace.scene).selected if name in fitted.counts]
    if name := next(iter(chosen or fitted.counts), None):
        st.html(_counts(fitted, name))


def _show_encoding(data: Data) -> None:
    def change(encoding: str) -> None:
        data.encoding = encoding

    if data.code_page:
        encodings.picker("Text encoding", "cases_encoding", data.encoding or data.code_page, change)


def _show_prior(workspace: Workspace, data: Data) -> None:
    def bound(name: str) -> Mapping[str, Any]:
        value = getattr(data, name)
        return widgets.bound(workspace, f"data_{name}", value, lambda new: setattr(data, name, new))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.segmented_control(
            "Prior", list(_PRIORS), format_func=_PRIORS.__getitem__, required=True, **bound("prior")
        )
        if label := _STRENGTHS.get(data.prior):
            st.number_input(label, 0.0, 1e9, step=0.5, format="%g", width=165, **bound("strength"))


def _remarks(net: Network, data: Data, cases: Cases, fitted: Fit) -> str:
    remarks = matching.readings(net, data)
    if cases.incomplete:
        remarks.append(
            f"Cases with an empty cell ({cases.incomplete:,}) still count for each table whose "
            "variables they cover."
        )
    if fitted.kept:
        names = text.listing(net[name].title for name in fitted.kept)
        remarks.append(f"Tables that no case covers stay as they are: {names}.")
    if empty := fitted.empty_rows:
        remarks.append(f"Rows that no case falls in ({empty:,}) come out uniform.")
    remarks += cases.notes
    return markup.aside(markup.escape(" ".join(remarks))) if remarks else ""


def _counts(fitted: Fit, name: str) -> str:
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
                f"<b>{count:,.10g}</b>&nbsp;→&nbsp;{markup.escape(share)}"
                for count, share in zip(
                    own[:_MOST_STATES], numerals.percents(list(row)), strict=False
                )
            ),
        ]
        for label, own, row in rows
    ]
    header = [*(net[parent].title for parent in node.parents), *node.states[:_MOST_STATES]]
    cut = counts.size > _MOST_ROWS * size or size > _MOST_STATES
    about = (
        f"Counts for {markup.name(node.title)}, from {text.plural(round(counts.sum()), 'case')}"
        f"{'; the start of the table is shown' if cut else ''}. Click a node for its own."
    )
    return markup.paragraph(about) + markup.table(header, cells, labels=len(node.parents))
