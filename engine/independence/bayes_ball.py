"""The Bayes ball: d-separation as the book does it (Koller and Friedman, algorithm 3.1).

A ball leaves X and rolls along edges in either direction. Whether it gets through a node depends
only on the side that it came from, so no node is visited more than twice. X is d-separated from
whatever the ball never reaches. `separation.py` is the tuned test, and is checked against this one.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from ..model.graph import Edge, Graph
from ..model.network import Network
from ..names import Names
from .query import Query


@dataclass(frozen=True)
class Visit:
    """The ball reaches a node from one direction, for the first time."""

    node: str
    from_parent: bool
    """False if it comes up from a child. It starts at X as if it did."""
    sender: str | None
    to_parents: bool
    to_children: bool

    @property
    def edge(self) -> Edge | None:
        if self.sender is None:
            return None
        return (self.sender, self.node) if self.from_parent else (self.node, self.sender)


@dataclass(frozen=True)
class BallSearch:
    marked: tuple[str, ...]
    """The findings and their ancestors: the nodes at which a collider is open."""
    visits: tuple[Visit, ...]
    separated: tuple[str, ...]
    """Every node outside X and Z that is d-separated from X."""


def bayes_ball(
    graph: Graph | Network, x: Names, given: Names = (), *, soft: Names = ()
) -> BallSearch:
    """Mark Z and its ancestors, then search breadth first over (node, direction) pairs.

    >>> bayes_ball(Graph.parse("A -> C <- B; C -> D"), "A").separated
    ('B',)
    """
    query = Query.of(graph, x, (), given, soft)
    visits = tuple(roll(query))
    settled = query.observed | {visit.node for visit in visits}
    separated = tuple(node for node in query.graph.nodes if node not in settled)
    return BallSearch(tuple(query.marked), visits, separated)


def roll(query: Query) -> Iterator[Visit]:
    """The ball's visits, in order."""
    graph, visited = query.graph, set()
    waiting: deque[tuple[str, bool, str | None]] = deque((node, False, None) for node in query.x)
    while waiting:
        node, from_parent, sender = waiting.popleft()
        if (node, from_parent) in visited:
            continue
        visited.add((node, from_parent))
        # Only a ball that comes from a parent and leaves for a parent makes the node a collider.
        to_parents = query.passes(node, collider=from_parent)
        to_children = query.passes(node, collider=False)
        yield Visit(node, from_parent, sender, to_parents, to_children)
        if to_parents:
            waiting.extend((parent, False, node) for parent in graph.parents_of[node])
        if to_children:
            waiting.extend((child, True, node) for child in graph.children_of[node])
