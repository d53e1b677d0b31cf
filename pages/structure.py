"""Structure: which graphs describe a distribution, and which graphs say the same."""

from ui.shell import show
from ui.structure import tools
from ui.workspace.workspace import Workspace


def body(workspace: Workspace) -> None:
    scene = workspace.scene
    tools.view(scene).show(workspace, scene.structure, tools.TABS)


show("structure", body)
