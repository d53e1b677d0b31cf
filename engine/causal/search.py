"""What the searches for constraints share: the ways to shrink a district, and a limit on work."""

from collections.abc import Iterator
from typing import NamedTuple

from ..errors import TooLarge
from .projection import Nodes, Projection

MAX_SEARCH_STEPS = 2_000_000
"""Nodes visited in one search. Twelve observed nodes never come near it."""


class Claim(NamedTuple):
    """Among the variables in `scope`, the last depends only on those in `blanket`."""

    scope: Nodes
    blanket: Nodes

    def covers(self, other: "Claim") -> bool:
        return other.scope <= self.scope and self.blanket & other.scope <= other.blanket


class Search:
    def __init__(self, projection: Projection, what: str) -> None:
        self._projection, self._what, self._steps = projection, what, 0

    def spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_SEARCH_STEPS:
            largest = max(map(len, self._projection.districts))
            raise TooLarge(
                f"The search for {self._what} stopped at its limit of {MAX_SEARCH_STEPS:,} steps. "
                f"It grows with the districts, and the largest here has {largest:,} variables."
            )

    def shrunk(
        self, last: str, district: Nodes, within: Nodes, seen: set[Nodes]
    ) -> Iterator[tuple[Nodes, Nodes]]:
        """The smaller districts of `last` that summing out a descendant set of `within` leaves.

        Each comes with the least such set. Any set that leaves the same district says less, so
        there is no need to try them all. Those in `seen` are not shrunk further; new ones join it.
        """
        projection, found, frontier = self._projection, {district}, [district]
        if len(district) == 1:
            return
        spare = projection.ordered(district - projection.ancestors([last], within))
        below = {name: projection.descendants([name], within) for name in spare}
        self.spend(len(district) + sum(map(len, below.values())))
        for larger in frontier:
            for name in filter(larger.__contains__, spare):
                smaller = projection.district(last, larger - below[name])
                self.spend(len(smaller))
                if smaller in found:
                    continue
                found.add(smaller)
                edge = [v for v in district - smaller if projection.siblings[v] & smaller]
                yield smaller, frozenset().union(*map(below.__getitem__, edge))
                if smaller not in seen:
                    seen.add(smaller)
                    frontier.append(smaller)
