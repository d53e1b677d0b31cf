"""The Cliques tool: the order's clique tree and width, and whether the graph is a polytree."""

import re
import textwrap

from board.view import Blocks, Diagram, View, markup, text
from board.view.diagrams import MAX_NODES, Link, Vertex
from board.workspace import Situation, Workspace
from engine.inference.elimination.orders import is_polytree

from .controls import findings_note, query_row
from .drawing import numbered, query_drawing
from .formulas import FactorWriter
from .placing import levels
from .question import EliminationQuery

_LINE = 18


def view(workspace: Workspace) -> View:
    situation, question = workspace.situation, EliminationQuery.of(workspace)
    return View(
        query_drawing(situation, question, numbered(question.order)),
        findings_note(situation),
        query_row(situation, question),
        _result(situation, question),
    )


def _result(situation: Situation, question: EliminationQuery) -> Blocks:
    plan = question.order.plan
    width = f"This order has {markup.name(f'width {plan.width}')}"
    widest = f"its widest clique has {text.plural(plan.width + 1, 'variable')}"
    yield markup.callout(f"{width}: {widest}. {_shape(situation, question)}")
    if len(plan.problem.sizes) > 2 * MAX_NODES or len(plan.clique_tree.cliques) > MAX_NODES:
        yield markup.aside("The clique tree is too large to draw.")
        return
    yield _tree(question)
    yield markup.aside(
        "A clique holds the variables of one product, and an edge those of the factor that "
        "it passes on. The clique with the query is outlined."
    )


def _shape(situation: Situation, question: EliminationQuery) -> str:
    cut = any(situation.scene.network[name].parents for name in situation.scene.interventions)
    network = "Without the edges that do() cuts, the network" if cut else "The network"
    if is_polytree(situation.network.graph.edges):
        return f"{network} is a polytree, so a good order takes linear time."
    if "leaves-to-root" in question.order.heuristics:
        return f"{network} has a loop, but what this query needs of it is a polytree."
    return f"{network} has a loop, so it is not a polytree."


def _tree(question: EliminationQuery) -> Diagram:
    plan = question.order.plan
    tree, write = plan.clique_tree, FactorWriter(question)
    root, rank = tree.home(plan.scope), {name: i for i, name in enumerate(plan.problem.sizes)}

    def label(names: tuple[str, ...]) -> str:
        words = write.names(sorted(names, key=rank.__getitem__))
        words = re.sub("(?<!,) ", "\xa0", words)  # Lines break between names only.
        lines = textwrap.wrap(words, _LINE, break_long_words=False, break_on_hyphens=False)
        return "\n".join(text.isolated(line.replace("\xa0", " ")) for line in lines)

    vertices, links = {}, []
    for i, clique in enumerate(tree.cliques):
        vertices[str(i)] = Vertex(label(clique.scope), "target" if i == root else None)
        if clique.parent is not None:
            links.append(Link((str(i), str(clique.parent)), label=label(clique.separator)))
    places = levels(tree, [vertex.label for vertex in vertices.values()])
    return Diagram(vertices, links, dict(zip(vertices, places, strict=True)), 380, boxes=True)
