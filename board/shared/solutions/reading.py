"""A panel's HTML as the parts of a document, so that paper and screen share one wording."""

from collections.abc import Iterable
from html.parser import HTMLParser

from board.view import Block, Drawing, Scrolling

from .model import Paragraph, Part, Section, Span, Table, Words

MOST_NODES_DRAWN = 40
_CONTROLS = ("button", "label", "summary")
_BREAKS = ("p", "div", "br", "h3")
_ISOLATES = dict.fromkeys([0x2067, 0x2069])


def section(heading: str, *content: Block | Drawing | Iterable[Block]) -> Section:
    """Drawings, and the words, formulas and tables of blocks. Controls and charts are left out."""
    reader = _Reader()
    for item in content:
        if not isinstance(item, Drawing):
            for block in [item] if isinstance(item, Block) else item:
                reader.read(block)
        elif len(item.graph.nodes) <= MOST_NODES_DRAWN:
            reader.parts.append(item)
        else:
            reader.read(f"The graph is left out, since it has over {MOST_NODES_DRAWN} nodes.")
    return Section(heading, reader.parts)


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[Part] = []
        self._words: list[Span] = []
        self._bold = self._in_control = 0
        self._in_table = self._headed = False
        self._caption: Words = ()
        self._rows: list[list[Words]] = []
        self._labels = 0

    def read(self, block: Block) -> None:
        if isinstance(block, str | Scrolling):
            self.feed(f"<div>{block if isinstance(block, str) else block.html}</div>")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        own = dict(attrs)
        self._bold += tag == "b"
        self._in_control += tag in _CONTROLS
        if tag in _BREAKS or tag == "table":
            self._end_paragraph()
        if latex := own.get("data-latex"):
            self._words.append(Span(latex, "math"))
        elif tag == "table":
            self._in_table, self._headed, self._caption, self._rows = True, False, (), []
        elif tag == "tr":
            self._rows.append([])
        elif tag in ("td", "th") and len(self._rows) == 1:
            self._headed = tag == "th"
            before = self._labels if self._rows[0] else 0
            self._labels = before + ("bb-number" not in (own.get("class") or ""))

    def handle_endtag(self, tag: str) -> None:
        self._bold -= tag == "b"
        self._in_control -= tag in _CONTROLS
        if tag in _BREAKS:
            self._end_paragraph()
        elif tag == "caption":
            self._caption = self._take()
        elif tag in ("td", "th"):
            self._rows[-1].append(self._take())
        elif tag == "table":
            header = self._rows.pop(0) if self._headed else []
            self.parts.append(Table(self._caption, header, self._rows, self._labels))
            self._in_table = False

    def handle_data(self, data: str) -> None:
        if not self._in_control:
            self._words.append(Span(data.translate(_ISOLATES), "bold" if self._bold else "plain"))

    def _take(self) -> Words:
        words, self._words = self._words, []
        return words

    def _end_paragraph(self) -> None:
        if not self._in_table and any(span.text.strip() for span in self._words):
            self.parts.append(Paragraph(self._take()))
