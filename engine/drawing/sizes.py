"""What is drawn, and how large."""

import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Protocol

Point = tuple[float, float]
Size = tuple[int, int]

WINDOW = (780, 560)
"""The part of the canvas that a network fills in a 1280×720 window."""
WIDEST = 300


class Dag(Protocol):
    """What a layout reads of a Graph. The model draws itself, so it is not imported here."""

    @property
    def nodes(self) -> tuple[str, ...]: ...
    @property
    def edges(self) -> tuple[tuple[str, str], ...]: ...
    @property
    def hidden(self) -> frozenset[str]: ...
    @property
    def topological_order(self) -> tuple[str, ...]: ...
    @property
    def parents_of(self) -> Mapping[str, tuple[str, ...]]: ...
    @property
    def children_of(self) -> Mapping[str, tuple[str, ...]]: ...


def outline_size(title: str, diamond: bool = False) -> Size:
    width = text_width(title, 20)
    if diamond:
        return min(max(140, width + 70), WIDEST), 88
    return min(max(58, width + 36), WIDEST), 54


def text_width(text: str, font_size: int) -> int:
    """An estimate, in pixels."""
    return round(font_size * sum(map(_ems, text)))


@lru_cache(maxsize=4096)
def _ems(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    return 0.61 if letter.isupper() else 0.51
