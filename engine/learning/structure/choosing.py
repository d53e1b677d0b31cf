"""The parents that a variable takes from those before it in an order.

It takes the one that gains most while any gains, then drops those that no longer do. Orders differ
little, so every step of that is remembered. Sets of variables are the bits of an integer.
"""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...factors.factor import Array
from .counter import Mask
from .families import FamilyScore


def members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def bits_of(names: Iterable[str], score: FamilyScore) -> int:
    return sum(1 << score.names.index(name) for name in names)


def names_of(bits: int, score: FamilyScore) -> list[str]:
    return [score.names[at] for at in members(bits)]


def ranked(gains: Array, tolerance: float, above: float = -math.inf) -> Iterator[int]:
    """The positions of the gains `above` a floor, highest first, and in order where they tie."""
    (kept,) = (gains > above).nonzero()
    level, tied = math.inf, list[int]()
    for at in kept[(-gains[kept]).argsort()].tolist():
        if gains.item(at) < level - tolerance:
            yield from sorted(tied)
            level, tied = gains.item(at), []
        tied.append(at)
    yield from sorted(tied)


class Choice(NamedTuple):
    score: float
    parents: int
    hinges: int
    """The variables whose coming before or after the child could change this choice."""


class Chooser:
    def __init__(
        self, score: FamilyScore, child: str, candidates: Mask, required: int, most: int, known: int
    ) -> None:
        """`known` is a good set of parents, which is taken where the greedy choice is worse."""
        self._score, self._child, self._candidates = score, child, candidates
        self._required, self._most = required, most
        self._wishes: dict[int, list[int]] = {}
        self._pruned: dict[int, tuple[float, int]] = {}
        self._known, self._known_score = known, self._family(known)

    def choose(self, before: int) -> Choice:
        parents, hinges = self._required, self._known
        if parents & ~before:
            return Choice(-math.inf, parents, parents)
        while True:
            if (wishes := self._wishes.get(parents)) is None:
                wishes = self._wishes[parents] = self._wished(parents)
            for wish in wishes:
                hinges |= wish
                if wish & before:
                    parents |= wish
                    break
            else:
                break
        if parents not in self._pruned:
            self._pruned[parents] = self._prune(parents)
        score, parents = self._pruned[parents]
        if not self._known & ~before and self._known_score > score + self._score.tolerance:
            return Choice(self._known_score, self._known, hinges)
        return Choice(score, parents, hinges)

    def _family(self, parents: int) -> float:
        return self._score.family(self._child, names_of(parents, self._score))

    def _wished(self, parents: int) -> list[int]:
        """The variables that would gain as one more parent, best first."""
        if parents.bit_count() >= self._most:
            return []
        score, among = self._score, self._candidates.copy()
        among[list(members(parents))] = False
        gains = score.gains(self._child, names_of(parents, score), among)
        return [1 << at for at in ranked(gains, score.tolerance, above=score.tolerance)]

    def _prune(self, parents: int) -> tuple[float, int]:
        now = self._family(parents)
        for parent in members(parents & ~self._required):
            if self._family(fewer := parents ^ 1 << parent) > now + self._score.tolerance:
                return self._prune(fewer)
        return now, parents
