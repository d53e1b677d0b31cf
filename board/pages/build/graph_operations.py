"""Operations of the Graph tool."""

from collections.abc import Iterator

from board import layout
from board.workspace import Workspace, operation
from engine import EngineError, Graph, Network, Scene, editing
from engine.editing.renaming import Renaming
from engine.model.graph_text import format_graph
from engine.names import listing

from .settings import GraphText, fingerprint


@operation("retitle")
def retitle(workspace: Workspace, title: str) -> None:
    workspace.commit(workspace.scene.replace(title=title.strip()))


@operation("redraw")
def redraw(workspace: Workspace, text: str) -> None:
    """Text that is refused stays in the box until the graph changes some other way."""
    before = workspace.scene
    old, typed = before.network, GraphText.of(before)
    try:
        graph = Graph.parse(text)
        written = Graph.parse(typed.taken).nodes if typed.taken else ()
        renaming = editing.find_renaming(old.graph, graph, written)
        scene = editing.redraw(before, graph, renaming.names)
    except EngineError:
        refused = typed.replace(graph=fingerprint(old.graph), refused=text)
        workspace.amend(before.with_settings(refused))
        raise
    # Undo leads back to the text that the old graph was read from.
    workspace.amend(before.with_settings(typed.replace(refused="") if typed.taken else GraphText()))
    if scene.network != old:
        workspace.commit(layout.with_room(layout.placed(scene)), renaming.names)
    taken = GraphText(graph=fingerprint(scene.network.graph), taken=text)
    workspace.amend(workspace.scene.with_settings(taken))
    workspace.framing += len(scene.positions) < len(scene.network)
    if words := " ".join(_reading(old, renaming)):
        workspace.tell(words)


def shown_text(scene: Scene) -> str:
    """The text as it was typed, for as long as it belongs to the graph."""
    typed, graph = GraphText.of(scene), scene.network.graph
    return typed.refused or typed.taken or format_graph(graph.nodes, graph.edges)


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
