"""What the browser stores beside a scene, so that another session can go on from it."""

from collections.abc import Sequence
from itertools import takewhile

import msgspec

from engine.formats.common.parts import Part

from .history import Unread
from .renamings import Renamings
from .workspace import Workspace


class StoredVersion(msgspec.Struct, array_like=True):
    document: str
    edited: bool
    parts: Sequence[str]
    """The digests of the pieces of its native file."""


class UndoTrail(msgspec.Struct):
    """The steps of Undo and Redo, each the nearest first, and the latest renamings."""

    past: list[StoredVersion] = []
    future: list[StoredVersion] = []
    renamings: Renamings = msgspec.field(default_factory=Renamings)


def resume(workspace: Workspace, stored: object, texts: dict[str, str]) -> None:
    """Give a new workspace its stored trail. Damage to that never keeps the work from opening."""
    try:
        trail = msgspec.convert(stored, UndoTrail)
    except msgspec.ValidationError:
        return

    parts = {digest: Part.written(text, digest) for digest, text in texts.items()}

    def unread(versions: list[StoredVersion]) -> list[Unread]:
        whole = takewhile(lambda version: texts.keys() >= set(version.parts), versions)
        return [Unread([parts[key] for key in v.parts], v.document, v.edited) for v in whole]

    workspace.history.past.extendleft((version, 0) for version in unread(trail.past))
    workspace.history.future.extend(reversed(unread(trail.future)))
    workspace.renamings = trail.renamings
