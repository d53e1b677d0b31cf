"""The Projection tool: the graph beside what is left of it without its hidden nodes."""

from itertools import islice

from board.view import Blocks, Drawing, EdgeMark, View, markup, text
from board.workspace import Workspace

from .study import Study

_MAX_ROWS = 12


def view(workspace: Workspace) -> View:
    return Study(workspace.scene, workspace.jobs).view(_drawings, _panel)


def _drawings(study: Study) -> list[Drawing]:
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


def _panel(study: Study) -> Blocks:
    graph, projection = study.network.graph, study.projection
    if not graph.hidden:
        words = "No node is hidden, so the latent projection is the graph itself."
        yield markup.callout(words) + study.advice()
        return
    new = [edge for edge in projection.directed if not graph.has_edge(*edge)]
    count = len(new) + len(projection.bidirected)
    hidden = study.names(name for name in graph.nodes if name in graph.hidden)
    yield markup.callout(
        f"Leaving out {hidden} adds {text.plural(count, 'edge')}. The projection has the "
        "same districts and constraints, and identifies the same effects."
    )
    if count:
        edges = [(*edge, "→") for edge in new] + [(*edge, "↔") for edge in projection.bidirected]
        rows = (_row(study, *edge) for edge in islice(edges, _MAX_ROWS))
        yield markup.table(["Edge", "Stands for"], rows, labels=2)
    if count > _MAX_ROWS:
        yield markup.aside(f"and {count - _MAX_ROWS:,} more")


def _row(study: Study, a: str, b: str, arrow: str) -> list[str]:
    if arrow == "↔":
        words, through = "the common cause", study.projection.common_causes(a, b)
    else:
        words, through = "a path through", study.projection.go_betweens(a, b)
    return [f"{study.names([a])} {arrow} {study.names([b])}", f"{words} {study.names(through)}"]
