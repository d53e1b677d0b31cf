"""Lessons: choose one, arrange your own, or practise."""

from functools import partial

from board.workspace import widgets
from board.shared.beliefs import belief_drawing
from hosts.streamlit.component import draw
from board.pages.lessons import recording
from board.pages.lessons import shelf
from board.pages.lessons.practice import page as practice
from hosts.streamlit.page import show
from board.workspace import Situation
from board.workspace import Workspace

PANELS = {"Lessons": shelf.show, "Your lesson": recording.show}
TOOLS = [*PANELS, "Practice"]
HINT = "Choose a lesson. It runs on the live pages, so you can leave it at any step and return."


def body(workspace: Workspace) -> None:
    scene = workspace.scene
    tool = widgets.chosen_tool(scene.teaching, TOOLS)
    tabs = partial(widgets.tool_tabs, scene.teaching, TOOLS)
    if tool == "Practice":
        practice.show(workspace, tabs)
        return
    draw(workspace, belief_drawing(Situation(scene), workspace.before, hint=HINT))
    tabs()
    PANELS[tool](workspace)


show("lessons", body)
