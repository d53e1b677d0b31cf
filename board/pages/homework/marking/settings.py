"""What the lecturer has collected and decided. It stays in the browser: no link or file has it."""

from collections.abc import Mapping, Sequence
from typing import Literal

import msgspec

from board.workspace import Settings
from engine import Scene
from engine.formats.common.nesting import decode_json
from engine.formats.common.text import check_file_size, unpacked
from engine.homework import Assignment, Received, Ruling
from engine.model.enclosure import Enclosure

Pane = Literal["marks", "questions", "answers", "files"]


class MarkingSettings(Settings, frozen=True):
    KEY = "marking"
    PERSONAL = UNDONE = True
    SHARED_IN = ()

    rulings: Mapping[str, Ruling] = {}
    """By `Mark.key`."""
    pane: Pane = "marks"
    student: str = ""
    """The one whose answer is on show."""
    question: int = 0
    first: int = 0
    """The top row of the table."""


class Filed(msgspec.Struct, frozen=True, array_like=True):
    file: Received
    under: str
    """The id of the assignment that was open when it came, if one was."""

    def concerns(self, assignment: Assignment | None) -> bool:
        """Last week's files wait, unseen, for last week's assignment."""
        hand_in = self.file.hand_in
        meant = self.under, hand_in.assignment if hand_in else None
        return not assignment or not self.under or assignment.id in meant


def pile(scene: Scene) -> list[Filed]:
    """Every file so far, in the order they came."""
    enclosure = scene.enclosures.get(MarkingSettings.KEY)
    if enclosure is None:
        return []
    memo: dict[str, list[Filed]] = vars(enclosure)
    if "pile" not in memo:
        memo["pile"] = decode_json(unpacked(enclosure.packed), list[Filed])
    return memo["pile"]


def with_pile(scene: Scene, files: Sequence[Filed]) -> Scene:
    # One call for a large class would hold up every other visitor.
    content = b"[%b]" % b",".join([msgspec.json.encode(file) for file in files])
    check_file_size(len(content))
    # Settings that are all defaults would not be stored, and could not speak for the enclosure.
    settings = MarkingSettings.of(scene).replace(tool="mark" if files else "")
    enclosure = Enclosure.of(content) if files else None
    if enclosure:
        vars(enclosure)["pile"] = list(files)
    return scene.with_settings(settings).enclosing(settings.KEY, enclosure)
