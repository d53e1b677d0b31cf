"""The Order tool: pick the next variable in the induced graph, or let a heuristic choose."""

from board.view import Blocks, Diagram, View, markup, numerals, op, text
from board.view.diagrams import MAX_NODES, Link, Vertex
from board.workspace import Situation, Workspace
from engine.inference.elimination.interaction import (
    fill_edges,
    induced_edge_count,
    interaction_edges,
)

from .controls import findings_note, heuristic_row, order_words, query_row
from .drawing import numbered, query_drawing
from .placing import induced_places
from .question import EliminationQuery

_MOST_LINKS = 1000


def view(workspace: Workspace) -> View:
    situation, question = workspace.situation, EliminationQuery.of(workspace)
    marks = numbered(question.order, len(question.order.picked))
    return View(
        query_drawing(situation, question, marks, "order"),
        findings_note(situation),
        query_row(situation, question),
        heuristic_row(situation, question, "order"),
        _result(situation, question),
    )


def _result(situation: Situation, question: EliminationQuery) -> Blocks:
    plan = question.order.plan
    drawable = len(plan.problem.sizes) <= MAX_NODES and induced_edge_count(plan) <= _MOST_LINKS
    if drawable:
        yield _induced_graph(situation, question)
        help_ = "Click the node to eliminate next, or again to take it back. Fill edges are dashed."
    else:
        help_ = "The induced graph is too large to draw. Click names on the canvas to pick."
    yield markup.callout(_verdict(question, drawable)) + markup.aside(help_)


def _induced_graph(situation: Situation, question: EliminationQuery) -> Diagram:
    plan = question.order.plan
    symbols = {name: text.isolated(question.symbol(name)) for name in plan.problem.sizes}
    vertices = {name: Vertex(symbols[name], "target") for name in plan.scope}
    for place, name in enumerate(plan.order, 1):
        vertices[name] = Vertex(f"{place}. {symbols[name]}", faded=name in question.order.picked)
    links = [Link(pair) for pair in interaction_edges(plan)]
    links += [Link(pair, "marked", dashed=True) for pair in fill_edges(plan)]
    labels = {name: f"0. {question.symbol(name)}" for name in symbols}
    places = induced_places(labels, situation.scene.positions)
    return Diagram(vertices, links, places, height=320, click=op("eliminate_next"))


def _verdict(question: EliminationQuery, with_fill: bool) -> str:
    plan = question.order.plan
    if not plan.steps:
        return "No variable is left to sum out."
    words = f"{order_words(question, plan.order)} ({question.order.origin})"
    if with_fill:
        words += f" adds {text.plural(len(fill_edges(plan)), 'fill edge')} and"
    return (
        f"{words} has width {plan.width}. Its largest factor has "
        f"{markup.name(numerals.count(plan.cost.largest))} entries."
    )
