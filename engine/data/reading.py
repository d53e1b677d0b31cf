"""From a path, an open file or a DataFrame to cases."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import EngineError, InvalidQuery, UnreadableFile
from ..formats.common.text import file_bytes
from ..limits import MAX_FILE_BYTES
from ..model.network import Network, require_network
from ..names import Names, as_names, clipped, listing
from ..spelling import Matcher
from ..work import Progress, Work, finish
from . import bins
from .arff import WEIGHTS
from .cases import Cases, node_matcher
from .columns import Columns
from .frames import frame_columns
from .headers import Headers
from .layouts import headings_of, plain_layout
from .matching import cases_of, weights_of
from .sheets import CaseSheet, sheets_of, tops
from .tables import Layout, table_work
from .values import Meaning, Values, respelled
from .variables import Proposal, is_measured, proposal, remarks

_EXTENSIONS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".arff", ".cas")


def read_cases(
    source: Any,
    net: Network | None = None,
    encoding: str | None = None,
    *,
    weights: str | None = None,
    sheet: str | None = None,
    header: Sequence[str] | None = None,
    values: Values | None = None,
    continuous: bool | Names = False,
) -> Cases:
    """The cases in a file, given by its path or open, or in a DataFrame.

    With `net`, they are on its variables and states. Without, each column becomes a variable.
    `weights` names the column that counts each row, and `header` the columns of a file that does
    not. `values` says which state a value means, as in `{"Frost": {"0": "no", "9": None}}`, where
    None is a missing value. Without `net`, `continuous` names the columns to keep as numbers, or is
    True for all that hold fractions or would be binned. With it, its continuous nodes are those.
    """
    if net is not None:
        require_network(net)
        if continuous:
            raise InvalidQuery("The network says which nodes are continuous. Omit `continuous`.")
        for name, meanings in (values or {}).items():
            for state in meanings.values():
                if isinstance(state, str):
                    net.node(name).index(state)
    if hasattr(source, "iloc") and hasattr(source, "columns"):
        frame = source if header is None else _headed(source, header)
        table = frame_columns(frame)
        columns = _named(table, list(table.of), net, weights)
    else:
        data, encoding = _content(source, encoding)
        columns = finish(columns_work(data, net, encoding, header, weights, sheet))
    if net is None:
        return _on_own_variables(columns, values or {}, continuous)
    return cases_of(columns, net, values)


def _headed(frame: Any, header: Sequence[str]) -> Any:
    if len(header) != len(frame.columns):
        problem = f"has {len(frame.columns)} columns, but {len(header)} names were given for them"
        raise UnreadableFile(f"The table {problem}.")
    return frame.set_axis(list(header), axis=1).iloc[:, [at for at, n in enumerate(header) if n]]


def _content(source: Any, encoding: str | None) -> tuple[bytes, str | None]:
    if isinstance(source, str | os.PathLike) and "\0" not in str(source):
        return file_bytes(Path(source)), encoding
    if not hasattr(source, "read"):
        kind = type(source).__name__
        raise UnreadableFile(f"Give a path, an open file or a DataFrame to read, not {kind}.")
    try:
        content = source.read(MAX_FILE_BYTES + 1)
    except UnicodeError:
        raise UnreadableFile("The file was opened in the wrong encoding. Give its path.") from None
    except (OSError, ValueError) as error:
        raise UnreadableFile(f"The file cannot be read: {error}") from None
    if isinstance(content, str):
        return content.encode(errors="replace"), "utf-8"
    return bytes(content), encoding


def read_columns(
    data: bytes, net: Network, encoding: str | None = None, header: Sequence[str] | None = None
) -> Columns:
    """From the bytes of a file. Unless given, the header is the row that names most variables."""
    return finish(columns_work(data, net, encoding, header))


def columns_work(
    data: bytes,
    net: Network | None,
    encoding: str | None = None,
    header: Sequence[str] | None = None,
    weights: str | None = None,
    sheet: str | None = None,
) -> Work[Columns]:
    """Under the names of the variables of `net`, or with none under their own headings."""
    sheets, notes = yield from sheets_of(data, encoding)
    yield Progress(0)
    layout = layout_of(sheets_named(sheets, sheet), net, header)
    headings, wanted = [heading for heading in layout.headings if heading], None
    counted = Matcher(headings)(weights or WEIGHTS)
    if net is not None and (counted or not weights):
        wanted = {*nodes_for(headings, net).values(), *counted}
    table = yield from table_work(sheets, layout, wanted)
    return _named(replace(table, notes=[*notes, *table.notes]), headings, net, weights)


def holds_cases(filename: str, data: bytes | None = None) -> bool:
    """Whether a file's name says so. With `data`, whether a file of any name looks like a table."""
    if filename.lower().removesuffix(".gz").endswith(_EXTENSIONS):
        return True
    if data is None or re.search(
        rb"->|<-|\A\W*[<{]|\{\s*\n", data[:2000].replace(b"~->[CASE-1]->~", b"")
    ):
        return False
    try:
        sheets, _ = finish(sheets_of(data, None))
        layout = plain_layout(sheets)
    except EngineError:
        return False
    sheet = next(own for own in sheets if own.separator == layout.separator)
    rows = [row for _, row in tops([sheet])[0][0][1]][-3:]
    return len(rows) == 3 and len(layout.headings) > 1 and len(set(map(len, rows))) == 1


