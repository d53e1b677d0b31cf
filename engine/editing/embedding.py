"""Laying some nodes of one graph on those of another, so that none of their edges is lost."""

from collections.abc import Mapping

from ..model.graph import Graph

_MAX_STEPS = 3000

Options = Mapping[str, Mapping[str, int]]
"""For each node, the nodes that it may lie on, with a score. Among equals, the first is taken."""


class Embedder:
    """A branch-and-bound search. All its calls share one allowance of steps."""

    def __init__(self, small: Graph, large: Graph, options: Options, fixed: Mapping[str, str]):
        """`fixed` places the nodes of `small` that have no options and change their name."""
        self._small, self._large, self._options = small, large, options
        self._steps = _MAX_STEPS
        self._open = {
            a: [b for b in sorted(own, key=own.__getitem__, reverse=True) if self._fit(a, b, fixed)]
            for a, own in options.items()
        }

    @property
    def exhausted(self) -> bool:
        return self._steps <= 0

    def score(self, found: Mapping[str, str]) -> int:
        return sum(self._options[a][b] for a, b in found.items())

    def best(self, without: str | None = None, at_least: int = 0) -> dict[str, str]:
        """The places with the highest score, or none if an edge must be lost."""
        free = {a: [b for b in own if b != without] for a, own in self._open.items()}
        return self._extended({}, free, at_least)

    def _fit(self, a: str, b: str, fixed: Mapping[str, str]) -> bool:
        small, large = self._small, self._large
        return all(
            len(ends) <= len(others)
            and all(end in self._options or fixed.get(end, end) in others for end in ends)
            for ends, others in (
                (small.parents_of[a], large.parents_of[b]),
                (small.children_of[a], large.children_of[b]),
            )
        )

    def _extended(
        self, placed: dict[str, str], free: dict[str, list[str]], at_least: int
    ) -> dict[str, str]:
        self._steps -= 1
        if not all(free.values()) or len(set().union(*free.values())) < len(free):
            return {}
        bound = self.score(placed | {a: own[0] for a, own in free.items()})
        if bound < at_least or not free:
            return placed if bound >= at_least else {}
        a, best = min(free, key=lambda name: len(free[name])), {}
        for b in free[a]:
            if self.exhausted or bound < at_least:
                break
            rest = {c: self._beside(a, b, c, own) for c, own in free.items() if c != a}
            if found := self._extended(placed | {a: b}, rest, at_least):
                best, at_least = found, self.score(found) + 1
        return best

    def _beside(self, a: str, b: str, other: str, places: list[str]) -> list[str]:
        """The places that are left for `other` once `a` lies on `b`."""
        if self._small.has_edge(a, other):
            return [place for place in places if self._large.has_edge(b, place)]
        if self._small.has_edge(other, a):
            return [place for place in places if self._large.has_edge(place, b)]
        return [place for place in places if place != b]
