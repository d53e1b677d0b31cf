"""A file of cases as rows of text."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from ..errors import TooLarge, UnreadableFile
from ..formats.common.text import decoded, unpacked
from ..work import Progress, Work
from . import arff, workbooks

Rows = Iterator[Sequence[str]]

MAX_LINE = 2_000_000
_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_END = "\uffff"
_NETICA = re.compile(r"~->\[CASE-1\]->~|\A\s*//")
_NETICA_COMMENT = re.compile(r"(?<!\S)//.*|/\*(?s:.*?)(?:\*/|\Z)")


@dataclass(frozen=True)
class CaseSheet:
    """A sheet of a workbook, or a text read with one of the separators that it may have."""

    rows: Callable[[], Rows]
    length: int
    """About how many rows it has, to show progress by."""
    name: str = ""
    by_blanks: bool = False
    """Blanks part the cells, so none can be empty, and they part the words of a title too."""
    first_row: int = 1
    notes: Sequence[str] = ()


def sheets_of(data: bytes, encoding: str | None) -> Work[tuple[list[CaseSheet], list[str]]]:
    """Every way to read `data` as a table, and notes. The header will show which is meant."""
    data = unpacked(data)
    yield Progress(0)
    if data.startswith(_OLD_EXCEL):
        raise UnreadableFile("This workbook is an .xls or has a password. Save it as .xlsx or CSV.")
    if data.startswith(_ZIP):
        book = yield from workbooks.worksheets(data)
        return [CaseSheet(s.rows, s.length, s.name, notes=s.notes) for s in book], []
    text, notes = decoded(data, encoding)
    yield Progress(0)
    length = text.count("\n")
    yield Progress(0)
    if relation := arff.relation_of(text):
        return [CaseSheet(relation.rows, length, first_row=relation.first_row)], notes
    if _NETICA.search(text, 0, 2000):
        # Netica lines its columns up with runs of tabs, and writes * where there is no value.
        text = _NETICA_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
        text = text.replace("\t", " ")
    encoded = text.encode(errors="replace") + f"\n{_END}".encode()
    sheets = [CaseSheet(partial(_csv_rows, encoded, separator), length) for separator in ",;\t|"]
    return [*sheets, CaseSheet(partial(_csv_rows, encoded, " "), length, by_blanks=True)], notes


def _csv_rows(encoded: bytes, separator: str) -> Rows:
    lines = io.TextIOWrapper(io.BytesIO(encoded), "utf-8", newline="")
    checked: Iterator[str] = map(_checked, lines)
    if separator == " ":
        checked = (line.replace("\t", " ") for line in checked)
    number = 1
    try:
        for row in csv.reader(checked, delimiter=separator, skipinitialspace=True):
            if row and row[-1].endswith(_END):
                if row == [_END]:
                    return
                break
            yield row
            number += 1
    except csv.Error:
        pass
    raise UnreadableFile(f"Row {number}: a quote is not closed, or a cell is far too long.")


def _checked(line: str) -> str:
    if len(line) > MAX_LINE:
        raise TooLarge(f"A row of the file is longer than {MAX_LINE:,} characters.")
    return line
