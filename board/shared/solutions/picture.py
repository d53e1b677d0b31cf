"""A Drawing of ovals in TikZ, laid out as `figure.svg` lays it out."""

from board.shared import figure
from board.view import Drawing, NodeMark, text

PREAMBLE = (
    r"\usepackage{tikz}\usetikzlibrary{arrows.meta}\newsavebox\fitted"
    "\n"
    r"% \fit{width}{content} shrinks what is too wide."
    "\n"
    r"\newcommand\fit[2]{{\sbox\fitted{#2}"
    r"\ifdim\wd\fitted>#1\resizebox{#1}{!}{\usebox\fitted}\else\usebox\fitted\fi}}"
)
_POINTS_A_PIXEL = 0.45
_ROOM = 420 + 300j
"""In points."""
_COLOURS = {
    **dict.fromkeys(["x", "y", "target"], "blue!70!black"),
    **dict.fromkeys(["active", "marked"], "green!40!black"),
    "observed": "orange!60!black",
    "intervened": "violet",
    "blocked": "gray",
    "error": "red!75!black",
}


def tikz(drawing: Drawing) -> str:
    ovals = figure.ovals_of(drawing)
    corners = [at + side * radii for at, radii in ovals.values() for side in (1, -1)]
    xs, ys = [corner.real for corner in corners], [corner.imag for corner in corners]
    scale = min(_POINTS_A_PIXEL, _ROOM.real / (max(xs) - min(xs)), _ROOM.imag / (max(ys) - min(ys)))

    def at(point: complex) -> str:
        return f"({(point.real - min(xs)) * scale:.1f},{(min(ys) - point.imag) * scale:.1f})"

    def pen(tone: str | None, dashed: bool) -> str:
        weight = "semithick" if tone in (None, "blocked") else "very thick"
        return f"{_COLOURS.get(tone or '', 'black')},{weight}{',dashed' * dashed}"

    lines = []
    for edge, mark, points in figure.arcs_of(drawing, ovals):
        path = " -- ".join(map(at, [*points[: max(1, len(points) - 6) : 6], points[-1]]))
        head = ",-{Stealth[length=7pt]}" * (mark.heads != "none")
        lines.append(rf"\draw[{pen(mark.tone, mark.dashed)}{head}] {path};")
        if mark.stop:
            near = points[len(points) * (3 if mark.stop == edge[1] else 1) // 4]
            lines.append(rf"\node[gray] at {at(near)} {{$\times$}};")
    size = f"scale={2 * scale:.3f}"
    for name, (centre, radii) in ovals.items():
        own = drawing.nodes.get(name, NodeMark())
        outline = f"ellipse ({radii.real * scale:.1f} and {radii.imag * scale:.1f})"
        title = rf"\fit{{{0.9 * radii.real:.0f}pt}}{{{text.latex(drawing.network[name].title)}}}"
        lines.append(
            rf"\draw[{pen(own.tone, name in drawing.graph.hidden)}] {at(centre)} {outline};"
        )
        lines.append(rf"\node[{size},inner sep=0] at {at(centre)} {{{title}}};")
        for words, side, way in (own.badge, "left", -1), (own.note, "right", 1):
            style = rf"{pen(own.tone, False)},{side},{size},inner sep=2pt,font=\small"
            place = at(centre + way * radii.real)
            lines += [rf"\node[{style}] at {place} {{{text.latex(words)}}};"] * bool(words)
    picture = "\n".join([r"\begin{tikzpicture}[x=1pt,y=1pt]", *lines, r"\end{tikzpicture}"])
    return rf"\begin{{center}}\fit{{\linewidth}}{{{picture}}}\end{{center}}"
