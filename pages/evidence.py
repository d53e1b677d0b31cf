"""Evidence: click states to observe them, and watch the beliefs move."""

from typing import Any

from board.workspace import widgets
from board.shared.beliefs import belief_drawing
from board.shared.beliefs import show_problem
from board.view import MenuItem
from board.view import NodeMark
from hosts.streamlit.component import draw
from board.pages.evidence.decisions import ask
from board.pages.evidence.decisions import decide
from board.pages.evidence.decisions import sensitivity
from board.pages.evidence import best
from board.pages.evidence import findings
from board.pages.evidence import follow
from board.pages.evidence import joint
from board.pages.evidence import soft
from board.pages.evidence.tool import Tool
from board.pages.evidence import doing
from hosts.streamlit.page import show
from board.workspace import Situation
from board.view import op
from board.workspace import Workspace

HINT = "Click a state to observe it, and again to retract. Click a name to follow it."

# The first that is on offer is the default.
TOOLS = {
    "Do": Tool(doing.show, offered=doing.offered),
    "Decide": Tool(decide.show, decide.drawing, decide.offered),
    "Follow": Tool(follow.show),
    "Findings": Tool(findings.show),
    "Joint": Tool(joint.show, joint.drawing),
    "Best": Tool(best.show, best.drawing),
    "Ask": Tool(ask.show, ask.drawing),
    "Sensitivity": Tool(sensitivity.show, sensitivity.drawing),
}


def menu(situation: Situation) -> list[MenuItem]:
    scene = situation.scene
    return [
        *soft.menu(situation),
        doing.menu_item(scene),
        MenuItem("Retract", op("retract"), only=[*scene.evidence, *scene.interventions]),
    ]


def body(workspace: Workspace) -> None:
    situation, settings = Situation(workspace.scene), workspace.scene.observing
    offered = [name for name, tool in TOOLS.items() if tool.offered(situation)]
    tool = TOOLS[widgets.chosen_tool(settings, offered)]
    fields: dict[str, Any] = {
        "nodes": {situation.target: NodeMark("target")} if situation.target else {},
        "gestures": {"click": op("target")},
        "menu": menu(situation),
        "hint": HINT,
    }
    fields |= tool.drawing(workspace, situation)
    draw(workspace, belief_drawing(situation, workspace.before, **fields))
    widgets.tool_tabs(settings, offered)
    show_problem(situation)
    tool.panel(workspace, situation)


show("evidence", body)
