"""Large texts, which travel by digest. web/channel/texts.js holds them."""

import hashlib
from collections.abc import Iterable

from engine.formats.common.parts import Part

MAX_PIECE = 16_000_000
"""Characters of one text in one payload. A host may refuse a message of over 200 MB."""
_AT_ONCE = 2**20
"""Characters copied in one call, during which no other visitor is served."""


class Texts:
    """Large texts go by digest, and in full only until the tab says that it has them."""

    def __init__(self, has: frozenset[str]) -> None:
        self.has = has
        self.missing: dict[str, str] = {}
        self._offered: set[str] = set()

    def send(self, text: str, digest: str | None = None) -> str:
        digest = digest or digest_of(text)
        if digest not in self.has:
            self.missing.update(self._next_piece(text, digest))
        return digest

    def send_parts(self, parts: Iterable[Part]) -> None:
        """Write the next parts of one text that the tab lacks. It asks until it has them all."""
        room = MAX_PIECE
        for part in parts:
            if room > 0 and part.digest not in self.has and part.digest not in self._offered:
                self.send(text := part.text(), part.digest)
                room -= len(text)
            # Steps of Undo share most parts, and must not each send more of them.
            self._offered.add(part.digest)

    def _next_piece(self, text: str, digest: str) -> dict[str, str]:
        """The text, or the first piece of a very long one that the tab lacks."""
        starts = range(0, len(text), MAX_PIECE)
        if len(starts) < 2:
            return {digest: text}
        for index, start in enumerate(starts):
            if (key := f"{digest}/{index}/{len(starts)}") not in self.has:
                return {key: text[start : start + MAX_PIECE]}
        return {}


def digest_of(text: str) -> str:
    digest = hashlib.sha256()
    for start in range(0, len(text), _AT_ONCE):
        digest.update(text[start : start + _AT_ONCE].encode())
    return digest.hexdigest()[:20]
