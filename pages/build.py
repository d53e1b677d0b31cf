"""Build: draw the graph and edit its tables."""

import streamlit as st

from board.workspace import widgets
from board.pages.build import graph
from board.pages.build import table
from board.pages.build.drawing import drawing
from hosts.streamlit.component import draw
from board.pages.build.data import tool as data
from hosts.streamlit.page import show
from board.workspace import Workspace

TOOLS = {"Table": table.show, "Graph": graph.show, "Data": data.show}


def body(workspace: Workspace) -> None:
    scene = workspace.scene
    draw(workspace, drawing(scene))
    widgets.tool_tabs(scene.build, TOOLS)
    TOOLS[widgets.chosen_tool(scene.build, TOOLS)](workspace)
    if scene.network:
        st.html(graph.parameters(scene.network))


show("build", body)
