"""Undo and redo, bounded in steps and in memory."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from engine import Network, Scene
from engine.formats import native
from engine.formats.common.parts import Part

from .settings import checked

MAX_STEPS = 200
MAX_BYTES = 256 * 2**20
_BYTES_A_NODE = 600


@dataclass(frozen=True)
class Version:
    """`vars(version)` is a place to remember what is derived from it."""

    scene: Scene
    document: str
    """The autosave that the scene belongs to."""
    edited: bool
    """Whether it differs from what was opened."""


@dataclass(frozen=True)
class Unread:
    """A version that the browser has stored. It stays text until Undo or Redo reaches it."""

    parts: Sequence[Part]
    """The pieces of its native file."""
    document: str
    edited: bool


class History:
    def __init__(self, now: Version) -> None:
        self.now = now
        self.past: deque[tuple[Version | Unread, int]] = deque(maxlen=MAX_STEPS)
        """Earlier versions, each with the bytes that it alone keeps alive."""
        self.future: list[Version | Unread] = []
        self.changes = 0
        """Counts edits, openings, undos and redos, so that the browser knows its latest work."""

    def push(self, version: Version) -> None:
        self.future.clear()
        self._advance(version)

    def amend(self, scene: Scene) -> None:
        self.now = replace(self.now, scene=scene)

    @contextmanager
    def merging(self) -> Iterator[None]:
        """What is pushed meanwhile is undone together with the last step."""
        past = self.past.copy()
        yield
        self.past = past

    def undo(self) -> None:
        if self.past:
            earlier = self._read(self.past[-1][0])
            self.past.pop()
            self.future.append(self.now)
            self.now = earlier
            self.changes += 1

    def redo(self) -> None:
        if self.future:
            self._advance(self._read(self.future[-1]))
            self.future.pop()

    def _read(self, version: Version | Unread) -> Version:
        if isinstance(version, Version):
            return version
        scene = checked(native.loads("".join(part.text() for part in version.parts)))
        if scene.network == self.now.scene.network:
            # What has been worked out for the network is then kept.
            scene = scene.replace(network=self.now.scene.network)
        return Version(scene, version.document, version.edited)

    def _advance(self, version: Version) -> None:
        old, new = self.now.scene, version.scene
        left = sum(
            len(own.packed) for own in {*old.enclosures.values()} - {*new.enclosures.values()}
        )
        self.past.append((self.now, _own_bytes(old.network, new.network) + left))
        self.now = version
        self.changes += 1
        while len(self.past) > 1 and sum(size for _, size in self.past) > MAX_BYTES:
            self.past.popleft()


def _own_bytes(old: Network, new: Network) -> int:
    if old is new:
        return 0
    tables = sum(node.table.nbytes for name, node in old.items() if new.get(name) is not node)
    return tables + _BYTES_A_NODE * len(old)
