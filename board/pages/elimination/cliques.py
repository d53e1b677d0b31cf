"""The Cliques tool: the order's clique tree and width, and whether the graph is a polytree."""

import re
import textwrap

import streamlit as st

from board.shared.beliefs import notices_height
from board.view import Drawing, markup, text
from board.view.diagrams import MAX_NODES, Link, Vertex, diagram
from board.workspace import Situation, Workspace
from engine.inference.elimination import EliminationPlan
from engine.inference.elimination.orders import is_polytree

from .drawing import numbered, query_drawing
from .formulas import Notation
from .placing import levels
from .question import EliminationQuery

_LINE = 18


def drawing(situation: Situation, question: EliminationQuery) -> Drawing:
    plan = question.order.plan
    return query_drawing(situation, question, numbered(plan.order if plan else ()))


def panel(workspace: Workspace, situation: Situation, question: EliminationQuery, top: str) -> None:
    plan = question.order.plan
    if plan is None:
        st.html(top + markup.callout(markup.escape(str(question.order.outcome)), "error"))
        return
    width = f"This order has {markup.name(f'width {plan.width}')}"
    widest = f"its widest clique has {text.plural(plan.width + 1, 'variable')}"
    st.html(top + markup.callout(f"{width}: {widest}. {shape(situation, question)}"))
    if len(plan.problem.sizes) > 2 * MAX_NODES:
        st.html(markup.aside("The clique tree is too large to draw."))
        return
    _tree(question, plan, 380 - notices_height(situation))
    st.html(
        markup.aside(
            "A clique holds the variables of one product, and an edge those of the factor that "
            "it passes on. The clique with the query is outlined."
        )
    )


def shape(situation: Situation, question: EliminationQuery) -> str:
    cut = any(situation.scene.network[name].parents for name in situation.scene.interventions)
    network = "Without the edges that do() cuts, the network" if cut else "The network"
    if is_polytree(situation.network.graph.edges):
        return f"{network} is a polytree, so a good order takes linear time."
    if "leaves-to-root" in question.order.heuristics:
        return f"{network} has a loop, but what this query needs of it is a polytree."
    return f"{network} has a loop, so it is not a polytree."


def _tree(question: EliminationQuery, plan: EliminationPlan, height: int) -> None:
    tree, write = plan.clique_tree, Notation(question)
    root, rank = tree.home(plan.scope), {name: i for i, name in enumerate(plan.problem.sizes)}

    def label(names: tuple[str, ...]) -> str:
        words = write.names(sorted(names, key=rank.__getitem__))
        words = re.sub("(?<!,) ", "\xa0", words)  # Lines break between names only.
        return textwrap.fill(words, _LINE, break_long_words=False, break_on_hyphens=False)

    vertices, links = {}, []
    for i, clique in enumerate(tree.cliques):
        vertices[str(i)] = Vertex(label(clique.scope), "target" if i == root else None)
        if clique.parent is not None:
            links.append(Link((str(i), str(clique.parent)), label=label(clique.separator)))
    places = levels(tree, [vertex.label for vertex in vertices.values()])
    diagram(vertices, links, dict(zip(vertices, places, strict=True)), height, boxes=True)
