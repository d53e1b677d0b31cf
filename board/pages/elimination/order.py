"""The Order tool: pick the next variable in the induced graph, or let a heuristic choose."""

from itertools import combinations

import streamlit as st

from board.shared.beliefs import notices_height
from board.view import Drawing, markup, numerals, op, text
from board.view.diagrams import MAX_NODES, Link, Vertex, diagram
from board.workspace import Situation, Workspace, apply
from engine.inference.elimination import EliminationPlan

from .controls import heuristic_row, order_words
from .drawing import numbered, query_drawing
from .placing import ring
from .question import EliminationQuery

_MOST_LINKS = 1000


def drawing(situation: Situation, question: EliminationQuery) -> Drawing:
    ordering = question.order
    order = ordering.plan.order if ordering.plan else ordering.picked
    return query_drawing(situation, question, numbered(order, len(ordering.picked)), "order")


def panel(workspace: Workspace, situation: Situation, question: EliminationQuery, top: str) -> None:
    top += heuristic_row(situation, question, "order")
    plan = question.order.plan
    if plan is None:
        st.html(top + markup.callout(markup.escape(str(question.order.outcome)), "error"))
        return
    drawable = len(plan.problem.sizes) <= MAX_NODES
    drawable = drawable and sum(len(step.neighbours) for step in plan.induced) <= _MOST_LINKS
    st.html(top)
    if drawable:
        clicked = _induced_graph(situation, question, plan)
        if clicked in plan.order:
            apply(workspace, op("eliminate_next", node=clicked))
            st.rerun()
        help_ = "Click the node to eliminate next, or again to take it back. Fill edges are dashed."
    else:
        help_ = "The induced graph is too large to draw. Click names on the canvas to pick."
    st.html(markup.callout(_verdict(question, plan, drawable)) + markup.aside(help_))


def _induced_graph(
    situation: Situation, question: EliminationQuery, plan: EliminationPlan
) -> str | None:
    picked = set(question.order.picked)
    vertices = {name: Vertex(question.symbol(name), "target") for name in plan.scope}
    for place, name in enumerate(plan.order, 1):
        label = f"{place}. {question.symbol(name)}"
        vertices[name] = Vertex(label, faded=name in picked)
    scopes = [*(source.scope for source in plan.problem.sources), plan.scope]
    shared = dict.fromkeys(pair for scope in scopes for pair in combinations(sorted(scope), 2))
    links = [Link(pair) for pair in shared]
    links += [Link(pair, "marked", dashed=True) for step in plan.induced for pair in step.fill]
    labels = {name: f"0. {question.symbol(name)}" for name in plan.problem.sizes}
    places = ring(labels, situation.scene.positions)
    return diagram(vertices, links, places, height=320 - notices_height(situation))


def _verdict(question: EliminationQuery, plan: EliminationPlan, with_fill: bool) -> str:
    if not plan.steps:
        return "No variable is left to sum out."
    words = f"{order_words(question, plan.order)} ({question.order.origin})"
    if with_fill:
        fill = sum(len(step.fill) for step in plan.induced)
        words += f" adds {text.plural(fill, 'fill edge')} and"
    return (
        f"{words} has width {plan.width}. Its largest factor has "
        f"{markup.name(numerals.count(plan.cost.largest))} entries."
    )
