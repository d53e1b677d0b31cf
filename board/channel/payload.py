"""Turn a workspace and its screen into the data that web/board.js shows."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import msgspec

from board import layout, menus
from board.layout.names import shortened
from board.layout.sizes import card_size, oval_size
from board.pages import PAGES, holder
from board.screen import Screen
from board.shared import node_tables
from board.shared.equations import with_weights
from board.view import Drawing
from board.view.text import isolated
from board.view.traits import traits
from board.workspace import Workspace, long_edits
from board.workspace.display import CanvasSettings, NumberSettings
from board.workspace.history import Version
from board.workspace.sitting import sitting, to_keep
from engine import Graph, Network, Scene
from engine.caching import Recent
from engine.model.network import per_structure
from engine.model.scene import Point

from .masking import masked
from .packing import bars_of
from .saves import save, trail
from .texts import Texts, digest_of

S = TypeVar("S", bound=msgspec.Struct)


def payload(
    workspace: Workspace, shown: Screen, left: Sequence[Version], has: frozenset[str]
) -> dict[str, Any]:
    """`left` are documents to save beside the open one; `has` are the texts that the tab holds."""
    texts = Texts(has)
    history, scene, view = workspace.history, workspace.scene, shown.view
    notice = workspace.notice
    drawings = view.drawings
    if shown.caption.get("masked"):
        drawings = tuple(masked(drawing, scene) for drawing in drawings)
    return {
        "changes": history.changes,
        "saves": [save(version, texts) for version in (*left, history.now)],
        "trail": trail(workspace, texts),
        "caption": shown.caption,
        "panes": [_pane(drawing, scene, workspace.focus, texts) for drawing in drawings],
        "panel": shown.panel,
        "pages": [] if holder(scene) else [(p.id, p.label, p.group) for p in PAGES.values()],
        "header": menus.header(workspace),
        "menu": menus.menu(workspace),
        "wide": view.wide,
        "tool": f"{shown.page.id}/{shown.tool.id}",
        "working": bool(workspace.jobs.running),
        "stopped": workspace.jobs.stopped_labels,
        "interrupted": long_edits.under_way(workspace),
        "framing": f"{history.now.document}/{workspace.framing}/{hash(view.framing)}",
        "focus": workspace.focus if workspace.focus in scene.network else None,
        "undo": bool(history.past) and not sitting(scene),
        "redo": bool(history.future) and not sitting(scene),
        "keep": to_keep(workspace),
        "notice": notice and replace(notice, text=_isolated_lines(notice.text)),
        "download": workspace.download and _download(*workspace.download, texts),
        "texts": texts.missing,
    }


def _download(key: str, filename: str, text: str, texts: Texts) -> tuple[str, str, str]:
    return key, filename, texts.send(text, key)


def _pane(whole: Drawing, scene: Scene, focus: str | None, texts: Texts) -> dict[str, Any]:
    drawing = _focused(whole, focus)
    network, graph, style = drawing.network, drawing.graph, NumberSettings.of(scene).style
    tables, spread = {}, 1.0
    one_step = scene.timeline and scene.page == "build" and not sitting(scene)
    if one_step or whole.graph is network.graph:
        drawing = with_weights(drawing)
    if CanvasSettings.of(scene).tables and (one_step or whole.graph is scene.network.graph):
        if len(graph) > node_tables.MAX_NODES:
            drawing = msgspec.structs.replace(drawing, hint=node_tables.TOO_MANY)
        else:
            tables = (
                node_tables.of_one_step(scene.dynamic, network, graph.nodes, style)
                if one_step and scene.dynamic
                else node_tables.tables(scene, graph.nodes, style)
            )
            spread = node_tables.spread(graph)
    positions = drawing.positions
    if spread != 1:
        positions = {name: (x * spread, y * spread) for name, (x, y) in positions.items()}
    key = graph.nodes, graph.edges, graph.hidden, style.places
    shape = _latest_shapes(network).remember(key, lambda: _shape(graph, network, style.places))
    return msgspec.structs.asdict(drawing) | {
        **bars_of(drawing),
        "graph": texts.send(*shape),
        "positions": texts.send(msgspec.json.encode(positions, enc_hook=float).decode()),
        "tables": tables,
        "spread": spread,
        "network": None,
        "nodes": {name: _worded(mark, "note", "value") for name, mark in drawing.nodes.items()},
        "edges": [(*edge, _worded(mark, "label")) for edge, mark in drawing.edges.items()],
        "legend": [(tone, isolated(text)) for tone, text in drawing.legend],
        "menu": [_worded(item, "label") for item in drawing.menu],
        "title": isolated(drawing.title),
        "hint": isolated(drawing.hint),
    }


def _worded(mark: S, *fields: str) -> S:
    """With right-to-left names kept in their order."""
    foreign = {key: isolated(text) for key in fields if not (text := getattr(mark, key)).isascii()}
    return msgspec.structs.replace(mark, **foreign) if foreign else mark


def _isolated_lines(text: str) -> str:
    return "\n".join(map(isolated, text.split("\n")))


def _focused(drawing: Drawing, node: str | None) -> Drawing:
    """Only `node`, its parents and its children, laid out on their own."""
    graph = drawing.graph
    if node is None or node not in graph:
        return drawing
    near = graph.subgraph({node, *graph.parents_of[node], *graph.children_of[node]})
    return msgspec.structs.replace(
        drawing,
        graph=near,
        hint="Only one node and its neighbours are shown. Its menu, or Find, leads to another.",
        positions=_laid_out(drawing.network, near),
        bars=drawing.bars and {name: drawing.bars[name] for name in near if name in drawing.bars},
        gestures={g: op for g, op in drawing.gestures.items() if g not in ("move", "add_node")},
    )


def _laid_out(network: Network, near: Graph) -> dict[str, Point]:
    """The layout of a neighbourhood, kept while it is in focus so that no click waits for it."""
    key = near.nodes, near.edges
    return _latest_layout(network).remember(key, lambda: layout.tidy(network, near))


@per_structure
def _latest_layout(network: Network) -> Recent[Hashable, dict[str, Point]]:
    return Recent(1)


def _shape(graph: Graph, network: Network, places: int) -> tuple[str, str]:
    known = _node_shapes(network).remember(
        places, lambda: {name: _node_shape(network, name, places) for name in network}
    )
    shapes = [known.get(name) or _node_shape(network, name, places) for name in graph.nodes]
    shorts = shortened([shape["title"] for shape in shapes], 20)
    nodes = [
        shape | {"short": short, "hidden": shape["name"] in graph.hidden}
        for shape, short in zip(shapes, shorts, strict=True)
    ]
    text = msgspec.json.encode({"nodes": nodes, "edges": graph.edges}).decode()
    return text, digest_of(text)


def _node_shape(network: Network, name: str, places: int) -> dict[str, Any]:
    """What is the same in every graph that has the node."""
    node = network.get(name)
    states = node.states if node else ()
    return {
        "name": name,
        "title": node.title if node else name,
        "kind": node.kind if node else "chance",
        "traits": traits(node),
        "states": states,
        "labels": shortened(states, 17),
        "card": card_size(network, name, places),
        "oval": oval_size(network, name),
    }


@per_structure
def _latest_shapes(network: Network) -> Recent[Hashable, tuple[str, str]]:
    return Recent(4)


@per_structure
def _node_shapes(network: Network) -> Recent[int, dict[str, dict[str, Any]]]:
    return Recent(1)
