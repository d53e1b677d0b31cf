"""Hidden causes: districts, the constraints that they imply, and what can be identified."""

import streamlit as st

from board.workspace import widgets
from hosts.streamlit.component import draw
from board.shared.decisions import notice
from board.pages.hidden_causes import constraints
from board.pages.hidden_causes import districts
from board.pages.hidden_causes import effects
from board.pages.hidden_causes import projection
from board.pages.hidden_causes.study import Study
from hosts.streamlit.page import show
from board.workspace import Workspace

TOOLS = {
    "Districts": districts,
    "Projection": projection,
    "Constraints": constraints,
    "Identify": effects,
}


def body(workspace: Workspace) -> None:
    study = Study(workspace.scene)
    tool = TOOLS[widgets.chosen_tool(study.settings, TOOLS)]
    if tool is effects:
        study = effects.asking(study)
    draw(workspace, *(tool.drawings(study) if study.ready else [study.drawing()]))
    widgets.tool_tabs(study.settings, TOOLS)
    if premises := study.premises():
        st.html(premises)
    if study.ready:
        tool.panel(study)
    notice.show_fixed(study.scene)


show("hidden_causes", body)
