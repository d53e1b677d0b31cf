"""What the browser is given to store: the open scene, and the steps of Undo and Redo."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from board.workspace import Workspace
from board.workspace.history import Unread, Version
from board.workspace.trail import StoredVersion, UndoTrail
from engine.formats import native
from engine.formats.common.parts import Part

from .texts import Texts

STORED_STEPS = 20
"""Of Undo, and of Redo, that the browser keeps for a reload."""
STORED_CHARACTERS = 20_000_000
"""Those steps end sooner if what they do not share with the open scene is longer than this."""


class _Contents(NamedTuple):
    """What is remembered of a version's file, so that a click writes no earlier step again."""

    digests: dict[str, list[str]]
    """Of the parts of each section."""
    sizes: dict[str, int]
    """By digest."""


def save(version: Version, texts: Texts) -> dict[str, Any]:
    scene, sections = version.scene, _sent(version, texts)
    return {
        "document": version.document,
        "edited": version.edited,
        "title": scene.title,
        "size": len(scene.network),
        "lesson": scene.lesson and scene.lesson.title,
        # A tab with older scripts waits in vain for a list, and so never stores half a section.
        "parts": {name: own if len(own) > 1 else own[0] for name, own in sections.items()},
    }


def trail(workspace: Workspace, texts: Texts) -> UndoTrail:
    history = workspace.history
    counted = set(_contents(history.now).sizes)
    room = STORED_CHARACTERS

    def nearest(versions: Iterable[Version | Unread]) -> Iterator[StoredVersion]:
        nonlocal room
        for version in islice(versions, STORED_STEPS):
            sizes = _contents(version).sizes
            needed = sum(sizes[digest] for digest in sizes.keys() - counted)
            sections = _sent(version, texts) if needed <= room else None
            if isinstance(version, Version):
                # The history's bound does not count what a network remembers.
                version.scene.network.release(history.now.scene.network)
            if sections is None:
                return
            room -= needed
            counted.update(sizes)
            yield StoredVersion(version.document, version.edited, [*chain(*sections.values())])

    past = list(nearest(version for version, _ in reversed(history.past)))
    return UndoTrail(past, list(nearest(reversed(history.future))), workspace.renamings.unheard())


def _sent(version: Version | Unread, texts: Texts) -> dict[str, list[str]]:
    """The digests of its parts, of which only those that the tab lacks are written."""
    if "contents" not in vars(version) or not texts.has.issuperset(_contents(version).sizes):
        for parts in _sections(version).values():
            texts.send_parts(parts)
    return _contents(version).digests


def _contents(version: Version | Unread) -> _Contents:
    if "contents" not in vars(version):
        _sections(version)
    contents: _Contents = vars(version)["contents"]
    return contents


def _sections(version: Version | Unread) -> Mapping[str, Sequence[Part]]:
    sections: Mapping[str, Sequence[Part]] = (
        {"file": version.parts} if isinstance(version, Unread) else native.dump_parts(version.scene)
    )
    vars(version)["contents"] = _Contents(
        {name: [part.digest for part in parts] for name, parts in sections.items()},
        {part.digest: part.size for part in chain(*sections.values())},
    )
    return sections
