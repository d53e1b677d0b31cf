"""Operations that every page offers."""

from typing import Any

import msgspec

from engine import Network
from engine import Scene
from engine.formats import native
from engine.model.scene import Page
from engine.model.scene import Point

from . import examples
from board import layout
from board.view import Op
from board.workspace import links
from board.workspace import apply
from board.view import op
from board.workspace import operation
from board.workspace import Workspace

operation("undo")(Workspace.undo)
operation("redo")(Workspace.redo)


@operation("set")
def change_settings(workspace: Workspace, settings: str, values: dict[str, Any]) -> None:
    scene = workspace.scene
    for old in scene.settings().values():
        if type(old).__name__ == settings:
            new = msgspec.convert(msgspec.to_builtins(old) | values, type(old))
            record = workspace.amend if set(values) == {"tool"} else workspace.commit
            record(scene.with_settings(new))


@operation("target")
def follow(workspace: Workspace, node: str) -> None:
    workspace.scene.network.node(node)
    workspace.commit(workspace.scene.replace(target=node))


@operation("go")
def go(workspace: Workspace, page: Page) -> None:
    workspace.wanted_page = page


@operation("move")
def move(workspace: Workspace, positions: dict[str, Point], repeated: bool = False) -> None:
    """A key that is held down makes one step of undo."""
    scene = workspace.scene
    moved = {name: positions.get(name, at) for name, at in scene.positions.items()}
    record = workspace.amend if repeated else workspace.commit
    record(scene.replace(positions=moved))


@operation("tidy")
def tidy(workspace: Workspace) -> None:
    scene = workspace.scene
    workspace.commit(scene.replace(positions=layout.tidy(scene.network)))
    workspace.framing += 1


@operation("focus")
def focus(workspace: Workspace, node: str | None = None) -> None:
    scene = workspace.scene
    workspace.focus = node
    if node in scene.network:
        workspace.amend(scene.replace(target=node))


@operation("new")
def new(workspace: Workspace) -> None:
    workspace.open(Scene(Network()), page="build")


@operation("example")
def open_example(workspace: Workspace, name: str) -> None:
    workspace.open(examples.example(name))


@operation("link")
def open_link(workspace: Workspace, code: str) -> None:
    scene = links.decode(code)
    workspace.open(scene, page=scene.page)


@operation("address")
def open_address(
    workspace: Workspace,
    scene: str | None = None,
    lesson: str | None = None,
    example: str | None = None,
) -> None:
    """Open what an address names. No lesson or hidden answer comes along from the work before."""
    before = workspace.history.now
    if scene is not None:
        open_link(workspace, scene)
    elif lesson is not None:
        apply(workspace, op("lesson", name=lesson))
    elif example is not None:
        open_example(workspace, example)
    opened = workspace.history.now.document != before.document
    if opened and lesson is None and workspace.scene.lesson is before.scene.lesson:
        plain = workspace.scene.without_lesson()
        tool = workspace.scene.teaching.tool
        workspace.amend(plain.with_settings(plain.teaching.replace(tool=tool)))


@operation("download")
def download(workspace: Workspace) -> None:
    workspace.offer(f"{workspace.scene.title or 'network'}.json", native.dumps(workspace.scene))


@operation("restore")
def restore(workspace: Workspace, text: str, journal: tuple[Op, ...] = ()) -> None:
    """Open a stored document, and only then make the changes that its last save lacks."""
    workspace.open(native.loads(text))
    for change in journal:
        apply(workspace, change)
