"""The moralised ancestral graph, in which d-separation is plain separation."""

from dataclasses import dataclass
from itertools import combinations

from ..model.graph import Edge, Graph, Neighbours, spread
from ..model.network import Network
from ..names import Names
from .query import Query


@dataclass(frozen=True)
class MoralGraph:
    """The ancestors of X, Y and Z, with each node's parents joined and directions dropped."""

    nodes: tuple[str, ...]
    edges: tuple[Edge, ...]
    marriages: tuple[Edge, ...]
    """The pairs that are joined only because they share a child."""
    neighbours: Neighbours
    path: tuple[str, ...]
    """A shortest path from X to Y that avoids Z; empty exactly when they are d-separated."""


def moral_graph(
    graph: Graph | Network, x: Names, y: Names, given: Names = (), *, soft: Names = ()
) -> MoralGraph:
    query = Query.of(graph, x, y, given, soft)
    parents_of = query.graph.parents_of
    kept = query.graph.ancestors(query.x + query.y + query.given + query.soft)
    nodes = tuple(node for node in query.graph.nodes if node in kept)
    edges = tuple((parent, node) for node in nodes for parent in parents_of[node])
    couples = (pair for node in nodes for pair in combinations(parents_of[node], 2))
    neighbours: dict[str, dict[str, None]] = {node: {} for node in nodes}
    links = []
    for a, b in (*edges, *couples):
        if b not in neighbours[a]:
            neighbours[a][b] = neighbours[b][a] = None
            links.append((a, b))
    before = spread(neighbours, query.x, query.observed)
    targets = set(query.y)
    path = [node for node in before if node in targets][:1]
    while path and (previous := before[path[-1]]):
        path.append(previous)
    return MoralGraph(nodes, edges, tuple(links[len(edges) :]), neighbours, tuple(reversed(path)))
