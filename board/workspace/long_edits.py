"""An edit, or an opening, that needs long work first. It shows its progress on whatever page.

The scene stays as it is until the work has ended, so Stop, a reload or a refusal loses nothing.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from board.view import Unfinished
from engine import Scene
from engine.work import Work

from .handout import Sitting
from .history import Version
from .workspace import Workspace

T = TypeVar("T")

_KEY = "long edit"
BRIEF = 32
"""So many pauses of the engine are about a slice."""


@dataclass(frozen=True)
class _LongEdit(Generic[T]):
    label: str
    before: Version
    start: Callable[[], Work[T]]
    then: Callable[[T], None]
    key: object = field(default_factory=object)
    """Of its job. The keys of stopped jobs are remembered, so it must keep no file alive."""


def after(
    workspace: Workspace,
    label: str,
    start: Callable[[], Work[T]],
    then: Callable[[T], None],
    pauses: int = 0,
) -> None:
    """Call `then` with the result of the work: now, unless it yields more than `pauses` times.

    The work changes nothing itself, as it starts again whenever it has had to give up its memory.
    """
    if (earlier := workspace.scratch.get(_KEY)) and earlier.label == label:
        del workspace.scratch[_KEY]
    try:
        work = start()
        for _ in range(pauses + 1):
            next(work)
    except StopIteration as end:
        then(end.value)
    else:
        give_up(workspace)
        workspace.jobs.held_back.discard(label)
        workspace.scratch[_KEY] = _LongEdit(label, workspace.history.now, start, then)


def begin(
    workspace: Workspace,
    label: str,
    start: Callable[[], Work[Scene]],
    commit: Callable[[Scene], None],
) -> None:
    """Like `after`, for work that makes another network and findings for the open scene."""
    before = workspace.scene

    def merge(made: Scene) -> None:
        # Cards may have been moved, and pages turned, in the meantime.
        now = workspace.scene
        commit(made if now is before else now.with_network(made.network).replace(**_known(made)))

    after(workspace, label, start, merge)


def go_on(workspace: Workspace) -> None:
    """Do a slice of it. It is given up if what it started from has changed."""
    edit: _LongEdit[object] | None = workspace.scratch.pop(_KEY, None)
    if edit is None or edit.before.document != workspace.history.now.document:
        return
    now, before = workspace.scene, edit.before.scene
    if Sitting.of(now).assignment != Sitting.of(before).assignment:
        return
    if now.network is not before.network or _known(now) != _known(before):
        if workspace.notice is None:
            workspace.tell(f"{edit.label} was given up, as the network or its findings changed.")
        return
    try:
        with workspace.reporting():
            edit.then(workspace.jobs.result(edit.key, edit.label, edit.start))
    except Unfinished:
        workspace.scratch[_KEY] = edit


def under_way(workspace: Workspace) -> str:
    """Its label, which the autosave keeps so that the next session can say that it has ended."""
    edit: _LongEdit[object] | None = workspace.scratch.get(_KEY)
    return edit.label if edit else ""


def hasten(workspace: Workspace) -> None:
    """Give it a slice before the next operation of a message, which would have it given up."""
    if _KEY in workspace.scratch:
        with workspace.jobs.slice():
            go_on(workspace)


def give_up(workspace: Workspace) -> bool:
    """Whether any was under way."""
    edit: _LongEdit[object] | None = workspace.scratch.pop(_KEY, None)
    if edit:
        workspace.tell(f"{edit.label} was given up.")
    return edit is not None


def finishing(workspace: Workspace) -> Work[None]:
    """Any that has begun, to its end. In a journal, the next operation counts on its result."""
    while edit := workspace.scratch.pop(_KEY, None):
        with workspace.reporting():
            edit.then((yield from edit.start()))


def _known(scene: Scene) -> dict[str, object]:
    return {name: getattr(scene, name) for name in ("evidence", "interventions", "timeline")}
