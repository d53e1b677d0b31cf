"""A Drawing of ovals as inline SVG for paper. worksheet.css gives it its colours."""

from board.layout.sizes import oval_size
from board.view import Drawing, EdgeMark, NodeMark
from board.view.markup import escape
from engine.model.graph import Edge

_SCALE = 0.48
"""CSS pixels on paper for a pixel of the canvas."""
_BENDS = (0, *(side * bend for bend in range(50, 351, 50) for side in (1, -1)))
_WIDER = 1.2
"""The reader's fonts may run wider than the canvas's."""
_STEPS = 80
_CLEARANCE = 9
_LETTER = 9.5
"""The width of a letter in a badge or a note."""


class _Figure:
    """Points are complex numbers."""

    def __init__(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self.at = {name: complex(*drawing.positions[name]) for name in drawing.graph}
        sizes = {name: oval_size(drawing.network, name) for name in self.at}
        self.radii = {
            name: complex(max(h, w * _WIDER - 12), h) / 2 for name, (w, h) in sizes.items()
        }
        self.extent: list[complex] = []

    def covers(self, name: str, point: complex, margin: float) -> bool:
        offset, radii = point - self.at[name], self.radii[name] + complex(margin, margin)
        return abs(complex(offset.real / radii.real, offset.imag / radii.imag)) < 1

    def route(self, edge: Edge) -> list[complex]:
        """The flattest arc that keeps clear of the other nodes, between the two outlines."""
        start, end = (self.at[name] for name in edge)
        sideways = 1j * (end - start) / (abs(end - start) or 1)
        arcs = []
        for bend in _BENDS:
            shares = (step / _STEPS for step in range(_STEPS + 1))
            arc = [start + t * (end - start) + 2 * t * (1 - t) * bend * sideways for t in shares]
            others = (name for name in self.at if name not in edge)
            hits = sum(any(self.covers(name, p, _CLEARANCE) for p in arc[::2]) for name in others)
            arcs.append((hits, arc))
            if not hits:
                break
        arc = min(arcs, key=lambda option: option[0])[1]
        outside = [p for p in arc if not any(self.covers(name, p, 0) for name in edge)]
        return outside if len(outside) > 1 else arc

    def edge(self, edge: Edge, mark: EdgeMark) -> str:
        points = self.route(edge)
        self.extent += points
        tip, ahead = points[-1], _direction(points[-2], points[-1])
        shaft = [point for point in points if abs(point - tip) > 10] or points
        parts = [f'<polyline class="line" points="{_points(*shaft[:-1:6], shaft[-1])}"/>']
        if mark.heads != "none":
            head = _points(tip, tip - ahead * (16 + 7j), tip - ahead * (16 - 7j))
            parts.append(f'<polygon points="{head}"/>')
        if mark.stop:
            inward = points[::-1] if mark.stop == edge[1] else points
            far = (i for i, point in enumerate(inward) if abs(point - inward[0]) > 26)
            i = next(far, len(inward) - 1)
            across = 12j * _direction(inward[i - 1], inward[i])
            bar = _points(inward[i] - across, inward[i] + across)
            parts.append(f'<polyline class="stop" points="{bar}"/>')
        kind = "edge dashed" if mark.dashed else "edge"
        return f'<g class="{kind}" data-tone="{mark.tone or ""}">{"".join(parts)}</g>'

    def node(self, name: str, mark: NodeMark) -> str:
        at, radii = self.at[name], self.radii[name]
        self.extent += [at - radii, at + radii]
        # The note takes the side where it hides no arrowhead, if there is one.
        below = [self.at[parent].imag > at.imag for parent in self.drawing.graph.parents_of[name]]
        side = -1j if below and all(below) else 1j
        parts = [
            f'<ellipse cx="{at.real:.0f}" cy="{at.imag:.0f}" '
            f'rx="{radii.real:.0f}" ry="{radii.imag}"/>',
            _text(at, self.drawing.network[name].title),
            self.pill("badge", mark.badge, at - radii.real - len(mark.badge) * _LETTER / 2),
            self.pill("note", mark.note, at + side * (radii.imag + 10)),
        ]
        kind = "node dashed" if name in self.drawing.graph.hidden else "node"
        return f'<g class="{kind}" data-tone="{mark.tone or ""}">{"".join(parts)}</g>'

    def pill(self, kind: str, words: str, at: complex) -> str:
        if not words:
            return ""
        half = complex(len(words) * _LETTER / 2 + 6, 11)
        self.extent += [corner := at - half, at + half]
        box = f'x="{corner.real:.0f}" y="{corner.imag:.0f}" width="{2 * half.real:.0f}" height="22"'
        return f'<g class="{kind}"><rect {box} rx="11"/>{_text(at, words)}</g>'


def svg(drawing: Drawing) -> str:
    figure = _Figure(drawing)
    marks = dict.fromkeys(drawing.graph.edges, EdgeMark()) | dict(drawing.edges)
    parts = [figure.edge(edge, mark) for edge, mark in marks.items()]
    parts += [figure.node(name, drawing.nodes.get(name, NodeMark())) for name in drawing.graph]
    xs, ys = [p.real for p in figure.extent], [p.imag for p in figure.extent]
    width, height = max(xs) - min(xs) + 12, max(ys) - min(ys) + 12
    box = f"{min(xs) - 6:.0f} {min(ys) - 6:.0f} {width:.0f} {height:.0f}"
    label = f'role="img" aria-label="{escape(str(drawing.graph))}"'
    return f'<svg viewBox="{box}" width="{width * _SCALE:.0f}" {label}>{"".join(parts)}</svg>'


def _direction(start: complex, end: complex) -> complex:
    return (end - start) / (abs(end - start) or 1)


def _points(*points: complex) -> str:
    return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)


def _text(at: complex, words: str) -> str:
    return f'<text x="{at.real:.0f}" y="{at.imag:.0f}" dy="0.35em">{escape(words)}</text>'
