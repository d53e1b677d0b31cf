"""Downloads that are written in LaTeX."""

from board.workspace import operation
from board.workspace import Workspace
from .tables import latex_tables
from .tikz import Figure
from .tikz import tikz


@operation("tikz")
def download_tikz(workspace: Workspace, figure: Figure) -> None:
    workspace.offer(f"{workspace.scene.title or 'network'}.tex", tikz(figure))


@operation("latex_tables")
def download_tables(workspace: Workspace) -> None:
    scene = workspace.scene
    chosen = scene.build.selected if scene.page == "build" else ()
    document = latex_tables(scene.network, chosen or list(scene.network))
    workspace.offer(f"{scene.title or 'network'} tables.tex", document)
