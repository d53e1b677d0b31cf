"""Figures. The browser writes SVG and PNG by itself; LaTeX is written here."""

from functools import partial

from board.pages.build.settings import BuildSettings
from board.shared.tikz import Figure, tikz
from board.view import markup, op, text
from board.workspace import Workspace, long_edits, operation
from engine.editing.in_time import plain_names
from engine.model.dynamic import at_step

from .tables import latex_tables

BUTTONS = markup.row(
    markup.command("SVG", "svg"),
    markup.command("PNG", "png"),
    markup.command("TikZ", "tikz"),
    markup.button("Tables as LaTeX", op("latex_tables")),
)


@operation("tikz")
def download_tikz(workspace: Workspace, figure: Figure) -> None:
    workspace.offer(text.file_name(workspace.scene.title, ".tex"), tikz(figure))


@operation("latex_tables")
def download_tables(workspace: Workspace) -> None:
    scene = workspace.scene
    chosen = BuildSettings.of(scene).selected if scene.page == "build" else ()
    names = chosen or list(scene.network)
    if model := scene.dynamic:
        # Each table once: the first step's, and the second's where it is another.
        own = plain_names(scene, names)
        names = [at_step(n, t) for n in own for t in range(1 + (n in model.changing))]
    filename = text.file_name(f"{scene.title} tables", ".tex")
    start, offer = partial(latex_tables, scene.network, names), partial(workspace.offer, filename)
    long_edits.after(workspace, f"Writing {filename}", start, offer, long_edits.BRIEF)
    workspace.menu = None
