"""Derived undirected diagrams, such as a moral graph or a clique tree, drawn by streamlit-agraph.

A diagram lives in a frame that cannot see the app's theme, so its colours read on both.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from engine.model.scene import Point

from . import markup
from . import Tone
from .charts import COLOURS

MAX_NODES = 150
"""Past this, a diagram is unreadable and its layout stalls the tab."""

_INK, _GREY, _PAPER = "#182230", "#8591a3", "#ffffff"
_FONT = {"color": _INK, "size": 20, "face": "sans-serif"}


@dataclass(frozen=True)
class Vertex:
    label: str
    """Plain text, which may hold line breaks."""
    tone: Tone | None = None
    faded: bool = False


@dataclass(frozen=True)
class Link:
    ends: tuple[str, str]
    tone: Tone | None = None
    dashed: bool = False
    faded: bool = False
    label: str = ""


def diagram(
    vertices: Mapping[str, Vertex],
    links: Sequence[Link],
    positions: Mapping[str, Point] | None = None,
    height: int = 300,
    boxes: bool = False,
) -> str | None:
    """Show a diagram, laid out by springs unless given `positions`. Returns the vertex clicked.

    The click is returned on every run until the diagram changes.
    """
    if len(vertices) > MAX_NODES:
        words = f"The diagram would have {len(vertices):,} nodes; at most {MAX_NODES} are drawn."
        st.html(markup.aside(words))
        return None
    from streamlit_agraph import Config, Edge, Node, agraph  # Slow to import, and seldom needed.

    nodes = []
    for key, vertex in vertices.items():
        node = Node(key, label=vertex.label, shape="box" if boxes else "ellipse", **_look(vertex))
        # Without these, a double click opens the name as a web address.
        node.title, node.div = "", {"innerHTML": ""}
        if positions:
            node.x, node.y = positions[key]
        nodes.append(node)
    edges = [Edge(*link.ends, **_stroke(link)) for link in links]
    config = Config(height=height, physics=not positions, groups={})
    config.width = "100%"
    config.edges = {"arrows": {"to": False}}
    config.layout = {"randomSeed": 1}
    config.physics["barnesHut"] = {"springLength": 120, "avoidOverlap": 0.4}
    config.interaction = {"zoomView": len(vertices) > 12, "tooltipDelay": 10**9}
    clicked = agraph(nodes, edges, config)
    return clicked if clicked in vertices else None


def as_on_canvas(positions: Mapping[str, Point], labels: Iterable[str]) -> dict[str, Point]:
    """The canvas leaves room for cards, which short labels do not need."""
    across = min(max(0.62, max(map(len, labels), default=0) / 10), 1.3)
    return {name: (across * x, min(across, 0.8) * y) for name, (x, y) in positions.items()}


def _look(vertex: Vertex) -> dict[str, Any]:
    border = COLOURS[vertex.tone] if vertex.tone else _GREY
    colours = {"border": border, "background": _tint(border) if vertex.tone else _PAPER}
    return {
        "color": colours | {"highlight": colours},
        "borderWidth": 3 if vertex.tone else 1.5,
        "shapeProperties": {"borderDashes": [4, 4] if vertex.faded else False},
        "font": _FONT | ({"color": _GREY} if vertex.faded else {}),
    }


def _stroke(link: Link) -> dict[str, Any]:
    colour = COLOURS[link.tone] if link.tone else _GREY
    return {
        "color": {"color": colour, "highlight": colour, "opacity": 0.3 if link.faded else 1},
        "width": 4 if link.tone else 2,
        "dashes": [8, 8] if link.dashed else False,
        # Added links bend, so that those along one row of nodes stay apart.
        "smooth": {"type": "curvedCW", "roundness": 0.2} if link.dashed else False,
        "label": link.label,
        "font": _FONT | {"size": 16, "background": _PAPER, "strokeWidth": 0},
    }


def _tint(colour: str) -> str:
    return "#" + bytes(round(255 - 0.22 * (255 - c)) for c in bytes.fromhex(colour[1:])).hex()
