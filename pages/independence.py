"""Independence: choose X, Y and Z, and see why they are d-separated or not."""

from board.workspace import widgets
from board.pages.independence import algebra
from board.pages.independence import find
from board.pages.independence import noise
from board.pages.independence import numbers
from board.pages.independence import search
from board.pages.independence import trails
from board.shared.separation.question import Question
from hosts.streamlit.page import show
from board.workspace import Workspace

TOOLS = {
    "Trails": trails.view,
    "Search": search.view,
    "Numbers": numbers.view,
    "Algebra": algebra.view,
    "Find": find.view,
}


def body(workspace: Workspace) -> None:
    scene = workspace.scene
    tools = TOOLS | ({"Noise": noise.view} if noise.gates(scene.network) else {})
    view = tools[widgets.chosen_tool(scene.independence, tools)](Question.of(scene))
    view.show(workspace, scene.independence, tools)


show("independence", body)
