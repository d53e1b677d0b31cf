"""A node's Markov blanket, on the canvas and in a sentence."""

from board.view import Drawing, EdgeMark, NodeMark, markup, op, text
from engine.independence import markov_blanket

from .question import SeparationQuery

ABOUT_ONE_NODE = {"gestures": {"click": op("target")}, "hint": "Click a node to ask about it."}


def blanket_drawing(question: SeparationQuery, node: str) -> Drawing:
    graph, blanket = question.graph, markov_blanket(question.graph, node)
    kinds = {"parent": blanket.parents, "child": blanket.children, "co-parent": blanket.spouses}
    marks = {n: NodeMark("marked", note=kind) for kind, names in kinds.items() for n in names}
    edges = [(p, child) for child in (node, *blanket.children) for p in graph.parents_of[child]]
    return Drawing.of(
        question.scene,
        nodes=dict.fromkeys(graph, NodeMark(faded=True)) | marks | {node: NodeMark("target")},
        edges=dict.fromkeys(edges, EdgeMark("marked")),
        legend=[("marked", "Markov blanket")],
        **ABOUT_ONE_NODE,
    )


def blanket_words(question: SeparationQuery, node: str) -> str:
    blanket = markov_blanket(question.graph, node)
    subject = markup.name(question.title(node), "target")
    names = text.listing((markup.name(question.title(n), "marked") for n in blanket.nodes), 12)
    after = question.after_phrase()
    words = (
        f"The Markov blanket of {subject}{after} is {names}: its parents, its children and their "
        f"other parents. Given the blanket, {subject} is independent of everything else."
        if names
        else f"{subject} has no edges{after}, so its Markov blanket is empty."
    )
    if hidden := [name for name in blanket.nodes if name in question.graph.hidden]:
        words += f" But {question.names(hidden)} cannot be observed."
    return words
