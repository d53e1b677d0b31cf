"""Operations that every page offers."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import msgspec

from board import layout
from board.view import Op, op
from board.workspace import LessonSettings, Workspace, apply, links, long_edits, operation, sitting
from board.workspace.display import OpeningQuery
from board.workspace.handout import Sitting
from board.workspace.settings import KINDS
from board.workspace.trail import resume
from engine import Network, Scene
from engine.formats import native
from engine.model.scene import Point
from engine.work import Work, part

from . import examples

operation("redo")(Workspace.redo)


@operation("undo")
def undo(workspace: Workspace) -> None:
    """A change that is still under way is the latest."""
    if not long_edits.give_up(workspace):
        workspace.undo()


@operation("set")
def change_settings(workspace: Workspace, settings: str, values: dict[str, Any]) -> None:
    scene = workspace.scene
    for kind in KINDS.values():
        if kind.__name__ == settings and kind is not Sitting:
            new = msgspec.convert(msgspec.to_builtins(kind.of(scene)) | values, kind)
            # A node that it names may have gone while it travelled.
            new = new.following(lambda name: name if name in scene.network else None, scene.network)
            minor = kind.PERSONAL or set(values) == {"tool"}
            (workspace.amend if minor else workspace.commit)(scene.with_settings(new))


@operation("target")
def follow(workspace: Workspace, node: str) -> None:
    workspace.scene.network.node(node)
    workspace.commit(workspace.scene.replace(target=node).with_settings(OpeningQuery()))


@operation("go")
def go(workspace: Workspace, page: str) -> None:
    workspace.go(page)


@operation("stop", for_students=True)
def stop(workspace: Workspace, stopped: bool = True) -> None:
    """Stop the long work on show, or let it go on."""
    if stopped:
        workspace.jobs.stop()
    else:
        workspace.jobs.resume()


@operation("move")
def move(workspace: Workspace, positions: dict[str, Point], repeated: bool = False) -> None:
    """A key that is held down makes one step of undo."""
    scene = workspace.scene
    moved = {name: positions.get(name, at) for name, at in scene.positions.items()}
    record = workspace.amend if repeated else workspace.commit
    scene = scene.replace(positions=moved)
    if scene.timeline:
        scene = layout.moved_in_time(scene, positions)
    record(scene)


@operation("tidy")
def tidy(workspace: Workspace) -> None:
    def commit(tidied: Scene) -> None:
        workspace.commit(workspace.scene.replace(positions=tidied.positions))
        workspace.framing += 1

    start = partial(layout.placed_work, workspace.scene.replace(positions={}))
    long_edits.after(workspace, "Tidying", start, commit)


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
    open_address(workspace, scene=code)


@operation("address", for_students=True)
def open_address(
    workspace: Workspace,
    scene: str | None = None,
    lesson: str | None = None,
    example: str | None = None,
    assignment: str | None = None,
    page: str | None = None,
    step: str | None = None,
    seen: str | None = None,
) -> None:
    """Open what an address names. No lesson or hidden answer comes along from the work before."""
    if assignment is not None:
        apply(workspace, op("open_assignment", name=assignment))
        return
    if (scene, lesson, example) != (None, None, None):
        sitting.leave(workspace)
    if lesson is not None:
        apply(workspace, op("lesson", name=lesson))
    elif scene is not None:
        linked = links.decode(scene)
        open_afresh(workspace, linked, page=linked.page)
    elif example is not None:
        shipped = examples.example(example)
        open_afresh(workspace, links.with_seen(shipped, seen) if seen else shipped)
    if step and step.isdecimal():
        apply(workspace, op("step", to=int(step[:9]) - 1))
    if page:
        workspace.go(page)


def open_afresh(
    workspace: Workspace, scene: Scene, notes: Sequence[str] = (), page: str | None = None
) -> None:
    """Open a scene with its own lesson and presenter mode, or none."""
    workspace.open(scene, notes, page)
    if scene.lesson is None and not sitting.sitting(workspace.scene):
        workspace.amend(
            workspace.scene.replace(lesson=None).with_settings(LessonSettings.of(scene))
        )


@operation("restore")
def restore(
    workspace: Workspace,
    text: str,
    journal: tuple[Op, ...] = (),
    document: str | None = None,
    trail: Any = None,
    texts: dict[str, str] | None = None,
) -> None:
    """Open a stored document with the changes that its last save lacks.

    They are made apart from the open work, which an Undo among them would otherwise reach.
    """

    def replayed() -> Work[tuple[Scene, Workspace]]:
        apart = Workspace((yield from part(native.loading(text), 0, 0.8)), document)
        resume(apart, trail, texts or {})
        own = apart.history.now
        for done, change in enumerate(journal):
            apply(apart, change)
            shares = (0.8 + 0.2 * count / len(journal) for count in (done, done + 1))
            yield from part(long_edits.finishing(apart), *shares)
            if apart.history.now.document == own.document:
                own = apart.history.now
        return own.scene, apart

    def take(found: tuple[Scene, Workspace]) -> None:
        scene, apart = found
        for assignment, entries in sitting.to_keep(apart).items():
            sitting.to_keep(workspace).setdefault(assignment, {}).update(entries)
        workspace.open(scene.with_settings(Sitting()))

    long_edits.after(workspace, "Opening", replayed, take)
