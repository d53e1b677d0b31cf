"""Walks from X to Y, and the search for those that are trails: walks that repeat no node.

Cutting a loop out of an active walk leaves it active, so a shortest active walk is a trail. That
lets shortest-path searches find trails, and list them with polynomial delay (Yen's algorithm).
"""

import heapq
from collections.abc import Callable, Collection, Iterator
from functools import cache
from itertools import count

from ..model.graph import N, spread
from .query import Query

Arrival = tuple[str, bool]
"""A node, and whether the walk came down to it from a parent."""
Route = tuple[Arrival, ...]

_MOST_FIRSTS = 32
"""A hub's moves are searched this many at a time, or each trail through it would scan them all."""


class _OnDemand(dict[Arrival, list[Arrival]]):
    """Each arrival's neighbours, worked out when a search asks for them. Nothing is kept."""

    def __init__(self, neighbours: Callable[[Arrival], list[Arrival]]) -> None:
        self._neighbours = neighbours

    def __missing__(self, arrival: Arrival) -> list[Arrival]:
        return self._neighbours(arrival)


class Walks:
    """The walks that leave X once and end where they first meet Y: all, or the active ones."""

    def __init__(self, query: Query, active_only: bool) -> None:
        self.query = query
        self.work = 0
        """How many arrivals the searches have handled, so that a caller can bound them."""
        self._passes = query.passes if active_only else lambda node, collider: True
        self._ends = {*query.x, *query.y}
        self.remaining: dict[Arrival, int] = {}
        """The length of the shortest walk on to Y, for each arrival that has one."""
        at_y = [(name, down) for name in query.y for down in (True, False)]
        for arrival, after in spread(_OnDemand(self._backward), at_y).items():
            self.remaining[arrival] = 0 if after is None else self.remaining[after] + 1
        self.moves = _OnDemand(cache(self._onward))
        """Where a walk can go next and still reach Y, nearest to Y first."""
        self.starts = [(name, False) for name in query.x if self.moves[name, False]]

    def _backward(self, arrival: Arrival) -> list[Arrival]:
        """The arrivals from which a walk can take one step to this one."""
        (node, down), graph = arrival, self.query.graph
        return [
            (before, came_down)
            for before in (graph.parents_of if down else graph.children_of)[node]
            if before not in self._ends
            for came_down in (True, False)
            if self._passes(before, came_down and not down)
        ]

    def _onward(self, arrival: Arrival) -> list[Arrival]:
        if self.remaining.get(arrival) == 0:
            return []
        (node, down), graph = arrival, self.query.graph
        parents = graph.parents_of[node] if self._passes(node, down) else ()
        children = graph.children_of[node] if self._passes(node, False) else ()
        steps = [(parent, False) for parent in parents] + [(child, True) for child in children]
        return sorted(filter(self.remaining.__contains__, steps), key=self.remaining.__getitem__)

    def shortest(self, firsts: Collection[Arrival], taken: Callable[[str], bool]) -> Route | None:
        """A shortest route from one of `firsts` to Y that enters no `taken` node (A* search)."""
        before: dict[Arrival, Arrival | None] = {}
        heap: list[tuple[int, int, int, Arrival, Arrival | None]] = [
            (self.remaining[first], 0, tie, first, None) for tie, first in enumerate(firsts)
        ]
        heapq.heapify(heap)
        ties = count(len(heap))
        while heap:
            self.work += 1
            _, minus_steps, _, arrival, previous = heapq.heappop(heap)
            if arrival in before:
                continue
            before[arrival] = previous
            if self.remaining[arrival] == 0:
                return route_to(arrival, before)
            for move in self.moves[arrival]:
                if move not in before and not taken(move[0]):
                    length = 1 - minus_steps + self.remaining[move]
                    heapq.heappush(heap, (length, minus_steps - 1, next(ties), move, arrival))
        return None

    def trails(self) -> Iterator[Route]:
        """Every trail, shortest first."""
        # An entry stands for the trails that begin with route[:kept] and go on by one of
        # `firsts`. It waits under a lower bound on their length, and is searched only when due.
        heap: list[tuple[int, bool, int, Route, int, list[Arrival], dict[str, int]]] = []
        ties = count()

        def branch(route: Route, kept: int, moves: list[Arrival], place: dict[str, int]) -> None:
            firsts = [move for move in moves if place.get(move[0], kept) >= kept]
            for start in range(0, len(firsts), _MOST_FIRSTS):
                some = firsts[start : start + _MOST_FIRSTS]
                bound = kept + 1 + self.remaining[some[0]]
                heapq.heappush(heap, (bound, True, next(ties), route, kept, some, place))

        for start in self.starts:
            branch((start,), 1, self.moves[start], {})
        while heap:
            _, unsearched, _, route, kept, firsts, place = heapq.heappop(heap)
            if unsearched:
                if rest := self.shortest(firsts, _among_first(kept, place)):
                    route = route[:kept] + rest
                    heapq.heappush(heap, (len(route), False, next(ties), route, kept, firsts, {}))
                continue
            yield route
            place = {node: index for index, (node, _) in enumerate(route)}
            for index in range(kept, len(route)):
                moves = firsts if index == kept else self.moves[route[index - 1]]
                branch(route, index, [move for move in moves if move != route[index]], place)


def route_to(last: N, before: dict[N, N | None]) -> tuple[N, ...]:
    """The route that a search took to `last`."""
    backwards = [last]
    while (previous := before[backwards[-1]]) is not None:
        backwards.append(previous)
    return tuple(reversed(backwards))


def _among_first(kept: int, place: dict[str, int]) -> Callable[[str], bool]:
    return lambda node: place.get(node, kept) < kept
