"""Trails between X and Y, each with the reason why it is active or blocked."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from ..model.graph import Edge, Graph
from ..model.network import Network
from ..names import Names
from .query import Query
from .walks import Arrival, Route, Walks, route_to

Shape = Literal["chain", "fork", "collider"]
Reason = Literal["observed", "unobserved", "descendant observed", "soft finding"]


@dataclass(frozen=True)
class Junction:
    """An inner node of a trail: how its two edges meet, and why it passes or blocks."""

    node: str
    shape: Shape
    passes: bool
    reason: Reason
    descent: tuple[str, ...] = ()
    """For a collider opened from below, the directed path from it to the node with the finding."""


@dataclass(frozen=True)
class Trail:
    """A way from X to Y along edges in either direction, with no node twice."""

    nodes: tuple[str, ...]
    edges: tuple[Edge, ...]
    """Each step as (parent, child), whichever way the trail crosses it."""
    junctions: tuple[Junction, ...]

    @classmethod
    def along(cls, route: Route, query: Query) -> "Trail":
        inner = (_junction(query, here, after) for here, after in pairwise(route[1:]))
        return cls(tuple(node for node, _ in route), edges_of(route), tuple(inner))

    @property
    def active(self) -> bool:
        return all(junction.passes for junction in self.junctions)

    @property
    def blockers(self) -> tuple[Junction, ...]:
        return tuple(junction for junction in self.junctions if not junction.passes)

    @property
    def descent_edges(self) -> tuple[Edge, ...]:
        """The edges from its colliders down to the findings that open them."""
        return tuple(edge for junction in self.junctions for edge in pairwise(junction.descent))

    def __str__(self) -> str:
        steps = zip(self.nodes[1:], self.edges, strict=True)
        return self.nodes[0] + "".join(
            f" {'→' if node == child else '←'} {node}" for node, (_, child) in steps
        )


def trails(
    graph: Graph | Network,
    x: Names,
    y: Names,
    given: Names = (),
    *,
    soft: Names = (),
    active_only: bool = False,
) -> Iterator[Trail]:
    """The trails from `x` to `y`, shortest first and found one at a time.

    When `x` or `y` is a set, a trail meets it only at its end: one that passes through another
    member adds nothing to the shorter trail from that member.

    >>> [(str(trail), trail.active) for trail in trails(Graph.parse("A -> C <- B"), "A", "B")]
    [('A → C ← B', False)]
    """
    query = Query.of(graph, x, y, given, soft)
    return (Trail.along(route, query) for route in Walks(query, active_only).trails())


def edges_of(route: Route) -> tuple[Edge, ...]:
    return tuple((a, b) if down else (b, a) for (a, _), (b, down) in pairwise(route))


def _junction(query: Query, here: Arrival, after: Arrival) -> Junction:
    (node, came_down), (_, goes_down) = here, after
    shape: Shape = "chain" if came_down == goes_down else "collider" if came_down else "fork"
    passes = query.passes(node, shape == "collider")
    if node in query.observed:
        return Junction(node, shape, passes, "observed")
    if shape != "collider" or not passes:
        return Junction(node, shape, passes, "unobserved")
    descent = route_to(node, query.marked)[::-1]
    reason: Reason = "descendant observed" if descent[-1] in query.observed else "soft finding"
    return Junction(node, shape, passes, reason, descent)
