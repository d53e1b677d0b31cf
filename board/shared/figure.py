"""A Drawing of ovals as inline SVG for paper. figure.css gives it its colours.

The canvas's own export needs the graph on screen, and a sheet has up to a hundred that are not.
"""

import cmath
import math
from collections.abc import Iterator, Mapping
from pathlib import Path

from board.layout.arcs import Oval, arc
from board.layout.sizes import oval_size, text_width
from board.view import Drawing, EdgeMark, NodeMark
from board.view.markup import escape
from engine.model.graph import Edge

_SCALE = 0.48
"""CSS pixels on paper for a pixel of the canvas."""
_WIDER = 1.2
"""The reader's fonts may run wider than the canvas's."""
_LETTER = 9.5
"""The width of a letter in a badge or a note."""


def style() -> str:
    return Path(__file__).with_suffix(".css").read_text("utf-8")


def ovals_of(drawing: Drawing) -> dict[str, Oval]:
    ovals = {}
    for name in drawing.graph:
        width, height = oval_size(drawing.network, name)
        radii = complex(max(height, width * _WIDER - 12), height) / 2
        ovals[name] = Oval(complex(*drawing.positions[name]), radii)
    return ovals


def arcs_of(
    drawing: Drawing, ovals: Mapping[str, Oval]
) -> Iterator[tuple[Edge, EdgeMark, list[complex]]]:
    """An edge that an intervention cuts is left out, as in the textbooks."""
    marks = dict.fromkeys(drawing.graph.edges, EdgeMark()) | dict(drawing.edges)
    return ((edge, mark, arc(edge, ovals)) for edge, mark in marks.items() if not mark.cut)


def svg(drawing: Drawing) -> str:
    graph, ovals, parts = drawing.graph, ovals_of(drawing), []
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

    for edge, line, points in arcs_of(drawing, ovals):
        extent += points
        parts.append(_toned(line.tone, line.dashed, _edge(edge, line, points)))
    for name, (at, radii) in ovals.items():
        mark = drawing.nodes.get(name, NodeMark())
        # The note takes the side where it hides no arrowhead, if there is one.
        below = {ovals[parent].centre.imag > at.imag for parent in graph.parents_of[name]}
        side = -1j if below == {True} else 1j
        ellipse = f'<ellipse rx="{radii.real:.0f}" ry="{radii.imag}"/>'
        inner = labelled(ellipse, drawing.network[name].title, at, radii)
        inner += pill("badge", mark.badge, at - radii.real - len(mark.badge) * _LETTER / 2)
        inner += pill("note", mark.note, at + side * (radii.imag + 10))
        parts.append(_toned(mark.tone, name in graph.hidden, inner))
    xs, ys = [point.real for point in extent], [point.imag for point in extent]
    across, down = max(xs) - min(xs) + 12, max(ys) - min(ys) + 12
    box = f"{min(xs) - 6:.0f} {min(ys) - 6:.0f} {across:.0f} {down:.0f}"
    label = f'role="img" aria-label="{escape(str(graph))}"'
    return f'<svg viewBox="{box}" width="{across * _SCALE:.0f}" {label}>{"".join(parts)}</svg>'


def _edge(edge: Edge, mark: EdgeMark, points: list[complex]) -> str:
    shaft = [point for point in points if abs(point - points[-1]) > 10] or points
    inner = f'<polyline class="line" points="{_points(*shaft[:-1:6], shaft[-1])}"/>'
    if mark.heads != "none":
        inner += f'<polygon points="0,0 16,7 16,-7" {_along(points[::-1])}/>'
    if mark.stop:
        inward = points[::-1] if mark.stop == edge[1] else points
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
