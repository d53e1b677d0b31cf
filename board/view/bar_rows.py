"""The bars of all cards, kept end to end. A large network has thousands at each click."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from engine.factors.factor import Array

from . import numerals
from .drawing import Bars


class BarRow(NamedTuple):
    spans: Mapping[str, tuple[int, int]]
    """Where each card's states start and stop."""
    values: Array
    texts: list[str]
    """The distinct ones."""
    text_numbers: NDArray[np.intp]
    """For each value, the place of its text."""

    @classmethod
    def of(cls, beliefs: Mapping[str, Array]) -> Self:
        spans = pairwise(accumulate(map(len, beliefs.values()), initial=0))
        values = np.concatenate([np.empty(0), *beliefs.values()])
        return cls(dict(zip(beliefs, spans, strict=True)), values, *numerals.tabulated(values))

    def span(self, name: str) -> slice:
        return slice(*self.spans.get(name, (0, 0)))


@dataclass(frozen=True, eq=False)
class RowBars(Mapping[str, Bars]):
    """Each card's `Bars`, which are made only when they are asked for."""

    names: Mapping[str, object]
    now: BarRow
    before: BarRow
    special: dict[str, Bars] = field(default_factory=dict)
    """Those that say more than the rows do."""

    def __getitem__(self, name: str) -> Bars:
        if name in self.special or name not in self.names:
            return self.special[name]
        now, before, span = self.now, self.before, self.now.span(name)
        texts = [now.texts[number] for number in now.text_numbers[span].tolist()]
        marks = before.values[before.span(name)].tolist()
        return Bars(now.values[span].tolist(), texts, marks or None)

    def __contains__(self, name: object) -> bool:
        return name in self.names

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)
