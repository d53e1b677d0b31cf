"""The Algebra tool: why a chain, a fork or a collider gives its independence."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice

import streamlit as st

from board.shared.separation.question import SeparationQuery
from board.view import EdgeMark, NodeMark, markup, text
from board.workspace import set_op
from engine import Graph
from engine.independence import Trail, d_separated, trails
from engine.independence.statements import adjacent
from engine.independence.trail import Shape

from .sets import chooser
from .view import View

_MAX_OFFERS = 12

# In these lines a and b are the ends of the trail, m is its middle, and Σ sums over m. A line may
# break at a space.
_PROOFS: dict[Shape, list[tuple[str, str]]] = {
    "chain": [
        ("P(a,m,b) = P(a) P(m|a) P(b|m)", "The graph's factorisation"),
        ("P(a,b|m) = P(a) P(m|a) P(b|m) /P(m)", "Condition on the middle node"),
        ("P(a,b|m) = P(a|m) P(b|m)", "By Bayes' rule, so it is a product: independent"),
        ("P(a,b) = P(a) ΣP(m|a) P(b|m)", "Unobserved, the sum can still tie the ends together"),
    ],
    "fork": [
        ("P(a,m,b) = P(m) P(a|m) P(b|m)", "The graph's factorisation"),
        ("P(a,b|m) = P(m) P(a|m) P(b|m) /P(m)", "Condition on the middle node"),
        ("P(a,b|m) = P(a|m) P(b|m)", "Its prior cancels, leaving a product: independent"),
        ("P(a,b) = ΣP(m) P(a|m) P(b|m)", "Unobserved, a sum of products need not be one"),
    ],
    "collider": [
        ("P(a,m,b) = P(a) P(b) P(m|a,b)", "The graph's factorisation"),
        ("P(a,b) = P(a) P(b) ΣP(m|a,b)", "Sum out the middle node"),
        ("P(a,b) = P(a) P(b)", "Each row of its table sums to one, leaving a product: independent"),
        ("P(a,b|m) = P(a) P(b) P(m|a,b) /P(m)", "Observed, its table can tie the ends together"),
    ],
}


def view(question: SeparationQuery) -> View:
    trail = _triple(question)
    if trail is None:
        return replace(_offers(question), wide=True)
    first, middle, last = trail.nodes
    shape = trail.junctions[0].shape
    if shape == "chain" and trail.edges[0] != (first, middle):
        first, last = last, first
    given = () if shape == "collider" else (middle,)
    condition = f"given {question.name(middle)}" if given else "when nothing is observed"
    condition += question.after_phrase()
    words = f"{question.name(middle)} makes a <b>{shape}</b>. "
    if d_separated(question.graph, first, last, given):
        words += f"{question.pair()} are independent {condition}."
    else:
        words += (
            f"On their own, these three would make {question.pair()} independent {condition}. "
            "In this network another trail is then active, so the first line need not hold."
        )
    drawing = question.drawing(
        {middle: NodeMark("marked", note=shape)},
        edges=dict.fromkeys(trail.edges, EdgeMark("marked")),
    )
    proof = _proof(shape, *(text.math_name(question.title(n)) for n in (first, middle, last)))
    return View(
        drawing,
        markup.callout(words, "marked"),
        controls=chooser(question),
        below=lambda _: st.markdown(proof),
        wide=True,
    )


def _triple(question: SeparationQuery) -> Trail | None:
    """A trail of two edges from X to Y, if they are single and not joined; one through Z first."""
    if len(question.x) != 1 or len(question.y) != 1:
        return None
    graph, [x], [y] = question.graph, question.x, question.y
    if adjacent(graph, x, y):
        return None
    middles = [n for n in (*graph.parents_of[x], *graph.children_of[x]) if adjacent(graph, n, y)]
    if not middles:
        return None
    middle = next((name for name in middles if name in question.z), middles[0])
    return next(trails(graph.subgraph([x, middle, y]), x, y))


def _proof(shape: Shape, a: str, m: str, b: str) -> str:
    signs = {"|": r"\mid ", "/": r"/\,", "Σ": rf"\sum_{{{m}}}"}
    spelt = str.maketrans({"a": a, "m": m, "b": b} | signs)

    def typeset(piece: str) -> str:
        # Doubled, so that a dollar sign in a name does not end the formula.
        return f"$${{{piece.translate(spelt)}}}$$"

    lines = (
        f":gray[{why}]  \n{' '.join(map(typeset, line.split()))}" for line, why in _PROOFS[shape]
    )
    return "\n\n".join(lines)


def _offers(question: SeparationQuery) -> View:
    words = "The algebra is for two nodes that are not joined but share a neighbour."
    buttons = []
    for a, middle, b in islice(_unshielded(question.graph), _MAX_OFFERS):
        left = "→" if question.graph.has_edge(a, middle) else "←"
        right = "←" if question.graph.has_edge(b, middle) else "→"
        label = f"{question.title(a)} {left} {question.title(middle)} {right} {question.title(b)}"
        buttons.append(markup.button(label, set_op(question.settings, x=(a,), y=(b,))))
    words += " Choose them, or take one of these:" if buttons else " This network has none."
    details = markup.stack(buttons) if buttons else ""
    return View(question.drawing(), markup.callout(words), details, chooser(question))


def _unshielded(graph: Graph) -> Iterator[tuple[str, str, str]]:
    for middle in graph.nodes:
        for a, b in combinations(graph.parents_of[middle] + graph.children_of[middle], 2):
            if not adjacent(graph, a, b):
                yield a, middle, b
