"""A graph as SVG, for paper and for a notebook's cell. figure.css gives it its colours."""

import cmath
import html
import math
from collections.abc import Callable, Container, Iterable, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from ..work import finish
from .arcs import Oval, arc
from .layers import in_layers
from .sizes import Dag, Point, Size, outline_size, text_width

MAX_NODES = 120
"""A cell shows a larger graph as text: its names could not be read."""
_ON_PAPER, _IN_A_CELL = 0.48, 0.7
"""CSS pixels for a pixel of the canvas."""
_WIDER = 1.2
"""The reader's fonts may run wider than the canvas's."""
_LETTER = 9.5
"""The width of a letter in a badge or a note."""

Outline = Literal["oval", "box", "diamond"]


class Shape(NamedTuple):
    oval: Oval
    title: str
    dashed: bool
    outline: Outline = "oval"
    tone: str | None = None
    badge: str = ""
    note: str = ""
    note_above: bool = False


class Line(NamedTuple):
    points: list[complex]
    tone: str | None = None
    dashed: bool = False
    headed: bool = True
    stop: Literal["", "start", "end"] = ""
    """Where a bar shows that a trail stops."""


def style() -> str:
    return Path(__file__).with_suffix(".css").read_text("utf-8")


def oval_at(centre: Point, size: Size) -> Oval:
    width, height = size
    return Oval(complex(*centre), complex(max(height, width * _WIDER - 12), height) / 2)


def picture(
    graph: Dag, looks: Mapping[str, tuple[str, Outline]] | None = None, past: Container[str] = ()
) -> str | None:
    """A whole SVG document, laid out in layers.

    `looks` are the nodes' titles and outlines. Edges from the nodes in `past` are dashed.
    """
    if not 0 < len(graph.nodes) <= MAX_NODES:
        return None
    looks = looks or {name: (name, "oval") for name in graph.nodes}
    sizes = {name: outline_size(title, kind == "diamond") for name, (title, kind) in looks.items()}
    centres = finish(in_layers(graph, sizes))
    ovals = {name: oval_at(at, sizes[name]) for name, at in centres.items()}
    shapes = [
        Shape(ovals[name], title, name in graph.hidden, kind)
        for name, (title, kind) in looks.items()
    ]
    lines = [Line(arc(edge, ovals), dashed=edge[0] in past) for edge in graph.edges]
    return svg(shapes, lines, str(graph), alone=True)


def svg(
    shapes: Iterable[Shape],
    lines: Iterable[Line],
    label: str,
    escape: Callable[[str], str] = html.escape,
    alone: bool = False,
) -> str:
    """Unless it stands `alone`, the page around it has to hold `style()`."""
    parts = [f"<style>{style()}</style>"] * alone
    extent: list[complex] = []

    def labelled(shape: str, words: str, at: complex, half: complex, kind: str = "") -> str:
        extent.extend([at - half, at + half])
        # An oval is only so wide, and on paper a name cannot be pointed at for the rest.
        share = 1 if kind else 2 * half.real / (_WIDER * text_width(words, 20) or 1)
        size = f' font-size="{share:.0%}"' * (share < 1)
        text = f'<text dy="0.35em"{size}>{escape(words)}</text>'
        return f'<g class="{kind}" transform="translate({_points(at)})">{shape}{text}</g>'

    def pill(kind: str, words: str, at: complex) -> str:
        half = len(words) * _LETTER / 2 + 6
        box = f'<rect x="{-half}" y="-11" width="{2 * half}" height="22" rx="11"/>'
        return words and labelled(box, words, at, half + 11j, kind)

    for line in lines:
        extent += line.points
        parts.append(_toned(line.tone, line.dashed, _edge(line)))
    for shape in shapes:
        at, radii = shape.oval
        inner = labelled(_outline(shape.outline, radii), shape.title, at, radii)
        inner += pill("badge", shape.badge, at - radii.real - len(shape.badge) * _LETTER / 2)
        inner += pill(
            "note", shape.note, at + (-1j if shape.note_above else 1j) * (radii.imag + 10)
        )
        parts.append(_toned(shape.tone, shape.dashed, inner))
    xs, ys = [point.real for point in extent], [point.imag for point in extent]
    across, down = max(xs) - min(xs) + 12, max(ys) - min(ys) + 12
    box = f"{min(xs) - 6:.0f} {min(ys) - 6:.0f} {across:.0f} {down:.0f}"
    width = across * (_IN_A_CELL if alone else _ON_PAPER)
    own = f'class="bb-figure" viewBox="{box}" width="{width:.0f}"'
    if alone:
        own += ' xmlns="http://www.w3.org/2000/svg" data-alone=""'
    return f'<svg {own} role="img" aria-label="{escape(label)}">{"".join(parts)}</svg>'


def _outline(kind: Outline, radii: complex) -> str:
    """Edges end on the oval, so the other outlines keep close to it."""
    if kind == "oval":
        return f'<ellipse class="shape" rx="{radii.real:.0f}" ry="{radii.imag}"/>'
    x, y = radii.real, 1j * radii.imag
    box = [0.88 * corner for corner in (x + y, x - y, -x - y, y - x)]
    corners = box if kind == "box" else [x, y, -x, -y]
    return f'<polygon class="shape" points="{_points(*corners)}"/>'


def _edge(line: Line) -> str:
    points = line.points
    shaft = [point for point in points if abs(point - points[-1]) > 10] or points
    inner = f'<polyline class="line" points="{_points(*shaft[:-1:6], shaft[-1])}"/>'
    if line.headed:
        inner += f'<polygon points="0,0 16,7 16,-7" {_along(points[::-1])}/>'
    if line.stop:
        inward = points[::-1] if line.stop == "end" else points
        inner += f'<polyline class="stop" points="26,12 26,-12" {_along(inward)}/>'
    return inner


def _along(points: list[complex]) -> str:
    """Puts a shape's origin at the start of an arc, and its x axis along it."""
    angle = math.degrees(cmath.phase(points[1] - points[0]))
    return f'transform="translate({_points(points[0])}) rotate({angle:.0f})"'


def _toned(tone: str | None, dashed: bool, inner: str) -> str:
    return f'<g class="{"dashed" * dashed}" data-tone="{tone or ""}">{inner}</g>'


def _points(*points: complex) -> str:
    return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)
