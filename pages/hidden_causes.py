"""Hidden causes: districts, the constraints that they imply, and what can be identified."""

import streamlit as st

from ui import widgets
from ui.canvas.component import draw
from ui.decisions import notice
from ui.hidden_causes import constraints, districts, effects, projection
from ui.hidden_causes.study import Study
from ui.shell import show
from ui.workspace.workspace import Workspace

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
