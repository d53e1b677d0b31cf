"""Cases: for each one, the state of every variable that was recorded."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..cells import parse_number
from ..errors import InvalidNetwork, UnreadableFile
from ..factors.factor import Array
from ..formats.common.text import file_bytes
from ..formats.files import FilePath
from ..model.network import Network
from ..model.nodes import Node
from ..names import clipped, listing
from ..spelling import is_missing
from ..work import Progress, Work, finish
from .arff import WEIGHTS
from .columns import Column, Columns, read_columns
from .values import MISSING, Values, first_number, positions, proposed

_MOST_WEIGHT = 10**15
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_DATE = re.compile(
    rf"\d{{4}}-\d\d-\d\d( .*)?|\d\d?[./]\d\d?[./]\d{{4}}|\d\d?[-. ]+{_MONTH}|{_MONTH}[- ]\d\d"
)


class UnknownValue(UnreadableFile):
    """A cell names no state of its variable."""


@dataclass(frozen=True)
class Cases:
    states: Mapping[str, NDArray[np.signedinteger]]
    """For each recorded variable, the position of its state in each row, or MISSING."""
    count: int
    """How many rows hold a case."""
    incomplete: int
    """How many of them have an empty cell."""
    notes: list[str]
    weights: Array | None = None
    """How many cases each row stands for, if the file says."""

    @property
    def total(self) -> float:
        """How many cases the rows stand for."""
        return self.count if self.weights is None else float(self.weights.sum())


def read_cases(
    path: FilePath,
    net: Network,
    encoding: str | None = None,
    *,
    header: Sequence[str] | None = None,
    values: Values | None = None,
) -> Cases:
    """The cases in a file with one column a variable of `net`.

    `header` names the columns of a file that does not. `values` says which state a value means,
    as in `{"Frost": {"0": "no", "1": "yes", "9": None}}`, where None is a missing value.
    """
    for name, meanings in (values or {}).items():
        for state in meanings.values():
            if isinstance(state, str):
                net.node(name).index(state)
    return cases_of(read_columns(file_bytes(Path(path)), net, encoding, header), net, values)


def cases_of(columns: Columns, net: Network, values: Values | None = None) -> Cases:
    return finish(cases_work(columns, net, values))


def cases_work(columns: Columns, net: Network, values: Values | None) -> Work[Cases]:
    states, markers, unknown = {}, set(), []
    for done, (name, column) in enumerate(columns.of.items()):
        yield Progress(done / len(columns.of))
        found = positions(column, net[name].states, (values or {}).get(name, {}))
        if None in found:
            value = column.values[found.index(None)]
            unknown.append((column.first_with(value), name, value))
            continue
        kind = np.min_scalar_type(-len(net[name].states))
        states[name] = np.array(found, kind)[column.codes]
        markers |= {v.strip() for v, at in zip(column.values, found, strict=True) if at == MISSING}
    if unknown:
        row, name, value = min(unknown)
        problem = _unknown(net[name], columns.of[name], value.strip(), first_number(net, columns))
        raise UnknownValue(f"Row {columns.first_row + row}: {problem}")
    known = sum((own != MISSING).astype(np.int16) for own in states.values())
    count = int(np.count_nonzero(known))
    if not count:
        raise UnreadableFile(f"There are no cases under the header in row {columns.first_row - 1}.")
    notes = list(columns.notes)
    if markers := markers - {""}:
        notes.append(f"{listing(sorted(markers))} counted as empty.")
    weights = None
    if columns.weights:
        weights = _weights(columns.weights, np.asarray(known) > 0, columns.first_row)
        notes.append(f"Each row counts as often as its weight says: {weights.sum():,.10g} in all.")
    return Cases(states, count, count - int(np.count_nonzero(known == len(states))), notes, weights)


def _unknown(node: Node, column: Column, value: str, first: int) -> str:
    problem = (
        f"“{clipped(value)}” is not one of the states of {node.name}, "
        f"which are {listing(node.states)}."
    )
    if _DATE.fullmatch(value):
        return f"{problem} It is a date: Excel turns entries such as 1-2 into dates."
    if len(column.values) <= 2 * len(node.states) + 10:
        meant = proposed(column, node.states, first).get(value)
        if isinstance(meant, str):
            return f"{problem} It may be a code for {meant}."
    return problem


def _weights(column: Column, filled: NDArray[np.bool_], first_row: int) -> Array:
    numbers = np.full(len(column.values), np.nan)
    for code, value in enumerate(column.values):
        try:
            numbers[code] = np.nan if is_missing(value) else parse_number(value, probability=False)
        except InvalidNetwork as error:
            row = first_row + column.first_with(value)
            raise UnreadableFile(f"Row {row}, {WEIGHTS}: {error}") from None
    weights: Array = np.where(filled, numbers[column.codes], 0.0)
    if (wrong := ~((weights >= 0) & (weights <= _MOST_WEIGHT))).any():
        row = first_row + int(wrong.argmax())
        raise UnreadableFile(f"Row {row}: {WEIGHTS} must be a number of cases, from 0 up.")
    return weights
