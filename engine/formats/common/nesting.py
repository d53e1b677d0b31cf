"""JSON from outside. Its parser recurses, and in a browser a full stack ends Python for good."""

from typing import TypeVar

import msgspec
import numpy as np

from ...errors import UnreadableFile
from ...work import Effort, finish

MAX_DEPTH = 100
_PIECE = 2**20
_UNMARKED = bytes(set(range(256)) - set(b'"[]{}'))
_STEP = np.array([(byte in b"[{") - (byte in b"]}") for byte in range(256)], np.int8)

T = TypeVar("T")


def decode_json(text: str | bytes, kind: type[T]) -> T:
    """As msgspec decodes it, and with its errors, unless it is nested too deeply."""
    finish(checking_depth(text))
    return msgspec.json.decode(text, type=kind)


def checking_depth(text: str | bytes) -> Effort[None]:
    depth, in_text, escape = 0, False, b""
    for start in range(0, len(text), _PIECE):
        cut = text[start : start + _PIECE]
        yield len(cut) // 4
        content = escape + (cut.encode(errors="replace") if isinstance(cut, str) else cut)
        if b"\\" in content:
            content = content.replace(b"\\\\", b"")
            escape = b"\\" if content.endswith(b"\\") else b""
            content = content.replace(b'\\"', b"")
        piece = np.frombuffer(content.translate(None, _UNMARKED), np.uint8)
        if not piece.size:
            continue
        quoted = np.logical_xor.accumulate(piece == ord('"')) ^ in_text
        depths = depth + np.cumsum(_STEP[piece] * ~quoted)
        if depths.max() > MAX_DEPTH:
            raise UnreadableFile(f"It is nested too deeply: the limit is {MAX_DEPTH} levels.")
        depth, in_text = depths[-1], quoted[-1]
