"""Derived undirected diagrams, such as a moral graph or a clique tree. The host draws them."""

from collections.abc import Iterable, Mapping, Sequence

import msgspec

from engine import TooLarge
from engine.model.scene import Point

from .drawing import Tone
from .op import Op

MAX_NODES = 150
"""Past this, a diagram is unreadable and its layout stalls the tab."""


class Vertex(msgspec.Struct, frozen=True):
    label: str
    """Plain text, which may hold line breaks."""
    tone: Tone | None = None
    faded: bool = False


class Link(msgspec.Struct, frozen=True):
    ends: tuple[str, str]
    tone: Tone | None = None
    dashed: bool = False
    faded: bool = False
    label: str = ""


class Diagram(msgspec.Struct, frozen=True, tag="diagram"):
    vertices: Mapping[str, Vertex]
    links: Sequence[Link]
    positions: Mapping[str, Point] | None = None
    """Without them, it is laid out by springs."""
    height: int = 300
    """In pixels. It shrinks when the panel has less room."""
    boxes: bool = False
    click: Op | None = None
    """Sent when a vertex is clicked, with its key as `node`."""

    def __post_init__(self) -> None:
        if (count := len(self.vertices)) > MAX_NODES:
            raise TooLarge(
                f"The diagram would have {count:,} nodes; at most {MAX_NODES} are drawn."
            )


def as_on_canvas(positions: Mapping[str, Point], labels: Iterable[str]) -> dict[str, Point]:
    """The canvas leaves room for cards, which short labels do not need."""
    across = min(max(0.62, max(map(len, labels), default=0) / 10), 1.3)
    return {name: (across * x, min(across, 0.8) * y) for name, (x, y) in positions.items()}
