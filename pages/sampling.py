"""Sampling: estimate the beliefs from random samples, and compare with the exact answer."""

from engine import TooLarge
from board.workspace import widgets
from board.shared.beliefs import show_problem
from hosts.streamlit.component import draw
from board.pages.sampling import cards
from board.pages.sampling import panel
from board.pages.sampling import watch
from board.pages.sampling.question import Question
from hosts.streamlit.page import show
from board.workspace import Situation
from board.workspace import Workspace

TABS = ["Compare", "Watch", "Converge", "Cost", "Weights", "Chains"]


def body(workspace: Workspace) -> None:
    situation, settings = Situation(workspace.scene), workspace.scene.sampling
    tool = panel.TOOLS.get(widgets.chosen_tool(settings, TABS))
    if tool is None:
        reel = watch.current_reel(workspace, situation)
        draw(workspace, watch.drawing(situation, reel))
    elif situation.posteriors is None:
        draw(workspace, cards.estimated(situation, panel.started(workspace, situation, tool)))
    else:
        draw(workspace, cards.beliefs(situation))
    widgets.tool_tabs(settings, TABS)
    if not isinstance(situation.problem, TooLarge):
        show_problem(situation)
    if situation.target is None:
        return
    if tool is None:
        watch.show(situation, reel)
    else:
        panel.show(workspace, Question(situation, situation.network[situation.target]), tool)


show("sampling", body)
