"""The canvas as a TikZ picture, from the shapes of web/export/shapes.js."""

import re
from collections.abc import Callable
from typing import Annotated, Literal

import msgspec

from board.view import text
from board.view.document import document

Paint = tuple[Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{6}$")], float]

_FOR_LATEX = dict.fromkeys(range(0x2066, 0x206A), "") | {ord("…"): "..."}
"""LaTeX would print the invisible marks of direction, and set an ellipsis too wide."""
_POINTS_A_PIXEL = 0.6
_LARGEST_POINTS = 14_000
"""TeX cannot measure much more than this."""


class Shape(msgspec.Struct):
    kind: Literal["rect", "ellipse", "path", "text"]
    x: float
    y: float
    geometry: dict[str, str]
    text: str
    fill: Paint | None
    stroke: Paint | None
    width: float
    dashed: bool
    bold: bool
    struck: bool

    def number(self, attribute: str) -> float:
        return float(self.geometry.get(attribute, 0))


class Figure(msgspec.Struct):
    width: float
    height: float
    shapes: list[Shape]


def tikz(figure: Figure) -> str:
    scale = min(_POINTS_A_PIXEL, _LARGEST_POINTS / max(figure.width, figure.height, 1))
    paints = (paint for shape in figure.shapes for paint in (shape.fill, shape.stroke) if paint)
    colours = sorted({colour for colour, _ in paints})
    lines = [
        r"\noindent\begin{tikzpicture}[x=1pt,y=-1pt,line join=round]",
        *(rf"\definecolor{{c{colour}}}{{HTML}}{{{colour.upper()}}}" for colour in colours),
        *(_command(shape, scale) for shape in figure.shapes),
        r"\end{tikzpicture}",
    ]
    paper = f"{figure.width * scale + 2:.0f}pt,{figure.height * scale + 2:.0f}pt"
    page = rf"\usepackage[papersize={{{paper}}},margin=0pt]{{geometry}}\pagestyle{{empty}}"
    return document(rf"\usepackage{{tikz}}{page}", "\n".join(filter(None, lines)))


def _command(shape: Shape, scale: float) -> str:
    def at(x: float, y: float) -> str:
        return f"({(shape.x + x) * scale:.1f},{(shape.y + y) * scale:.1f})"

    x, y = shape.number("x"), shape.number("y")
    if shape.kind == "text":
        return _node(shape, scale, at(x, y + 0.33 * shape.number("font-size")))
    options = []
    if shape.fill:
        options += [f"fill=c{shape.fill[0]}", f"fill opacity={shape.fill[1]}"]
    if shape.stroke:
        options += [f"draw=c{shape.stroke[0]}", f"draw opacity={shape.stroke[1]}"]
        options += [f"line width={shape.width * scale:.2f}pt", *["dashed"] * shape.dashed]
    rx, ry = shape.number("rx") * scale, shape.number("ry") * scale
    if shape.kind == "ellipse":
        outline = f"{at(0, 0)} ellipse ({rx:.1f}pt and {ry:.1f}pt)"
    elif shape.kind == "path":
        outline = _path(shape.geometry.get("d", ""), at)
    else:
        width, height = shape.number("width"), shape.number("height")
        options.append(f"rounded corners={min(rx, width * scale / 2):.1f}pt")
        outline = f"{at(x, y)} rectangle {at(x + width, y + height)}" if width and height else ""
    needed = (option for option in options if not option.endswith(("opacity=1.0", "=0.0pt")))
    return outline and rf"\path[{','.join(needed)}] {outline};"


def _node(shape: Shape, scale: float, baseline: str) -> str:
    if not shape.text or not shape.fill:
        return ""
    side = {"middle": "", "end": " east"}.get(shape.geometry.get("text-anchor", ""), " west")
    # LaTeX's sans serif runs wider than the canvas's.
    size = shape.number("font-size") * scale * 0.9
    font = r"\sffamily" + r"\bfseries" * shape.bold
    options = f"anchor=base{side},inner sep=0,scale={size / 10:.3f},font={font}"
    options += f",text=c{shape.fill[0]},text opacity={shape.fill[1]}"
    strike = r" \draw (t.west) -- (t.east);" * shape.struck
    words = text.latex(shape.text.translate(_FOR_LATEX))
    return rf"\node[{options}] (t) at {baseline} {{{words}}};{strike}"


def _path(d: str, at: Callable[[float, float], str]) -> str:
    """SVG's absolute M, L, Q and Z. TikZ has only cubic curves, so quadratics are raised."""
    parts, here = [], 0j
    for command, numbers in re.findall(r"([MLQZ])([^MLQZ]*)", d):
        values = [float(number) for number in numbers.split()]
        points = [complex(x, y) for x, y in zip(values[::2], values[1::2], strict=False)]
        if command == "Q":
            points = [(here + 2 * points[0]) / 3, (points[1] + 2 * points[0]) / 3, points[1]]
        template = {"M": "{}", "L": "-- {}", "Q": ".. controls {} and {} .. {}", "Z": "-- cycle"}
        parts.append(template[command].format(*(at(point.real, point.imag) for point in points)))
        here = points[-1] if points else here
    return " ".join(parts)
