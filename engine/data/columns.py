"""The columns of a sheet that are named after a network's variables."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

import numpy as np
from numpy.typing import NDArray

from ..errors import TooLarge, UnreadableFile
from ..limits import MAX_FILE_BYTES
from ..model.network import Network
from ..names import clipped, listing
from ..spelling import folded
from ..work import Progress, Work, finish
from .arff import WEIGHTS
from .headers import Header, Headers
from .sheets import Rows, sheets_of
from .workbooks import UNCOMPUTED, Spread

MAX_ROWS = 5_000_000
MAX_CELLS = MAX_FILE_BYTES // 2
MAX_VALUES = 10_000
_CELLS_AT_ONCE = 8_000


@dataclass(frozen=True)
class Column:
    values: list[str]
    """Its distinct texts, in order of appearance."""
    codes: NDArray[np.int16]
    """For each row, the position of its text in `values`."""

    def first_with(self, value: str) -> int:
        """How many rows come before the first that holds `value`."""
        return int(np.argmax(self.codes == self.values.index(value)))


@dataclass(frozen=True)
class Columns:
    """The texts of the cells, which edits of states and edges can reuse."""

    of: dict[str, Column]
    first_row: int
    """The number that a spreadsheet shows beside the first row under the header."""
    notes: list[str]
    weights: Column | None = None


def read_columns(
    data: bytes, net: Network, encoding: str | None = None, header: Sequence[str] | None = None
) -> Columns:
    """From the bytes of a file. Unless given, the header is the row that names most variables."""
    return finish(columns_work(data, net, encoding, header))


def columns_work(
    data: bytes, net: Network, encoding: str | None, header: Sequence[str] | None
) -> Work[Columns]:
    sheets, notes = yield from sheets_of(data, encoding)
    yield Progress(0)
    headers = Headers(sheets, net)
    found = headers.best() if header is None else headers.given(header)
    sheet, places = found.sheet, _places(found)
    if sheet.name:
        notes.append(f"The cases are from the sheet {sheet.name}.")
    notes += filter(None, [*sheet.notes, found.note])
    others = {c.strip(): at for at, c in enumerate(found.cells) if not found.matches[at]}
    weights = next((cell for cell in others if folded(cell) == folded(WEIGHTS)), "")
    if weights:
        places[weights] = others.pop(weights)
    if unused := [clipped(cell) for cell in others if cell]:
        notes.append(f"Columns that name no variable were left out: {listing(unused, 5)}.")
    rows: Rows = islice(sheet.rows(), found.number - sheet.first_row + 1, None)
    if headers.states_in(found, found.cells) < found.named():
        # Files that were joined repeat their header, which here cannot be mistaken for a case.
        repeats = [found.cells, found.cells[1:]] if found.note else [found.cells]
        rows = ([] if row in repeats else row for row in rows)
    columns = yield from _columns(rows, found, places)
    for name, column in columns.items():
        if UNCOMPUTED in column.values:
            raise UnreadableFile(
                f"Row {found.number + 1 + column.first_with(UNCOMPUTED)}: the cell of {name} is a "
                "formula with no stored value. Open the workbook in a spreadsheet and save it."
            )
    counted = columns.pop(weights, None)
    return Columns(columns, found.number + 1, notes, counted)


def _places(header: Header) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, (cell, names) in enumerate(zip(header.cells, header.matches, strict=True)):
        if len(names) > 1:
            raise UnreadableFile(f"Row {header.number}: “{cell}” fits both {listing(names[:2])}.")
        if names and places.setdefault(names[0], place) != place and not isinstance(cell, Spread):
            raise UnreadableFile(f"Row {header.number}: two columns are named {names[0]}.")
    if not places:
        raise UnreadableFile("None of the columns is named after a variable.")
    return places


class _Codes(dict[str, int]):
    """Numbers each new text."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __missing__(self, text: str) -> int:
        if len(self) >= MAX_VALUES:
            raise TooLarge(f"The column {self._name} has over {MAX_VALUES:,} different values.")
        return self.setdefault(text, len(self))


def _columns(rows: Rows, header: Header, places: dict[str, int]) -> Work[dict[str, Column]]:
    codes = {name: _Codes(name) for name in places}
    parts = {name: [np.empty(0, np.int16)] for name in places}
    width, count = len(header.cells), 0
    while batch := list(islice(rows, max(_CELLS_AT_ONCE // width, 100))):
        _tidy(batch, header, header.number + count + 1)
        count += len(batch)
        if count > MAX_ROWS or count * len(places) > MAX_CELLS:
            raise TooLarge(f"The limit for cases is {MAX_ROWS:,} rows and {MAX_CELLS:,} cells.")
        cells = list(zip_longest(header.cells, *batch, fillvalue=""))
        for name, place in places.items():
            parts[name].append(
                np.fromiter(map(codes[name].__getitem__, cells[place][1:]), np.int16)
            )
        yield Progress(count / max(count, header.sheet.length))
    return {name: Column(list(codes[name]), np.concatenate(parts[name])) for name in places}


def _tidy(batch: list[Sequence[str]], header: Header, first: int) -> None:
    """Drop empty cells past the header's end. Full ones mean that the row has shifted."""
    width = len(header.cells)
    if max(map(len, batch)) > width:
        for at, row in enumerate(batch):
            if "".join(row[width:]).strip():
                problem = f"has more cells than the {width} of the header in row {header.number}"
                raise UnreadableFile(f"Row {first + at} {problem}.")
            batch[at] = row[:width]
    if header.sheet.by_blanks:
        for at, row in enumerate(batch):
            if len(row) < width and any(row):
                raise UnreadableFile(
                    f"Row {first + at} has fewer than {width} cells, and blanks cannot show which "
                    "is missing. Write NA for a missing value."
                )
