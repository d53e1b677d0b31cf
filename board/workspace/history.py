"""Undo and redo, bounded in steps and in memory."""

from collections import deque
from dataclasses import dataclass, replace

from engine import Network, Scene

MAX_STEPS = 200
MAX_BYTES = 256 * 2**20
_BYTES_A_NODE = 600


@dataclass(frozen=True)
class Version:
    scene: Scene
    document: str
    """The autosave that the scene belongs to."""
    edited: bool
    """Whether it differs from what was opened."""


class History:
    def __init__(self, now: Version) -> None:
        self.now = now
        self.past: deque[tuple[Version, int]] = deque(maxlen=MAX_STEPS)
        """Earlier versions, each with the bytes that it alone keeps alive."""
        self.future: list[Version] = []
        self.changes = 0
        """Counts edits, openings, undos and redos, so that the browser knows its latest work."""

    def push(self, version: Version) -> None:
        self.future.clear()
        self._advance(version)

    def amend(self, scene: Scene) -> None:
        self.now = replace(self.now, scene=scene)

    def undo(self) -> None:
        if self.past:
            self.future.append(self.now)
            self.now, _ = self.past.pop()
            self.changes += 1

    def redo(self) -> None:
        if self.future:
            self._advance(self.future.pop())

    def _advance(self, version: Version) -> None:
        self.past.append((self.now, _own_bytes(self.now.scene.network, version.scene.network)))
        self.now = version
        self.changes += 1
        while len(self.past) > 1 and sum(size for _, size in self.past) > MAX_BYTES:
            self.past.popleft()


def _own_bytes(old: Network, new: Network) -> int:
    if old is new:
        return 0
    tables = sum(node.table.nbytes for name, node in old.items() if new.get(name) is not node)
    return tables + _BYTES_A_NODE * len(old)
