"""Elimination: watch variable elimination step by step, and see what the order costs."""

from board.workspace import widgets
from board.shared.beliefs import belief_drawing
from board.shared.beliefs import show_problem
from hosts.streamlit.component import draw
from board.pages.elimination import cliques
from board.pages.elimination import compare
from board.pages.elimination import order
from board.pages.elimination import steps
from board.pages.elimination.controls import query_row
from board.pages.elimination.question import Question
from hosts.streamlit.page import show
from board.workspace import Situation
from board.workspace import Workspace

TOOLS = {
    "Steps": (steps.drawing, steps.panel),
    "Order": (order.drawing, order.panel),
    "Compare": (compare.drawing, compare.panel),
    "Cliques": (cliques.drawing, cliques.panel),
}


def body(workspace: Workspace) -> None:
    situation, settings = Situation(workspace.scene), workspace.scene.elimination
    if situation.target is None:
        draw(workspace, belief_drawing(situation))
        show_problem(situation)
        return
    question = Question.of(workspace, situation)
    drawing, panel = TOOLS[widgets.chosen_tool(settings, TOOLS)]
    draw(workspace, drawing(situation, question))
    widgets.tool_tabs(settings, TOOLS)
    if situation.posteriors is not None:  # Costs are counted even where nothing can be run.
        show_problem(situation)
    panel(workspace, situation, question, query_row(situation, question))


show("elimination", body)
