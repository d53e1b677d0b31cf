"""Messages that are too large for a host to carry whole. web/channel/parcel.js cuts them up."""

from typing import Annotated

import msgspec

MAX_PART = 4_000_000
MAX_PARTS = 135
"""Enough for the longest string that a browser can hold."""


class Part(msgspec.Struct):
    parcel: str
    index: int
    count: Annotated[int, msgspec.Meta(ge=1, le=MAX_PARTS)]
    text: Annotated[str, msgspec.Meta(max_length=MAX_PART)]


class Inbox:
    """Collects one parcel at a time, in order. A part that comes twice or early is ignored."""

    def __init__(self) -> None:
        self._parcel, self._held = "", 0
        self._texts: list[str] = []

    @property
    def receipt(self) -> tuple[str, int]:
        """The parcel and how many of its parts have come, so that the tab sends the next."""
        return self._parcel, self._held

    def add(self, part: Part) -> str | None:
        """The whole text, if this part completes it."""
        if part.parcel != self._parcel:
            self._parcel, self._held, self._texts = part.parcel, 0, []
        if not part.index == self._held < part.count:
            return None
        self._texts.append(part.text)
        self._held += 1
        if self._held < part.count:
            return None
        whole, self._texts = "".join(self._texts), []
        return whole
