"""The latent projection: what is left of a graph once its hidden nodes are out of sight.

It has A → B where a directed path leads from A to B through hidden nodes only, and A ↔ B where
such paths lead to both from one hidden node. A district, or c-component, is a set of observed
nodes that ↔ edges join.
"""

from collections.abc import Iterable

from ..caching import cached_property
from ..errors import TooLarge
from ..independence.query import graph_of
from ..model.graph import Edge, Graph, spread
from ..model.network import Network

MAX_PROJECTED_EDGES = 200_000

Nodes = frozenset[str]


class Projection:
    """
    >>> Projection(Graph.parse("A -> B -> C -> D; B <-> D")).districts
    (('A',), ('B', 'D'), ('C',))
    """

    def __init__(self, model: Graph | Network) -> None:
        self.graph = graph = graph_of(model)
        self.order = tuple(name for name in graph.topological_order if name not in graph.hidden)
        self.nodes = frozenset(self.order)
        self.rank = {name: i for i, name in enumerate(self.order)}
        self.children = _first_observed(graph)
        self.parents: dict[str, set[str]] = {name: set() for name in self.order}
        self.siblings: dict[str, set[str]] = {name: set() for name in self.order}
        for name in self.order:
            for child in self.children[name]:
                self.parents[child].add(name)
        confounded = {self.children[name] for name in graph.hidden}
        _check_edges(sum(len(group) * (len(group) - 1) // 2 for group in confounded))
        for group in confounded:
            for name in group:
                self.siblings[name] |= group - {name}

    def ordered(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(names, key=self.rank.__getitem__))

    @cached_property
    def directed(self) -> tuple[Edge, ...]:
        return tuple((a, b) for a in self.order for b in self.ordered(self.children[a]))

    @cached_property
    def dag(self) -> Graph:
        """The observed nodes with the → edges alone."""
        return Graph(self.graph.observed, self.directed)

    @cached_property
    def bidirected(self) -> tuple[Edge, ...]:
        """Each ↔ edge once, the earlier node first."""
        pairs = ((a, b) for a in self.order for b in self.ordered(self.siblings[a]))
        return tuple((a, b) for a, b in pairs if self.rank[a] < self.rank[b])

    @cached_property
    def districts(self) -> tuple[tuple[str, ...], ...]:
        return tuple(map(self.ordered, self.districts_of(self.nodes)))

    def districts_of(self, within: set[str] | Nodes) -> list[Nodes]:
        """The districts of the graph on `within`."""
        found, placed = [], set[str]()
        for name in self.ordered(within):
            if name not in placed:
                found.append(self.district(name, within))
                placed |= found[-1]
        return found

    def district(self, name: str, within: set[str] | Nodes) -> Nodes:
        return frozenset(spread(self.siblings, [name], within=within))

    def ancestors(self, names: Iterable[str], within: set[str] | Nodes) -> Nodes:
        return frozenset(spread(self.parents, names, within=within))

    def descendants(self, names: Iterable[str], within: set[str] | Nodes) -> Nodes:
        return frozenset(spread(self.children, names, within=within))

    def family(self, names: Nodes) -> Nodes:
        """`names` and their parents: all that their factor can depend on."""
        return names.union(*map(self.parents.__getitem__, names))

    def outside_parents(self, district: Iterable[str]) -> tuple[str, ...]:
        """What the factor of a district is conditioned on."""
        members = frozenset(district)
        return self.ordered(self.family(members) - members)

    def common_causes(self, a: str, b: str) -> list[str]:
        """The hidden nodes that a ↔ b stands for."""
        return sorted(u for u in self.graph.hidden if {a, b} <= self.children[u])

    def go_betweens(self, a: str, b: str) -> list[str]:
        """The hidden children of `a` through which a → b runs."""
        hidden = self.graph.hidden.intersection(self.graph.children_of[a])
        return sorted(u for u in hidden if b in self.children[u])

    def adjacent(self, name: str) -> set[str]:
        """`name` and the nodes with an arrow into it, from which nothing can part it."""
        return self.parents[name] | self.siblings[name] | {name}

    def district_so_far(self, name: str, within: set[str] | Nodes) -> Nodes:
        """The district of `name` among the nodes of `within` that come no later."""
        return self.district(name, {v for v in within if self.rank[v] <= self.rank[name]})


def _first_observed(graph: Graph) -> dict[str, Nodes]:
    """For each node, the observed nodes that it reaches through hidden ones only."""
    below: dict[str, Nodes] = {}
    edges = 0
    for name in reversed(graph.topological_order):
        reached = (below[c] if c in graph.hidden else [c] for c in graph.children_of[name])
        below[name] = frozenset().union(*reached)
        _check_edges(edges := edges + len(below[name]))
    return below


def _check_edges(count: int) -> None:
    if count > MAX_PROJECTED_EDGES:
        raise TooLarge(
            f"Without its hidden nodes, this graph would need more than the limit of "
            f"{MAX_PROJECTED_EDGES:,} edges."
        )
