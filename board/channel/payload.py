"""Turn a workspace and its screen into the data that web/board.js shows."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import msgspec

from board import layout, menus
from board.layout.sizes import card_size, oval_size
from board.screen import Screen
from board.view import Drawing
from board.view.text import isolated
from board.workspace import Workspace
from board.workspace.history import Version
from engine import Graph, Network
from engine.caching import Recent
from engine.model.network import per_structure
from engine.model.scene import Point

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
    return {
        "changes": history.changes,
        "saves": [save(version, texts) for version in (*left, history.now)],
        "trail": trail(workspace, texts),
        "caption": shown.caption,
        "panes": [_pane(_focused(drawing, workspace.focus), texts) for drawing in view.drawings],
        "panel": shown.panel,
        "header": menus.header(workspace),
        "menu": menus.menu(workspace),
        "wide": view.wide,
        "tool": f"{shown.page.id}/{shown.tool.id}",
        "working": bool(workspace.jobs.running),
        "stopped": bool(workspace.jobs.unfinished) and not workspace.jobs.running,
        "framing": f"{history.now.document}/{workspace.framing}/{hash(view.framing)}",
        "focus": workspace.focus if workspace.focus in scene.network else None,
        "undo": bool(history.past),
        "redo": bool(history.future),
        "notice": notice and replace(notice, text=_isolated_lines(notice.text)),
        "download": workspace.download and _download(*workspace.download, texts),
        "texts": texts.missing,
    }


def _download(key: str, filename: str, text: str, texts: Texts) -> tuple[str, str, str]:
    return key, filename, texts.send(text, key)


def _pane(drawing: Drawing, texts: Texts) -> dict[str, Any]:
    network, graph = drawing.network, drawing.graph
    shape = _own_shape(network) if graph is network.graph else _shape(graph, network)
    return msgspec.structs.asdict(drawing) | {
        "graph": texts.send(*shape),
        "positions": texts.send(msgspec.json.encode(drawing.positions, enc_hook=float).decode()),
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


def _shape(graph: Graph, network: Network) -> tuple[str, str]:
    nodes = []
    for name in graph.nodes:
        node = network.get(name)
        nodes.append(
            {
                "name": name,
                "title": node.title if node else name,
                "kind": node.kind if node else "chance",
                "states": node.states if node else (),
                "hidden": name in graph.hidden,
                "card": card_size(network, name),
                "oval": oval_size(network, name),
            }
        )
    text = msgspec.json.encode({"nodes": nodes, "edges": graph.edges}).decode()
    return text, digest_of(text)


@per_structure
def _own_shape(network: Network) -> tuple[str, str]:
    return _shape(network.graph, network)
