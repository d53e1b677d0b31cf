"""A long text as parts that can be named, and so compared, without being written."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ...caching import cached_property

PART_SIZE = 2**20
"""The characters that a part is filled to. Writing them takes a few milliseconds."""


@dataclass(frozen=True, eq=False)
class Part:
    size: int
    """About how many characters it has."""
    text: Callable[[], str]
    source: Callable[[], Any]
    """Gives the bytes that the text follows from. Stored texts are shared by their digest."""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.source()).hexdigest()[:20]

    @classmethod
    def written(cls, text: str, digest: str) -> "Part":
        part = cls(len(text), lambda: text, text.encode)
        vars(part)["digest"] = digest
        return part


Piece = str | Part
"""A string has no NUL, as JSON never does."""


def in_parts(pieces: Iterable[Piece]) -> list[Part]:
    """Runs of pieces, cut by size alone: other numbers in a table move no cut.

    >>> [part.text() for part in in_parts(["[", "1", "]"])]
    ['[1]']
    """
    runs: list[list[Piece]] = [[]]
    sizes = [0]
    for piece in pieces:
        if sizes[-1] >= PART_SIZE:
            runs.append([])
            sizes.append(0)
        runs[-1].append(piece)
        sizes[-1] += len(piece) if isinstance(piece, str) else piece.size
    return list(map(_joined, runs, sizes))


def _joined(run: Sequence[Piece], size: int) -> Part:
    def text() -> str:
        return "".join([own if isinstance(own, str) else own.text() for own in run])

    def source() -> bytes:
        return "".join([own if isinstance(own, str) else f"\0{own.digest}" for own in run]).encode()

    return Part(size, text, source)
