"""From a file's bytes to its text."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import chardet

from ...errors import EngineError, TooLarge, UnreadableFile
from ...limits import MAX_FILE_BYTES
from ...work import Progress, Work, finish
from .joining import joined

BYTES_A_CHARACTER = 6
"""Held while a file is read: its bytes, its text, and the parts that are cut from that."""
_AT_ONCE = 2**18
_GZIP = b"\x1f\x8b"
_DECLARED = 0.95
"""chardet's confidence in an encoding that the file itself names."""


def file_bytes(path: Path) -> bytes:
    """The file, or enough of it to show that it is past the limit."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UnreadableFile(f"{path} cannot be opened: {error.strerror}.") from None


def unpacked(data: bytes) -> bytes:
    """`data`, gunzipped if need be, and within the limit."""
    return finish(unpacking(data))


def unpacking(data: bytes) -> Work[bytes]:
    check_file_size(len(data))
    if not data.startswith(_GZIP):
        return data
    archive, pieces = gzip.GzipFile(fileobj=io.BytesIO(data)), []
    try:
        while piece := archive.read(_AT_ONCE):
            pieces.append(piece)
            check_file_size(archive.tell())
            yield Progress(0)
    except (OSError, EOFError, zlib.error):
        raise UnreadableFile("The gzip archive is damaged or cut short.") from None
    return b"".join(pieces)


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLarge(f"The file holds more than the limit of {MAX_FILE_BYTES >> 20} MB.")


def _detected(data: bytes) -> tuple[str, bool]:
    """The encoding that the bytes declare or most look like, and whether that is a mere guess."""
    plain = data.isascii()
    found = chardet.detect(
        data,
        # In seven bits, only an escape can change the encoding further on.
        max_bytes=_AT_ONCE if plain and b"\x1b" not in data else len(data) + 1,
        prefer_superset=not plain,
        exclude_encodings=["hz", "utf-7"],  # They would find escapes in plain ASCII.
    )
    if found["encoding"] is None:
        raise UnreadableFile("Line 1: the file is not text. If it is binary, export it as text.")
    return found["encoding"], _is_code_page(found["encoding"]) and found["confidence"] < _DECLARED


def _is_code_page(encoding: str) -> bool:
    return not encoding.lower().startswith(("utf", "ascii"))


def code_page(data: bytes) -> str | None:
    """The legacy encoding that a file would be read in, for a user to confirm or change."""
    with suppress(EngineError):
        data = unpacked(data)
        if not data.isascii() and _is_code_page(encoding := _detected(data)[0]):
            return encoding
    return None


def decoded(data: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """The text, with every line ending in \\n, and a note if its encoding is a guess."""
    pieces, notes = decoding(data, encoding)
    return joined(pieces), notes


def decoding(data: bytes, encoding: str | None) -> tuple[Iterator[str], list[str]]:
    """Like `decoded`, with the text a piece at a time."""
    chosen, guessed = (encoding, False) if encoding else _detected(data)
    doubt = f"The text was read as {chosen}. If a name looks wrong, pick another encoding."
    return _pieces(data, chosen), [doubt] if guessed else []


def _pieces(data: bytes, encoding: str) -> Iterator[str]:
    source = io.BytesIO(data)
    try:
        reader = io.TextIOWrapper(source, encoding)
        piece = reader.read(_AT_ONCE).removeprefix("\ufeff")
        while following := reader.read(_AT_ONCE):
            yield piece
            piece = following
        yield piece.rstrip("\x1a")
    except LookupError:
        raise UnreadableFile(f"There is no text encoding called {encoding}.") from None
    except UnicodeError as error:
        at = source.tell() - len(getattr(error, "object", data)) + getattr(error, "start", 0)
        line = data.count(b"\n", 0, max(at, 0)) + 1
        raise UnreadableFile(
            f"Line {line} is not {encoding} text. Pick another encoding."
        ) from None