def sheets_named(sheets: list[CaseSheet], name: str | None) -> list[CaseSheet]:
    names = [sheet.name for sheet in sheets if sheet.name]
    if not name or not names:
        return sheets
    if not (found := Matcher(names)(name)):
        raise UnreadableFile(f"The workbook has no sheet {name}. It has {listing(names)}.")
    return [sheet for sheet in sheets if sheet.name == found[0]]


def layout_of(sheets: list[CaseSheet], net: Network | None, header: Sequence[str] | None) -> Layout:
    if net is None and header is None:
        return plain_layout(sheets)
    headers = Headers(sheets, Network() if net is None else net)
    return headers.layout(headers.best() if header is None else headers.given(header))


def nodes_for(headings: Sequence[str], net: Network) -> dict[str, str]:
    """The heading that names each node, by its name or else its display name."""
    match = node_matcher(net)
    found = {heading: heading for heading in headings if match(heading) == [heading]}
    for heading in headings:
        if len(names := match(heading)) == 1:
            found.setdefault(names[0], heading)
    place = {heading: at for at, heading in enumerate(dict.fromkeys(headings))}
    return {name: found[name] for name in sorted(found, key=lambda n: place[found[n]])}


def _named(
    table: Columns, headings: list[str], net: Network | None, weights: str | None
) -> Columns:
    """With the weights set apart, and the columns under the names of the nodes, if any."""
    if net is None:
        return table.weighted(weights)
    if weights or not node_matcher(net)(WEIGHTS):
        table = table.weighted(weights)
    found = nodes_for(list(table.of), net)
    if not found:
        raise UnreadableFile("None of the columns is named after a variable.")
    notes, used = list(table.notes), {*found.values(), *table.weights}
    unnamed = set(headings_of([""] * (len(headings) + 1)))
    if unused := [clipped(h) for h in headings if h not in used and h not in unnamed]:
        notes.append(f"Columns that name no variable were left out: {listing(unused, 5)}.")
    columns = {}
    for name, heading in found.items():
        cuts, column = bins.cuts_of(net[name].states), table.of[heading]
        columns[name] = column.binned(cuts) if cuts else column
    return replace(table, of=columns, notes=notes)


def proposals_work(table: Columns) -> Work[dict[str, Proposal]]:
    weights, found = weights_of(table), {}
    for done, (heading, column) in enumerate(table.of.items()):
        yield Progress(done / len(table.of))
        found[heading] = proposal(heading, column, weights)
    return found


def _on_own_variables(table: Columns, values: Values, continuous: bool | Names) -> Cases:
    named = () if isinstance(continuous, bool) else as_names(continuous)
    told = {
        name: respelled(column, values[name]) for name, column in table.of.items() if name in values
    }
    if unknown := [name for name in (*values, *named) if name not in table.of]:
        raise UnreadableFile(
            f"There is no column {unknown[0]}. The columns are {listing(table.of)}."
        )
    table = replace(table, of={**table.of, **told})
    if not any(len(column.codes) for column in table.of.values()):
        raise UnreadableFile("There are no cases under the header.")
    proposals = finish(proposals_work(table))
    if continuous is True:
        named = tuple(name for name, own in proposals.items() if is_measured(table.of[name], own))
    proposals |= dict.fromkeys(named, Proposal())
    kept = {name: own for name, own in proposals.items() if not own.objection}
    notes = remarks(proposals)
    if not kept:
        raise UnreadableFile(" ".join(["No column holds the states of a variable.", *notes]))
    columns = {
        n: table.of[n].binned(own.cuts) if own.cuts else table.of[n] for n, own in kept.items()
    }
    net = Cases({name: own.states for name, own in kept.items()}, {}).network()
    meanings: dict[str, dict[str, Meaning]] = {n: dict(own.meanings) for n, own in kept.items()}
    meanings |= {name: dict(values.get(name, {})) for name in named}
    return cases_of(replace(table, of=columns, notes=[*table.notes, *notes]), net, meanings)
