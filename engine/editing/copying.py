"""A table as text for a spreadsheet, and the way back from exactly that layout."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import product

from ..cells import check_paste_size, is_figure
from ..errors import TooLarge
from ..model.network import Network
from ..spelling import StateMatcher, defused

MAX_COPIED = 50_000

# Anything else may be taken for a formula, a date or a number: =A1, 1-2, Mar 5, 007.
_LEFT_ALONE = re.compile(r"[^\W\d]+( [^\W\d]+)*|[^\W\d]{1,2}[0-9]+|0|[1-9][0-9]{0,8}")


def as_text(name: str) -> str:
    """`name` as a cell that a spreadsheet keeps as it is."""
    return name if _LEFT_ALONE.fullmatch(name) else defused(f"'{name}")


def table_text(net: Network, name: str, rows: Iterable[Sequence[str]]) -> str:
    """`rows` under their headings and beside their labels, with tabs between the cells."""
    node = net[name]
    if node.table.size > MAX_COPIED:
        raise TooLarge(f"At most {MAX_COPIED:,} numbers can be copied. Save the network instead.")
    written = io.StringIO()
    writer = csv.writer(written, "excel-tab", lineterminator="\n")
    writer.writerow(map(as_text, (*node.parents, *(node.states or ["Utility"]))))
    labels = product(*(map(as_text, net[parent].states) for parent in node.parents))
    for given, cells in zip(labels, rows, strict=True):
        writer.writerow([*given, *map(_number, cells)])
    check_paste_size(written.getvalue())
    return written.getvalue()


def _number(cell: str) -> str:
    """A half-typed row may hold anything."""
    return cell if cell[:1] == "-" and is_figure(cell) else defused(cell)


def whole_table(net: Network, name: str, text: str) -> tuple[list[str], list[list[str]]] | None:
    """The parents' headings and the numbers, if `text` has the states and rows of this table."""
    node, lines = net[name], text.strip("\r\n").split("\n")
    count, states = len(node.parents), node.states or ("Utility",)
    if len(lines) != node.table.size // len(states) + 1:
        return None
    try:
        header, *rows = csv.reader(lines, "excel-tab")
    except csv.Error:
        return None
    if len(rows) + 1 < len(lines) or any(len(r) != count + len(states) for r in (header, *rows)):
        return None
    labels = [
        read_back(net[p].states, [row[i] for row in rows]) for i, p in enumerate(node.parents)
    ]
    in_order = product(*(net[parent].states for parent in node.parents))
    if read_back(states, header[count:]) != list(states) or any(
        found != wanted for found, wanted in zip(zip(*labels, strict=True), in_order, strict=False)
    ):
        return None
    return header[:count], [[cell.strip() for cell in row[count:]] for row in rows]


def read_back(names: Sequence[str], cells: Sequence[str]) -> list[str | None]:
    """The name in each cell. A spreadsheet may have dropped its apostrophe, or written TRUE."""
    written, match = {as_text(name): name for name in names}, StateMatcher(names)
    return [written.get(cell) or match(cell) for cell in cells]
