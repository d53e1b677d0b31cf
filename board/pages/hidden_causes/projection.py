"""The Projection tool: the graph beside what is left of it without its hidden nodes."""

from itertools import islice

import streamlit as st

from board.view import Drawing, EdgeMark, markup, text

from .study import Study

_MAX_ROWS = 12


def drawings(study: Study) -> list[Drawing]:
    projection, marks = study.projection, study.district_marks
    # A ↔ edge is filed backwards, where no → edge can be.
    both = {
        (b, a): EdgeMark(marks[a].tone, heads="both", dashed=True) for a, b in projection.bidirected
    }
    projected = Drawing(
        graph=projection.dag,
        positions=study.scene.positions,
        network=study.scene.network,
        nodes=marks,
        edges=both,
        title="Latent projection",
    )
    return [study.drawing(nodes=marks), projected]


def panel(study: Study) -> None:
    graph, projection = study.network.graph, study.projection
    if not graph.hidden:
        words = "No node is hidden, so the latent projection is the graph itself."
        st.html(markup.callout(words) + study.advice())
        return
    new = [edge for edge in projection.directed if not graph.has_edge(*edge)]
    count = len(new) + len(projection.bidirected)
    hidden = study.names(name for name in graph.nodes if name in graph.hidden)
    parts = [
        markup.callout(
            f"Leaving out {hidden} adds {text.plural(count, 'edge')}. The projection has the "
            "same districts and constraints, and identifies the same effects."
        )
    ]
    if count:
        edges = [(*edge, "→") for edge in new] + [(*edge, "↔") for edge in projection.bidirected]
        rows = (_row(study, *edge) for edge in islice(edges, _MAX_ROWS))
        parts.append(markup.table(["Edge", "Stands for"], rows, labels=2))
    if count > _MAX_ROWS:
        parts.append(markup.aside(f"and {count - _MAX_ROWS:,} more"))
    st.html("".join(parts))


def _row(study: Study, a: str, b: str, arrow: str) -> list[str]:
    graph, reached = study.network.graph, study.projection.children
    if arrow == "↔":
        words, candidates = "the common cause", [u for u in graph.hidden if a in reached[u]]
    else:
        words, candidates = "a path through", [u for u in graph.children_of[a] if u in graph.hidden]
    through = sorted(u for u in candidates if b in reached[u])
    return [f"{study.names([a])} {arrow} {study.names([b])}", f"{words} {study.names(through)}"]
