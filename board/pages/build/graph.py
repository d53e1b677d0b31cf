"""The Graph tool: the graph as text, and the factorisation that it stands for."""

from collections.abc import Iterable

from board.view import View, inputs, markup, op, text
from board.view.notation import LATEX
from board.workspace import Workspace
from engine import Network

from .drawing import drawing, parameters
from .graph_operations import shown_text
from .settings import GraphText

_MAX_FACTORS = 24
_REFUSED = "This text was refused, so the graph is still the one that is drawn."


def view(workspace: Workspace) -> View:
    scene = workspace.scene
    redraw = op("redraw", text=inputs.typed("graph"))
    return View(
        drawing(workspace.situation),
        inputs.text_field(
            "title", "Title", scene.title, op("retitle", title=inputs.typed("title"))
        ),
        inputs.text_field(
            "graph", "Graph", shown_text(scene), redraw, placeholder="A -> C <- B", lines=7
        ),
        markup.note(_REFUSED) if GraphText.of(scene).refused else "",
        factorisation(scene.network) if scene.network else "",
        parameters(scene.network),
    )


def factorisation(network: Network) -> str:
    """The joint as a product, with a formula for each factor so that lines can break."""
    chance = [n for n in network.graph.topological_order if network[n].random]

    def names(members: Iterable[str]) -> list[str]:
        return [text.math_name(network[name].title) for name in members]

    short = network.plain and len(", ".join(names(chance))) < 48
    joint = markup.math(f"{LATEX.probability(names(chance)) if short else 'P'} =")
    factors = [
        markup.math(f"{{{LATEX.probability(names([name]), names(network[name].parents))}}}")
        for name in chance[:_MAX_FACTORS]
    ]
    more = f" and {len(chance) - len(factors):,} more factors" if len(chance) > len(factors) else ""
    return markup.paragraph(f"{joint} {' '.join(factors) or '1'}{more}")
