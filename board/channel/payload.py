"""Turn a workspace and its screen into the data that web/board.js shows."""

import hashlib
from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import Any

import msgspec

from board import layout, menus
from board.layout.sizes import card_size, oval_size
from board.pages.lessons.captions import caption
from board.screen import Screen
from board.view import Drawing
from board.workspace import Workspace
from board.workspace.history import Version
from engine import Graph, Network
from engine.caching import Recent
from engine.formats import native
from engine.model.network import per_structure
from engine.model.scene import Point

MAX_PIECE = 16_000_000
"""Characters of one text in one payload. A host may refuse a message of over 200 MB."""


class _Texts:
    """Large texts go by digest, and in full only until the tab says that it has them."""

    def __init__(self, has: frozenset[str]) -> None:
        self._has = has
        self.missing: dict[str, str] = {}

    def send(self, text: str, digest: str | None = None) -> str:
        digest = digest or _digest(text)
        if digest not in self._has:
            self.missing.update(self._next_piece(text, digest))
        return digest

    def _next_piece(self, text: str, digest: str) -> dict[str, str]:
        """The text, or the first piece of a very long one that the tab lacks."""
        starts = range(0, len(text), MAX_PIECE)
        if len(starts) < 2:
            return {digest: text}
        for index, start in enumerate(starts):
            if (key := f"{digest}/{index}/{len(starts)}") not in self._has:
                return {key: text[start : start + MAX_PIECE]}
        return {}


def payload(
    workspace: Workspace, shown: Screen, left: Sequence[Version], has: frozenset[str]
) -> dict[str, Any]:
    """`left` are documents to save beside the open one; `has` are the texts that the tab holds."""
    texts = _Texts(has)
    history, scene, view = workspace.history, workspace.scene, shown.view
    return {
        "changes": history.changes,
        "saves": [_save(version, texts) for version in (*left, history.now)],
        "caption": caption(scene),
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
        "notice": workspace.notice,
        "download": workspace.download and _download(*workspace.download, texts),
        "texts": texts.missing,
    }


def _download(key: str, filename: str, text: str, texts: _Texts) -> tuple[str, str, str]:
    return key, filename, texts.send(text, key)


def _save(version: Version, texts: _Texts) -> dict[str, Any]:
    scene = version.scene
    return {
        "document": version.document,
        "edited": version.edited,
        "title": scene.title,
        "size": len(scene.network),
        "lesson": scene.lesson and scene.lesson.title,
        "parts": {
            name: texts.send(text, None if name == "scene" else _remembered_digest(text))
            for name, text in native.dump_parts(scene).items()
        },
    }


def _pane(drawing: Drawing, texts: _Texts) -> dict[str, Any]:
    network, graph = drawing.network, drawing.graph
    shape = _own_shape(network) if graph is network.graph else _shape(graph, network)
    return msgspec.structs.asdict(drawing) | {
        "graph": texts.send(*shape),
        "positions": texts.send(msgspec.json.encode(drawing.positions, enc_hook=float).decode()),
        "network": None,
        "edges": [(*edge, mark) for edge, mark in drawing.edges.items()],
    }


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
    return text, _digest(text)


@per_structure
def _own_shape(network: Network) -> tuple[str, str]:
    return _shape(network.graph, network)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]


_remembered_digest = lru_cache(maxsize=8)(_digest)
