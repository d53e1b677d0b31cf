"""Operations of the Graph tool."""

from collections.abc import Iterator

from board import layout
from board.workspace import Workspace, operation
from engine import Graph, Network, editing
from engine.editing.renaming import Renaming
from engine.model.graph_text import format_graph
from engine.names import listing


@operation("retitle")
def retitle(workspace: Workspace, title: str) -> None:
    workspace.commit(workspace.scene.replace(title=title.strip()))


@operation("redraw")
def redraw(workspace: Workspace, text: str) -> None:
    """Text that is refused stays in the box until the graph changes some other way."""
    old = workspace.scene.network
    workspace.scratch["graph text"] = old.graph, text
    graph = Graph.parse(text)
    read, written = workspace.scratch.get("graph order", (None, ()))
    renaming = editing.find_renaming(old.graph, graph, written if read == old.graph else ())
    scene = editing.redraw(workspace.scene, graph, renaming.names)
    workspace.commit(layout.with_room(layout.placed(scene)), renaming.names)
    workspace.scratch["graph text"] = scene.network.graph, text
    workspace.scratch["graph order"] = scene.network.graph, graph.nodes
    workspace.framing += len(scene.positions) < len(scene.network)
    if words := " ".join(_reading(old, renaming)):
        workspace.tell(words)


def shown_text(workspace: Workspace) -> str:
    """The text as it was typed, for as long as it belongs to the graph."""
    graph = workspace.scene.network.graph
    typed_for, typed = workspace.scratch.get("graph text", (None, ""))
    return str(typed) if typed_for == graph else format_graph(graph.nodes, graph.edges)


def _reading(old: Network, renaming: Renaming) -> Iterator[str]:
    """How new names were understood, since the text itself cannot say."""
    if renaming.names:
        pairs = (f"{name} to {renaming.names[name]}" for name in old if name in renaming.names)
        yield f"Renamed {listing(pairs)}."
    if doubts := renaming.doubts:
        olds = dict.fromkeys(name for names in doubts.values() for name in names)
        yield (
            f"The text does not show whether {listing(doubts)} took the place of any of "
            f"{listing(olds)}, so no table was carried over. "
            "To keep one, undo, and rename its node in a step of its own."
        )
