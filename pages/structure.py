"""Structure: which graphs describe a distribution, and which graphs say the same."""

from hosts.streamlit.page import show
from board.pages.structure import tools
from board.workspace import Workspace


def body(workspace: Workspace) -> None:
    scene = workspace.scene
    tools.view(scene).show(workspace, scene.structure, tools.TABS)


show("structure", body)
