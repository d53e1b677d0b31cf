"""Opening and saving, in whichever format a file is."""

import gzip
import os
import shutil
import uuid
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import get_args

from ..collector import collector_paused
from ..errors import EngineError, UnreadableFile
from ..limits import MAX_FILE_BYTES
from ..model.dynamic import Dynamic
from ..model.network import Network
from ..model.scene import Scene
from ..model.timeline import check_timeline, findings_beyond, scene_of, unrolled_steps
from ..work import STRETCH, Effort, Progress, Work, finish, paced, part
from . import xdsl
from .catalogue import FORMATS, format_to_save, reader_for
from .common.joining import joined
from .common.parent_order import ParentOrder
from .common.parsed import Reading
from .common.text import BYTES_A_CHARACTER, decoding, file_bytes, unpacking
from .common.writing import UnwritableFile, Written

FilePath = str | os.PathLike[str]

_A_NUMBER, _A_NODE = 22, 300
"""About how many characters each takes in a file."""


def read(
    path: FilePath, encoding: str | None = None, parent_order: ParentOrder | None = None
) -> tuple[Scene, list[str]]:
    """The scene in a file, and notes on whatever had to be adjusted or guessed.

    `parent_order` overrules what an XDSL or UAI file shows of whether pyAgrum wrote it.
    """
    path = _as_path(path, UnreadableFile)
    return read_bytes(file_bytes(path), path.name, encoding, parent_order)


def load(path: FilePath, parent_order: ParentOrder | None = None) -> Network | Dynamic:
    """The network in a file, which is a Dynamic if it is in time."""
    scene = read(path, parent_order=parent_order)[0]
    return scene.dynamic or scene.network


def read_bytes(
    data: bytes, filename: str, encoding: str | None = None, parent_order: ParentOrder | None = None
) -> tuple[Scene, list[str]]:
    """Like `read`, for a file that is already in memory."""
    found = reading(data, filename, encoding, parent_order)
    return found.scene, found.notes


def reading(
    data: bytes, filename: str, encoding: str | None = None, parent_order: ParentOrder | None = None
) -> Reading:
    """Like `read_bytes`, with the parent order that was used."""
    with collector_paused():
        return finish(reading_work(data, filename, encoding, parent_order))


def reading_work(
    data: bytes, filename: str, encoding: str | None = None, parent_order: ParentOrder | None = None
) -> Work[Reading]:
    if parent_order not in (None, *get_args(ParentOrder)):
        raise UnreadableFile(f"The parent order is 'standard' or 'pyagrum', not {parent_order!r}.")
    text, notes = yield from part(_text((yield from unpacking(data)), encoding), 0, 0.1)
    if not text or text.isspace():
        raise UnreadableFile("Line 1: the file is empty.")
    found = yield from part(reader_for(text, filename)(text, parent_order), 0.1, 1)
    return replace(found, notes=notes + found.notes)


def _text(data: bytes, encoding: str | None) -> Work[tuple[str, list[str]]]:
    pieces, notes = decoding(data, encoding)
    texts, length = [next(pieces)], 0
    for piece in pieces:
        texts.append(piece)
        length += len(piece)
        yield Progress(length / len(data), BYTES_A_CHARACTER * len(data))
    return joined(texts), notes


def write_text(model: Network | Dynamic | Scene, format: str) -> tuple[str, list[str]]:
    """The text of a file in one of `FORMATS`, and notes on what that format could not hold."""
    model = scene_of(model) if isinstance(model, Dynamic) else model
    scene = model if isinstance(model, Scene) else Scene(model)
    pieces, notes = unwritten(scene, format)
    text = joined(pieces)
    return text, notes + too_long(text, format)


def text_work(scene: Scene, format: str) -> Work[str]:
    """The text of `write_text`, as work that yields."""
    pieces, _ = unwritten(scene, format)
    length = sum(_A_NUMBER * node.table.size + _A_NODE for node in scene.network.values())
    length += 2 * sum(len(own.packed) for own in scene.enclosures.values())
    return joined((yield from paced(_gathered(pieces), length, BYTES_A_CHARACTER * length)))


def _gathered(pieces: Iterable[str]) -> Effort[list[str]]:
    texts, batch, length = [], [], 0
    for piece in pieces:
        batch.append(piece)
        if (length := length + len(piece)) >= STRETCH:
            texts.append("".join(batch))
            yield length
            batch, length = [], 0
    return [*texts, *batch]


def unwritten(scene: Scene, format: str) -> Written:
    """What refuses a scene, or needs a note, shows before any table is written."""
    writer = FORMATS[format].writer if format in FORMATS else None
    if writer is None:
        keys = ", ".join(key for key, known in FORMATS.items() if known.writable)
        raise UnwritableFile(f"The formats that can be written are {keys}; {format} is not one.")
    check_timeline(scene)
    pieces, notes = writer(scene)
    if scene.timeline and format != "json" and not (format == "xdsl" and xdsl.holds_time(scene)):
        notes.append(
            f"The file holds steps 0 to {unrolled_steps(scene) - 1} as a plain network, which no "
            "longer repeats. A Bayesboard file keeps the network in time, and its timeline."
        )
    known = scene.evidence or scene.interventions or findings_beyond(scene)
    if known and not FORMATS[format].keeps_findings:
        notes.append("Findings and interventions are kept only in a Bayesboard file.")
    if scene.lesson and format != "json":
        notes.append("The lesson is kept only in a Bayesboard file.")
    return pieces, notes


def too_long(text: str, format: str) -> list[str]:
    note = f"The file is over {MAX_FILE_BYTES >> 20} MB, too large to open here again."
    return [note] if len(text) > MAX_FILE_BYTES and FORMATS[format].reader else []


def save(net: Network | Dynamic | Scene, path: FilePath) -> list[str]:
    """Write the format that the extension names, gzipped if it ends in .gz. Returns the notes."""
    path = _as_path(path, UnwritableFile)
    if not isinstance(net, Network | Dynamic | Scene):
        raise UnwritableFile(f"Give a Network or a Scene to save, not {type(net).__name__}.")
    text, notes = write_text(net, format_to_save(path.name))
    data = text.encode(errors="replace")
    if path.suffix.lower() == ".gz":
        data = gzip.compress(data, compresslevel=6, mtime=0)
    try:
        _replace(path.resolve(), data)
    except OSError as error:
        raise UnwritableFile(f"{path} cannot be saved: {error.strerror}.") from None
    return notes


def _as_path(path: FilePath, error: type[EngineError]) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise error(f"{path!r} is not the path of a file.")
    return Path(path)


def _replace(path: Path, data: bytes) -> None:
    """The old file stays whole until the new one is complete on the disk."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(path, partial)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
