"""The inside of a probability block: a table, a default row and rows labelled by states."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice, product

import msgspec
import numpy as np

from ...errors import UnreadableFile
from ...factors.factor import Array
from ...names import clipped
from ...work import Effort, finish
from ..common.parsed import ParsedNetwork, ParsedNode, Shape
from ..common.scanner import NUMBER_COST, Passage, fault, numbers
from ..common.values import child_slowest
from .words import names

_States = tuple[tuple[str, ...], ...]
_ROWS = msgspec.json.Decoder(list[list[float]])
_AT_ONCE = 2**16
"""Characters of rows."""
_LABELS_AT_ONCE = 2**12


@dataclass(slots=True)
class Entries:
    """Still text, because no number is converted before the table's size has been checked."""

    table: Passage | None = None
    default: Passage | None = None
    runs: list[Passage] = field(default_factory=list)
    """Unbroken runs of rows such as "(no, yes) 0.9, 0.1;"."""


class Tables:
    """Makes the tables of one file. Large networks repeat fragments; each is converted once."""

    def __init__(self, draft: ParsedNetwork) -> None:
        self._draft = draft
        self._known: dict[object, Array] = {}
        self._labels: dict[_States, dict[str, int]] = {}

    def table(self, node: ParsedNode, entries: Entries, shape: Shape) -> Effort[Array]:
        states = tuple([tuple(self._draft.nodes[parent].states) for parent in node.parents])
        if entries.table or entries.default:
            return (yield from self._converted(node, entries, shape, states))
        key = (shape, states, *[text for text, _ in entries.runs])
        if key not in self._known:
            self._known[key] = yield from self._converted(node, entries, shape, states)
        return self._known[key]

    def _converted(
        self, node: ParsedNode, entries: Entries, shape: Shape, states: _States
    ) -> Effort[Array]:
        """Labelled rows go where their labels say; `table` or `default` fills the rest."""
        count, width = math.prod(shape[:-1]), shape[-1]
        if entries.table:
            table = child_slowest(node, (yield from numbers(*entries.table, count * width)), shape)
        else:
            table = np.empty((count, width))
            if entries.default:
                default = yield from numbers(*entries.default, width)
                node.check_count(default.size, (width,))
                table[:] = default
        filler = entries.table or entries.default
        whole = sum([text.count(";") for text, _ in entries.runs]) == count
        usual = (yield from self._usual_labels(states)) if whole else {}
        given = bytearray(count)
        batches = []
        for runs in _batches(entries.runs):
            rows = _Rows(node, runs, count)
            places = rows.places(states, usual)
            for row, place in enumerate(places):
                if given[place]:
                    raise rows.fault(row, f"{self._draft.row_name(node, place)} appears twice")
                given[place] = True
            table[places] = rows.values(width)
            batches.append((runs, places))
            yield NUMBER_COST * len(places) * (width if usual else width + len(states))
        node.row_line = partial(_row_line, node, batches, filler[1] if filler else 0)
        if not filler and 0 in given:
            raise node.fault(f"{self._draft.row_name(node, given.index(0))} is missing")
        return table

    def _usual_labels(self, states: _States) -> Effort[dict[str, int]]:
        """The place of each row, by its label as most tools spell it."""
        if states not in self._labels:
            places = self._labels[states] = {}
            labels = enumerate(map(", ".join, product(*states)))
            while some := {label: place for place, label in islice(labels, _LABELS_AT_ONCE)}:
                places |= some
                yield NUMBER_COST * len(some)
        return self._labels[states]


def _batches(runs: list[Passage]) -> Iterator[list[Passage]]:
    """Runs that are converted together. In a file with a comment on each row, each is short."""
    batch, length = [], 0
    for run in runs:
        batch.append(run)
        length += len(run[0])
        if length > _AT_ONCE:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch


def _row_line(
    node: ParsedNode, batches: list[tuple[list[Passage], list[int]]], elsewhere: int, place: int
) -> int:
    for runs, places in batches:
        if place in places:
            return _Rows(node, runs, len(places)).lines()[places.index(place)]
    return elsewhere


class _Rows:
    """Labelled rows of one block, converted all at once unless one is at fault."""

    def __init__(self, node: ParsedNode, runs: list[Passage], count: int) -> None:
        self._node = node
        # One row more than the table has room for is enough to show a repeat.
        self._runs = [(_split(text, count + 1), line) for text, line in runs]
        self._parts = [row.rpartition(")") for rows, _ in self._runs for row in rows]
        self.labels = [part[0].partition("(")[2] for part in self._parts]

    def lines(self) -> list[int]:
        lines = []
        for rows, line in self._runs:
            for row in rows:
                lines.append(line + row.count("\n", 0, row.find("(")))
                line += row.count("\n")
        return lines

    def fault(self, row: int, problem: str) -> UnreadableFile:
        return fault(self.lines()[row], problem)

    def places(self, states: _States, usual: dict[str, int]) -> list[int]:
        """Where each row belongs in the table."""
        with suppress(KeyError):
            return list(map(usual.__getitem__, self.labels))
        indices = [{state: i for i, state in enumerate(own)} for own in states]
        return [self._place(row, label, indices) for row, label in enumerate(self.labels)]

    def _place(self, row: int, label: str, indices: list[dict[str, int]]) -> int:
        given = names(label, len(indices))
        if len(given) != len(indices) or not self._parts[row][1]:
            parents = ", ".join(self._node.parents)
            raise self.fault(row, f"a row of {self._node.name} must name states for ({parents})")
        place = 0
        for parent, index, state in zip(self._node.parents, indices, given, strict=True):
            if state not in index:
                raise self.fault(row, f"{parent} has no state “{clipped(state)}”")
            place = place * len(index) + index[state]
        return place

    def values(self, width: int) -> Array:
        texts = [part[2] for part in self._parts]
        # As in `numbers`, JSON's parser is tried first; here it also keeps the rows apart.
        for spelled in (texts, (",".join(text.split()) for text in texts)):
            try:
                rows = _ROWS.decode("[[" + "],[".join(spelled) + "]]")
            except msgspec.DecodeError:
                continue
            if list(map(len, rows)) == [width] * len(texts):
                return np.fromiter(chain.from_iterable(rows), np.float64).reshape(-1, width)
        return np.array([self._row(*row, width) for row in zip(texts, self.lines(), strict=True)])

    def _row(self, text: str, line: int, width: int) -> Array:
        row = finish(numbers(text, line, width))
        if row.size != width:
            raise fault(line, f"a row of {self._node.name} has {row.size} numbers, not {width}")
        return row


def _split(run: str, most: int) -> list[str]:
    """A run with quotes is a single row, whose labels may hold semicolons."""
    return [run[:-1]] if '"' in run else run.split(";", most)[:-1]
