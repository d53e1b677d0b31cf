"""The columns of a table, each held as its distinct texts and a code a row."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from ..caching import cached_property
from ..cells import parse_number
from ..errors import InvalidNetwork, UnreadableFile
from ..factors.factor import Array
from ..names import listing
from ..spelling import Matcher, folded, is_missing
from . import bins
from .arff import WEIGHTS

MAX_VALUES = 10_000

_HUGE = 1e300
_DIGIT = re.compile(r"\d")
_THOUSANDS = re.compile(r"\s*[-+]?[1-9]\d{0,2},\d{3}\s*")


@dataclass(frozen=True, eq=False)
class Column:
    values: Sequence[str]
    """Its distinct texts, in order of appearance."""
    codes: NDArray[np.signedinteger]
    """For each row, the position of its text in `values`."""
    numbers: Array | None = None
    """If it is held as numbers, NaN where a row has none. A row that has one has the text ""."""
    declared: Sequence[str] = ()
    """The states that the source lists for it, in order."""
    crowded: bool = False
    """Whether it has too many texts to keep. It is then held as if it were empty."""
    separator: str = ""
    """What parted its cells, which shows what a comma in a number means."""

    def first_with(self, value: str) -> int:
        """How many rows come before the first that holds `value`."""
        return int(np.argmax(self.codes == self.values.index(value)))

    def first(self, rows: int) -> "Column":
        """Its first rows. As `values` are in order of appearance, theirs come first."""
        codes, numbers = self.codes[:rows], None if self.numbers is None else self.numbers[:rows]
        return replace(
            self, values=self.values[: int(codes.max()) + 1], codes=codes, numbers=numbers
        )

    @cached_property
    def measured(self) -> "Column":
        """The same, held as numbers. Only the texts that are no numbers are left in `values`."""
        if self.numbers is not None:
            return self
        numbers = numbers_in(self.values, self.separator)
        words = {"": 0}
        codes = [words.setdefault(text, len(words)) for text in _words(self.values, numbers)]
        return Column(list(words), np.array(codes, np.int16)[self.codes], numbers[self.codes])

    @property
    def is_numbers(self) -> bool:
        """Whether it holds a number, and nothing else but missing values."""
        first = next((value for value in self.values if not is_missing(value)), "")
        if self.numbers is None and not are_numbers([first], self.separator):
            return False
        return all(map(is_missing, self.measured.values))

    def binned(self, cuts: Sequence[float]) -> "Column":
        """With the label of its bin in place of each number, which is kept beside it."""
        own, labels = self.measured, bins.labels(cuts)
        assert own.numbers is not None
        found = bins.bin_of(own.numbers, cuts)
        words = dict.fromkeys([*labels, *own.values])
        moved = np.array(list(map({text: at for at, text in enumerate(words)}.get, own.values)))
        codes = np.where(found < 0, moved[own.codes], found).astype(np.int16)
        # Where bins were written out, no numbers lie behind them.
        whole = not any(map(Matcher(labels), own.values))
        return Column(list(words), codes, own.numbers if whole else None, labels)


@dataclass(frozen=True, eq=False)
class Columns:
    """The texts of the cells, which edits of states and edges can reuse."""

    of: Mapping[str, Column]
    first_row: int = 1
    """The number that a spreadsheet shows beside the first row under the header."""
    notes: Sequence[str] = ()
    weights: Mapping[str, Column] = field(default_factory=dict)
    """The column that says how often each row counts, if any, under its heading."""
    blanks_count: bool = False
    """Whether a row with no value is a case, and not a gap in a sheet."""

    def weighted(self, heading: str | None = None) -> "Columns":
        """With that column as the weights. The default is NumCases, if it is there."""
        if heading is None:
            heading = next((own for own in self.of if folded(own) == folded(WEIGHTS)), "")
        if not heading:
            return self
        if len(found := Matcher(self.of)(heading)) != 1:
            raise UnreadableFile(
                f"There is no column {heading} to take the weights from. "
                f"The columns are {listing(self.of)}."
            )
        others = {name: own for name, own in self.of.items() if name != found[0]}
        return replace(self, of=others, weights={found[0]: self.of[found[0]]})


class Collector:
    """Gathers a column a block at a time. Past MAX_VALUES texts, it keeps numbers as numbers."""

    def __init__(self, separator: str = "") -> None:
        self._separator = separator
        self._known: dict[str, int] = {}
        self._codes = [np.empty(0, np.int16)]
        self._numbers: list[Array] | None = None
        self._rows, self._crowded = 0, False

    def add(self, texts: Sequence[str], which: NDArray[np.integer]) -> None:
        """Rows that hold `texts[which]`."""
        near = self._numbers is None and len(self._known) + len(texts) > MAX_VALUES
        if near and len(self._known.keys() | texts) > MAX_VALUES:
            so_far = self.column().measured
            assert so_far.numbers is not None
            self._known = {text: at for at, text in enumerate(so_far.values)}
            self._codes, self._numbers = [so_far.codes.astype(np.int16)], [so_far.numbers]
        self._rows += len(which)
        if self._crowded:
            return
        if self._numbers is not None:
            numbers = numbers_in(texts, self._separator)
            self._numbers.append(numbers[which])
            texts = _words(texts, numbers)
        known = self._known
        codes = [known.setdefault(text, len(known)) for text in texts]
        if len(known) > MAX_VALUES:
            self._crowded, self._known, self._codes, self._numbers = True, {}, [], []
        else:
            self._codes.append(np.array(codes, np.int16).take(which))

    def column(self, declared: Sequence[str] = ()) -> Column:
        if self._crowded:
            return Column([""], np.zeros(self._rows, np.int8), crowded=True)
        numbers = None if self._numbers is None else np.concatenate(self._numbers)
        codes = np.concatenate(self._codes)
        return Column(list(self._known), codes, numbers, declared, separator=self._separator)


def numbers_in(texts: Sequence[str], separator: str = "") -> Array:
    """NaN for each text that is no number."""
    numbers = np.array([_number(text, separator) for text in texts], float)
    return np.where(np.abs(numbers) < _HUGE, numbers, np.nan)


def are_numbers(texts: Sequence[str], separator: str = "") -> bool:
    """It stops at the first that is none, since a word takes longest to rule out."""
    return all(abs(_number(text, separator)) < _HUGE for text in texts)


def _number(text: str, separator: str) -> float:
    if "_" in text:  # Python would read the state 0_5 as five.
        return math.nan
    if "," in text and _THOUSANDS.fullmatch(text):
        # A file with semicolons has decimal commas, and one with commas has none.
        text = text.replace(",", {";": ".", ",": ""}.get(separator, ","))
    elif text.count(",") == 1 and "." not in text:
        text = text.replace(",", ".")
    try:
        return float(text)
    except ValueError:
        pass
    try:
        plain = "/" not in text and _DIGIT.search(text)
        return float(parse_number(text, probability=False)) if plain else math.nan
    except InvalidNetwork:
        return math.nan


def _words(texts: Sequence[str], numbers: Array) -> list[str]:
    return [
        text if word else "" for text, word in zip(texts, np.isnan(numbers).tolist(), strict=True)
    ]
