"""A cursor over text, shared by the formats that are made of words, strings and brackets."""

import re
from collections.abc import Callable

import msgspec
import numpy as np

from ...errors import TooLarge, UnreadableFile
from ...factors.factor import Array
from ...limits import MAX_TABLE_ENTRIES, MAX_VARIABLES
from ...names import clipped
from ...work import Effort

STRING = r'"(?:[^"\\]++|\\.)*+"'

MAX_PARTS = 60 * MAX_VARIABLES
MAX_FIELD = 2_000_000

PART_COST, NUMBER_COST = 200, 16
"""The effort of reading a statement or a row, and a number. That of passing a character is 1."""

Passage = tuple[str, int]
"""Some text, and the line on which it starts."""

_ESCAPED = {'"': '"', "\\": "\\", "n": "\n", "r": "\r", "t": "\t"}
_TO_ESCAPE = {ord(sign): "\\" + code for code, sign in _ESCAPED.items()}
_ESCAPED |= {f"x{ord(sign):02x}": sign for sign in ";=/({}vp"}
# A backslash that ends a line joins it to the next.
_ESCAPE = re.compile(rf"\\({'|'.join(map(re.escape, _ESCAPED))}|" + r"\n[ \t]*)")
_JSON_NUMBERS = msgspec.json.Decoder(list[float])
_PIECE = 2**18
_SEPARATOR = re.compile(r"[\s,]")


def fault(line: int, problem: str) -> UnreadableFile:
    return UnreadableFile(f"Line {line}: {problem.removesuffix('.')}.")


def last_line(text: str) -> int:
    tail = text[-_PIECE:]  # Stripping the whole text would copy it.
    return text.count("\n") - tail.count("\n", len(tail.rstrip())) + 1


def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.DOTALL)


class Syntax:
    """Patterns for a language with quoted strings and one style of comment."""

    def __init__(self, comment: str, sign: str, lone_sign: str = "(?!)") -> None:
        """A `comment` begins with `sign`; `lone_sign` matches that where it begins none."""
        self.gap = rf"\s*+(?:(?:{comment})\s*+)*+"
        self.skip = pattern(self.gap).match
        self._sign = sign
        self._special = f"{STRING}|{comment}|{lone_sign}"
        self._string_or_comment = pattern(rf"({STRING})|{comment}")

    def run_without(self, stops: str) -> str:
        """A pattern for text up to one of `stops` that is outside all strings and comments."""
        return rf'(?:[^{stops}"{self._sign}]++|{self._special})*+'

    def without_comments(self, text: str) -> str:
        """`text` with its comments blanked out and its lines where they were."""
        if self._sign not in text:
            return text
        blanked, count = self._string_or_comment.subn(
            lambda found: found[1] or " " + "\n" * found[0].count("\n"), text, count=MAX_PARTS + 1
        )
        check_parts(count)
        return blanked


C_SYNTAX = Syntax(r"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+\*/", "/", r"/(?!\*)")


def unbracketed(text: str) -> str:
    """A nested list, flat. Every format that nests a table does so in row-major order."""
    return text.replace("(", " ").replace(")", " ")


def unquoted(word: str) -> str:
    """A word as it is, or what a quoted string says. Unknown escapes stay as they are."""
    if not word.startswith('"'):
        return word
    if "\\" not in word:
        return word[1:-1]
    return _ESCAPE.sub(lambda found: _ESCAPED.get(found[1], ""), word[1:-1])


def quoted(text: str, masked: str = "(?!)") -> str:
    """`masked` matches the signs that another tool would take for syntax, even inside quotes."""
    escaped = re.sub(masked, lambda sign: rf"\x{ord(sign[0]):02x}", text.translate(_TO_ESCAPE))
    return f'"{escaped}"'


def check_parts(count: int) -> None:
    """Each statement, element or comment costs far more than the few bytes that can spell it."""
    if count > MAX_PARTS:
        raise TooLarge(f"The file has more than {MAX_PARTS:,} statements, elements or comments.")


def bounded(text: str) -> str:
    """`text`, which is no table and is about to be split into names."""
    if len(text) > MAX_FIELD:
        raise TooLarge(f"The text “{clipped(text)}” is over {MAX_FIELD:,} characters long.")
    return text


def numbers(
    text: str, line: int, most: int = MAX_TABLE_ENTRIES, plain: Callable[[str], str] = str
) -> Effort[Array]:
    """The numbers in `text`, which starts on `line`. Blanks or commas part them.

    `plain` takes a format's own signs out of a piece of the text.
    """
    pieces: list[Array] = []
    start = 0
    # A piece at a time, because a list of words takes ten times the room of the text.
    while start < len(text) or not pieces:
        if sum(map(len, pieces)) > most:
            raise fault(line, f"there are far more numbers here than the {most:,} that fit")
        cut = _SEPARATOR.search(text, start + _PIECE)
        end = cut.start() if cut else len(text)
        words = plain(text[start:end]).replace(",", " ").split()
        try:
            pieces.append(_converted(words))
        except ValueError:
            word = next(word for word in words if not is_number(word))
            line += text.count("\n", 0, text.find(word, start))
            raise fault(line, f"“{clipped(word)}” is not a number") from None
        start = end
        yield NUMBER_COST * len(words)
    return pieces[0] if len(pieces) == 1 else np.concatenate(pieces)


def _converted(words: list[str]) -> Array:
    """Most files spell numbers as JSON does, and its parser is much the fastest at hand."""
    try:
        values = _JSON_NUMBERS.decode(f"[{','.join(words)}]")
    except msgspec.DecodeError:
        values = list(map(float, words))
    return np.array(values)


def is_number(word: str) -> bool:
    try:
        float(word)
    except ValueError:
        return False
    return True


class Scanner:
    """Always rests on the first character of a token, or at the end."""

    def __init__(self, text: str, syntax: Syntax) -> None:
        self.text = text
        self._gap = syntax.skip
        self._counted = self._taken = 0
        self._line = 1
        self.move_to(0)

    def move_to(self, offset: int) -> None:
        self.at: int = self._gap(self.text, offset).end()  # type: ignore[union-attr]

    @property
    def done(self) -> bool:
        return self.at >= len(self.text)

    @property
    def line(self) -> int:
        """Counted on from the last time it was asked, so that asking often stays linear."""
        self._line += self.text.count("\n", self._counted, self.at)
        self._counted = self.at
        return self._line

    def sees(self, literal: str) -> bool:
        return self.text.startswith(literal, self.at)

    def accept(self, literal: str) -> bool:
        if not self.text.startswith(literal, self.at):
            return False
        self.move_to(self.at + len(literal))
        return True

    def take(self, wanted: re.Pattern[str]) -> re.Match[str] | None:
        found = wanted.match(self.text, self.at)
        if found:
            self.move_to(found.end())
        return found

    def need(self, wanted: re.Pattern[str], what: str) -> re.Match[str]:
        found = wanted.match(self.text, self.at)
        if not found:
            raise self.missing(what)
        self._taken += 1
        check_parts(self._taken)
        self.move_to(found.end())
        return found

    def missing(self, what: str) -> UnreadableFile:
        if self.done:
            return fault(last_line(self.text), f"the file ends where {what} should follow")
        found = self.text[self.at : self.at + 41].split("\n")[0].rstrip()
        return fault(self.line, f"expected {what}, but found “{clipped(found)}”")
