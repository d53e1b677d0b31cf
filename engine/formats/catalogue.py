"""The table of formats, and how a file is matched to one."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ..errors import UnreadableFile
from ..model.scene import Scene
from ..work import Effort, Work, paced, part
from . import bif, dagitty, hugin, native, netica, snippets, uai, xdsl, xmlbif
from .common.parent_order import ParentOrder
from .common.parsed import ParsedNetwork, Reading
from .common.scanner import C_SYNTAX
from .common.text import BYTES_A_CHARACTER
from .common.writing import UnwritableFile, Written

Reader = Callable[[str, ParentOrder | None], Work[Reading]]
Writer = Callable[[Scene], Written]

_USUAL_EFFORT = 16
"""Of parsing a character of a file of small tables."""


@dataclass(frozen=True)
class Format:
    name: str
    extensions: tuple[str, ...]
    """The first is the one to save with."""
    reader: Reader | None = None
    opening: str = "(?!)"
    """A pattern for how its files begin."""
    writer: Writer | None = None
    keeps_findings: bool = False

    @property
    def writable(self) -> bool:
        return self.writer is not None


def _drafted(parse: Callable[[str], Effort[ParsedNetwork]]) -> Reader:
    def reader(text: str, parent_order: ParentOrder | None) -> Work[Reading]:
        memory = BYTES_A_CHARACTER * len(text)
        draft = yield from part(paced(parse(text), _USUAL_EFFORT * len(text), memory), 0, 0.5)
        return (yield from part(draft.finish(parent_order, memory), 0.5, 1))

    return reader


def _native(text: str, _: ParentOrder | None) -> Work[Reading]:
    return Reading((yield from native.loading(text)), [])


# The declaration, comments and DTD that may come before the root element.
_PROLOGUE = r"(?:\s++|<!--.*?-->|<\?[^>]*+>|<!(?!--)[^<>]*+>?|\]\s*+>)*+"

FORMATS = {
    "json": Format(
        "Bayesboard",
        (".json",),
        _native,
        r'\s*+\{\s*+"',
        lambda scene: (native.dump_pieces(scene), []),
        keeps_findings=True,
    ),
    "bif": Format(
        "BIF",
        (".bif",),
        _drafted(bif.parse),
        rf"{C_SYNTAX.gap}(?:network|variable|probability)\b[^\n{{]*+\s*+\{{",
        bif.write,
    ),
    "xmlbif": Format(
        "XMLBIF",
        (".xml", ".xmlbif", ".bifxml"),
        _drafted(xmlbif.parse),
        rf"{_PROLOGUE}<(?i:bif)\b",
        xmlbif.write,
    ),
    "xdsl": Format(
        "GeNIe XDSL", (".xdsl",), _drafted(xdsl.parse), rf"{_PROLOGUE}<smile\b", xdsl.write
    ),
    "net": Format(
        "Hugin NET",
        (".net", ".oobn"),
        _drafted(hugin.parse),
        rf"{hugin.SYNTAX.gap}(?:net|class\s++\w++){hugin.SYNTAX.gap}\{{",
        hugin.write,
    ),
    "dne": Format(
        "Netica DNE", (".dne", ".dnet"), _drafted(netica.parse), rf"{C_SYNTAX.gap}bnet\s"
    ),
    "uai": Format("UAI", (".uai",), _drafted(uai.parse), rf"{uai.SYNTAX.gap}(?:BAYES|MARKOV)\s"),
    "dagitty": Format(
        "dagitty",
        (".txt", ".dagitty", ".dag"),
        _drafted(dagitty.parse),
        dagitty.OPENING,
        dagitty.write,
    ),
    "python": Format("Python", (".py",), writer=snippets.for_engine, keeps_findings=True),
    "pgmpy": Format("pgmpy", (".pgmpy.py",), writer=snippets.for_pgmpy, keeps_findings=True),
}


def _by_extension(filename: str) -> str | None:
    name = filename.lower().removesuffix(".gz")
    keys = {extension: key for key, known in FORMATS.items() for extension in known.extensions}
    return keys.get(max(filter(name.endswith, keys), key=len, default=""))


def reader_for(text: str, filename: str) -> Reader:
    """The text decides before the extension does: tools save XML as .bif, and BIF as .xml."""
    readers = {key: known.reader for key, known in FORMATS.items() if known.reader}
    named = _by_extension(filename)
    # dagitty's opening may come after any text, so it overrules no other extension.
    rivals = [key for key in readers if key != "dagitty" or named in (None, key)]
    key = next((key for key in rivals if re.match(FORMATS[key].opening, text, re.DOTALL)), named)
    if key not in readers:
        names = ", ".join(FORMATS[key].name for key in readers)
        raise UnreadableFile(f"Line 1: the file does not begin as any of these do: {names}.")
    return readers[key]


def format_to_save(filename: str) -> str:
    key = _by_extension(filename)
    if key is None or not FORMATS[key].writable:
        endings = dict.fromkeys(known.extensions[0] for known in FORMATS.values() if known.writable)
        raise UnwritableFile(f"To save {filename}, end its name in one of {', '.join(endings)}.")
    return key
