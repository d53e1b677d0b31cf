"""Answering, moving on and printing. None of it is a step of undo, or touches the network."""

from typing import Any

import msgspec

from board.workspace import LessonSettings, Workspace, operation
from engine import InvalidQuery
from engine.practice import Answer

from . import worksheet
from .exercise import current
from .settings import PracticeSettings


@operation("practice")
def change(workspace: Workspace, values: dict[str, Any]) -> None:
    old = PracticeSettings.of(workspace.scene)
    if "seed" in values:
        values = values | {"number": 1, "right": 0, "answered": 0, "about": "", "marked": {}}
    _keep(workspace, msgspec.convert(msgspec.to_builtins(old) | values, PracticeSettings))


@operation("practice_pick")
def pick(workspace: Workspace, node: str) -> None:
    """Put a node into the answer, or take it out."""
    exercise, settings = current(workspace)
    clickable = exercise.posed.clickable
    if clickable is None or settings.answer is not None:
        return
    if node not in clickable:
        picked = exercise.question.network.node(node)
        marked = node in exercise.posed.drawings[0].nodes
        reason = "part of the question" if marked else "hidden"
        raise InvalidQuery(f"{picked.title} is {reason}, so it cannot be in the answer.")
    chosen = set(settings.picked) ^ {node}
    _keep(workspace, settings.replace(picked=tuple(name for name in clickable if name in chosen)))


@operation("practice_answer")
def hand_in(workspace: Workspace, answer: str | None = None) -> None:
    """Mark `answer`, or else the nodes that are picked. Only the first answer counts."""
    exercise, settings = current(workspace)
    given: Answer = settings.picked if answer is None else answer
    # Marking says what is wrong with a typed number. A late click on an old button is ignored.
    if settings.answer is None and (exercise.posed.typed or exercise.accepts(given)):
        right = settings.right + exercise.question.is_right(given)
        here = f"{settings.number}/"
        marked = {about: old for about, old in settings.marked.items() if about.startswith(here)}
        settings = settings.replace(answer=given, marked=marked | {settings.about: given})
        _keep(workspace, settings.replace(right=right, answered=settings.answered + 1))
    # Whoever answers wants to know.
    scene = workspace.scene
    if LessonSettings.of(scene).concealed:
        workspace.amend(scene.with_settings(LessonSettings.of(scene).replace(concealed=False)))


@operation("worksheet")
def download(workspace: Workspace, key: bool) -> None:
    worksheet.order(workspace, key)


def _keep(workspace: Workspace, settings: PracticeSettings) -> None:
    workspace.amend(workspace.scene.with_settings(settings))
