"""A document as LaTeX that pdfLaTeX compiles, and that stays on the paper however long a name."""

import re
from collections.abc import Sequence
from itertools import groupby

from board.view import Drawing, text
from board.view.document import document as whole

from .model import Document, Paragraph, Part, Table, Words
from .picture import PREAMBLE, tikz

_PREAMBLE = (
    r"\usepackage[margin=2cm]{geometry}\usepackage{amsmath,array,booktabs,longtable}"
    "\n"
    r"\setlength\parindent{0pt}\setlength\parskip{5pt}\setlength\tabcolsep{4pt}"
    r"\setlength\LTleft{0pt}\setlength\LTpre{4pt}\setlength\LTpost{4pt}"
    "\n" + PREAMBLE
)
_LETTERS_ACROSS = 90
_ROWS_UNBROKEN = 18
_LONG_RUN = re.compile(r"\S{13,}")
_NAME_IN_MATH = re.compile(r"\\text\{((?:\\.|[^\\{}]|\{[^{}]*\})*)\}")
_PIECE_OF_NAME = re.compile(r"(?:\\[A-Za-z]+\{[^{}]*\}|\\.|\{\}|.){1,24}", re.DOTALL)
_SUBSCRIPTS = re.compile("[₀-₉]+")
_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "01234567890123456789-")
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹⁻]+")
_SIGNS = str.maketrans({"▸": r"$\triangleright$", "✕": r"$\times$", "\u202f": r"\,"})


def as_latex(document: Document) -> str:
    blocks = [
        rf"\raggedright{{\LARGE\bfseries {_text(document.title)}\par}}",
        _text(document.subtitle),
    ]
    for heading, parts in document.sections:
        blocks.append(rf"\subsection*{{{_text(heading)}}}")
        # Tables that follow each other share a paragraph, and so stand side by side if they fit.
        for tabular, run in groupby(parts, lambda part: isinstance(part, Table)):
            blocks.append(("\n" if tabular else "\n\n").join(map(_part, run)))
    return whole(_PREAMBLE, "\n\n".join(blocks))


def _part(part: Part) -> str:
    if isinstance(part, Drawing):
        return tikz(part)
    if isinstance(part, Paragraph):
        return _words(part.words)
    return "\n".join(map(_table, part.pieces()))


def _text(words: str, narrow: bool = True) -> str:
    """A line may break anywhere in a long word, as a last resort."""
    marked = _LONG_RUN.sub(lambda run: "\0".join(re.findall(".{1,4}", run[0])), words)
    latex = text.latex(marked if narrow else words)
    latex = latex.replace("\0", r"\penalty5000{}").translate(_SIGNS)
    for digits, command in (_SUBSCRIPTS, r"\textsubscript{"), (_SUPERSCRIPTS, r"\textsuperscript{"):
        for run in sorted(set(digits.findall(latex)), key=len, reverse=True):
            latex = latex.replace(run, command + run.translate(_DIGITS) + "}")
    return latex


def _math(latex: str) -> str:
    def in_pieces(name: re.Match[str]) -> str:
        pieces = _PIECE_OF_NAME.findall(name[1])
        return r"\allowbreak".join(rf"\text{{{piece}}}" for piece in pieces)

    # KaTeX takes a colour as #rrggbb, and Greek letters and dots as they are.
    latex = re.sub(r"\\textcolor\{#(\w{6})\}", r"\\textcolor[HTML]{\1}", latex)
    return "$" + _NAME_IN_MATH.sub(in_pieces, latex).replace("…", r"\dots{}") + "$"


def _words(words: Words, narrow: bool = False) -> str:
    def span(content: str, style: str) -> str:
        if style == "math":
            return _math(content)
        written = _text(content, narrow or max(map(len, content.split()), default=0) > 30)
        return rf"\textbf{{{written}}}" if style == "bold" else written

    return "".join(span(*each) for each in words)


def _table(table: Table) -> str:
    lines = [table.header, *table.rows] if table.header else table.rows
    widths = [max(map(_length, column)) + 2 for column in zip(*lines, strict=True)]
    narrow = sum(widths) > _LETTERS_ACROSS

    def line(cells: Sequence[Words]) -> str:
        # The braces keep a name that starts with [ or * from being read as an option.
        return " & ".join(f"{{{_words(cell, narrow)}}}" for cell in cells) + r" \\"

    columns = _wrapping(widths, table.labels) if narrow else "l" * table.labels
    columns += "r" * (len(widths) - table.labels) * (not narrow)
    head = rf"\toprule {line(table.header)} \midrule" if table.header else r"\toprule"
    body = "\n".join([*map(line, table.rows), r"\bottomrule"])
    caption = _words(table.caption)
    if narrow or len(table.rows) > _ROWS_UNBROKEN or _length(table.caption) > _LETTERS_ACROSS:
        opening = rf"\par {caption}\par\nopagebreak\begin{{longtable}}{{{columns}}}"
        return "\n".join([opening, rf"{head}\endhead", body, r"\end{longtable}"])
    opening = rf"\begin{{tabular}}[t]{{@{{}}l@{{}}}}{{{caption}}}\\\begin{{tabular}}{{{columns}}}"
    return "\n".join([opening, head, body, r"\end{tabular}\\[-4pt]\mbox{}\end{tabular}\qquad"])


def _length(words: Words) -> int:
    """In letters. pdfLaTeX shows one that it lacks as its code point, which is wider."""
    return sum(5 if ord(letter) > 0x2E7F else 1 for span in words for letter in span.text)


def _wrapping(widths: Sequence[int], labels: int) -> str:
    """Columns that share the line. The widest give up their room first."""
    most = max(widths)
    while most > 1 and sum(min(width, most) for width in widths) > _LETTERS_ACROSS:
        most -= 1
    return "".join(
        rf">{{\ragged{'right' if column < labels else 'left'}\arraybackslash}}"
        rf"p{{\dimexpr{min(width, most) / (_LETTERS_ACROSS + 1):.3f}\linewidth-2\tabcolsep}}"
        for column, width in enumerate(widths)
    )
