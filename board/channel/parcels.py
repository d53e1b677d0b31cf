"""Messages that are too large for a host to carry whole. web/channel/parcel.js cuts them up.

A large file goes ahead in parts of its own, each decoded as it comes, since one call on 64 MB
would hold up every other visitor. In the message it stands as `{parcel: its number}`.
"""

import json
from base64 import b64decode
from collections import defaultdict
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
    file: int | None = None
    """The number of the file whose base64 this is. Otherwise it is the message's JSON."""


class Inbox:
    """Collects one parcel at a time, in order. A part that comes twice or early is ignored."""

    def __init__(self) -> None:
        self._parcel, self._held = "", 0
        self._pieces: defaultdict[int | None, list[bytes]] = defaultdict(list)

    @property
    def receipt(self) -> tuple[str, int]:
        """The parcel and how many of its parts have come, so that the tab sends the next."""
        return self._parcel, self._held

    def add(self, part: Part) -> object | None:
        """The plain values of the whole message, if this part completes it."""
        if part.parcel != self._parcel:
            self._parcel, self._held = part.parcel, 0
            self._pieces.clear()
        if not part.index == self._held < part.count:
            return None
        text = part.text.encode(errors="surrogatepass")
        self._pieces[part.file].append(text if part.file is None else b64decode(text))
        self._held += 1
        if self._held < part.count:
            return None
        whole = {file: b"".join(pieces) for file, pieces in self._pieces.items()}
        self._pieces.clear()

        def with_files(value: dict[str, int]) -> object:
            return whole[value[part.parcel]] if part.parcel in value else value

        message: object = json.loads(whole[None], object_hook=with_files)
        return message
