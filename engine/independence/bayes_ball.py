"""The Bayes-ball search: everything that X is d-connected to, one step at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..model.graph import Edge, Graph
from ..model.network import Network
from ..names import Names
from .query import Query
from .walks import Arrival, onward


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
    visits = tuple(_visits(query))
    settled = query.observed | {visit.node for visit in visits}
    separated = tuple(node for node in query.graph.nodes if node not in settled)
    return BallSearch(tuple(query.marked), visits, separated)


def _visits(query: Query) -> Iterator[Visit]:
    sender: dict[Arrival, str | None] = {(name, False): None for name in query.x}
    queue = list(sender)
    for arrival in queue:
        node, down = arrival
        yield Visit(
            node, down, sender[arrival], query.passes(node, down), query.passes(node, False)
        )
        for move in onward(query.graph, arrival, query.passes):
            if move not in sender:
                sender[move] = node
                queue.append(move)
