"""A document as one HTML file for printing, with no script and no outside request."""

from collections.abc import Sequence
from pathlib import Path

from board.shared import figure
from board.view import Drawing
from board.view.markup import escape

from . import mathematics
from .model import Document, Paragraph, Part, Table, Words

_STYLE = Path(__file__).with_name("page.css")


def as_page(document: Document) -> str:
    title = escape(document.title)
    sections = (
        f"<section><h2>{escape(heading)}</h2>{''.join(map(_part, parts))}</section>"
        for heading, parts in document.sections
    )
    return "\n".join(
        [
            f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title}</title>',
            '<meta name="viewport" content="width=device-width">',
            f"<style>\n{_STYLE.read_text('utf-8')}{figure.style()}</style></head><body>",
            f"<header><h1>{title}</h1>{escape(document.subtitle)}</header>",
            *sections,
            "</body></html>\n",
        ]
    )


def _part(part: Part) -> str:
    if isinstance(part, Drawing):
        return f"<figure>{figure.svg(part)}</figure>"
    if isinstance(part, Paragraph):
        return f"<p>{_words(part.words)}</p>"
    return "".join(map(_table, part.pieces()))


def _words(words: Words) -> str:
    def span(text: str, style: str) -> str:
        if style == "math":
            return f'<span class="math">{mathematics.as_html(text)}</span>'
        return f"<b>{escape(text)}</b>" if style == "bold" else escape(text)

    return "".join(span(*each) for each in words)


def _table(table: Table) -> str:
    def line(tag: str, cells: Sequence[Words]) -> str:
        kinds = ("number" * (column >= table.labels) for column in range(len(cells)))
        pairs = zip(kinds, map(_words, cells), strict=True)
        return (
            f"<tr>{''.join(f'<{tag} class={kind!r}>{cell}</{tag}>' for kind, cell in pairs)}</tr>"
        )

    head = f"<caption>{_words(table.caption)}</caption><thead>{line('th', table.header)}</thead>"
    return f"<table>{head}{''.join(line('td', row) for row in table.rows)}</table>"
