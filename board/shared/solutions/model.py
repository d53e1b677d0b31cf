"""A document as plain values. No text in it is escaped: that is each writer's job."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from board.view import Drawing

_COLUMNS_ACROSS = 7
"""How many columns of numbers fit across a sheet."""


class Span(NamedTuple):
    text: str
    style: Literal["plain", "bold", "math"] = "plain"
    """Mathematics is the board's own LaTeX, in which names went through `text.math_name`."""


Words = Sequence[Span]


@dataclass(frozen=True)
class Paragraph:
    words: Words


@dataclass(frozen=True)
class Table:
    caption: Words
    header: Sequence[Words]
    rows: Sequence[Sequence[Words]]
    labels: int
    """The first so many columns are words, and the rest numbers."""

    def pieces(self) -> Iterator["Table"]:
        """Tables narrow enough for paper. Each repeats the labels."""
        width = max(map(len, [self.header, *self.rows]))
        for first in range(self.labels, max(width, self.labels + 1), _COLUMNS_ACROSS):
            header, *rows = (
                [*row[: self.labels], *row[first : first + _COLUMNS_ACROSS]]
                for row in [self.header, *self.rows]
            )
            caption = [*self.caption, *[Span(" (continued)")] * (first > self.labels)]
            yield replace(self, caption=caption, header=header, rows=rows)


Part = Paragraph | Table | Drawing


class Section(NamedTuple):
    heading: str
    parts: Sequence[Part]


class Document(NamedTuple):
    title: str
    subtitle: str
    sections: Sequence[Section]
