"""I-maps: graphs whose independences all hold in a distribution.

G is an I-map of P when I(G) ⊆ I(P), a minimal one when no edge can go, and a perfect map when
I(G) = I(P). P is always given as a network, of which only the joint distribution matters.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from ..errors import InvalidQuery, TooLarge
from ..model.graph import Edge, Graph
from ..model.network import Network, require_network
from ..names import as_order
from .distribution import Distribution, distribution_of
from .query import graph_of
from .separation import d_separated
from .statements import Statement, adjacent


@dataclass(frozen=True)
class MapVerdict:
    """The most that a graph is to a distribution, and the statement that stops it being more.

    - none: the graph asserts `statement`, and it is false.
    - i-map: `statement` is true, so the edge from its Y to its X can go.
    - minimal: `statement` is true, and the graph does not show it.
    - perfect: there is no such statement.
    """

    kind: Literal["none", "i-map", "minimal", "perfect"]
    statement: Statement | None = None
    limit: str = ""
    """For a minimal I-map without a statement, the limit that left perfection untested."""


@dataclass(frozen=True)
class PerfectMapSearch:
    """A perfect map must have these links and these unshielded colliders."""

    skeleton: tuple[Edge, ...]
    forced: tuple[Edge, ...]
    """The directions that the colliders need."""
    candidate: Graph | None
    """A DAG that has exactly those, if there is one. Any other would be equivalent to it."""
    verdict: MapVerdict | None

    @property
    def graph(self) -> Graph | None:
        """A perfect map, or None if the distribution has none."""
        return self.candidate if self.verdict and self.verdict.kind == "perfect" else None


def minimal_imap(net: Network, order: Iterable[str]) -> Graph:
    """Each variable keeps only those predecessors in `order` that it needs as parents.

    Zeros can leave a choice of parents; then neighbours in the network's own graph are kept.
    """
    names = as_order(order)
    _require_all(net, names, "order")
    distribution = distribution_of(net)
    edges = []
    for place, name in enumerate(names):
        earlier = parents = names[:place]
        for spare in sorted(earlier, key=lambda other: adjacent(net.graph, name, other)):
            fewer = _without(parents, [spare])
            if distribution.satisfies(Statement((name,), _without(earlier, fewer), fewer)):
                parents = fewer
        edges += [(parent, name) for parent in parents]
    return Graph(names, edges, net.graph.hidden)


def judge_map(net: Network, candidate: Graph | Network) -> MapVerdict:
    """Whether `candidate` is an I-map of the network's distribution, a minimal or a perfect one."""
    graph = graph_of(candidate)
    _require_all(net, graph.nodes, "graph")
    graph, distribution = Graph(graph.nodes, graph.edges), distribution_of(net)
    if false := next(_false_claims(distribution, graph), None):
        return MapVerdict("none", false)
    for parent, child in graph.edges:
        spare = Statement((child,), (parent,), _without(graph.parents_of[child], [parent]))
        if distribution.satisfies(spare):
            return MapVerdict("i-map", spare)
    try:
        missed = next(_missed(distribution, graph), None)
    except TooLarge as limit:
        return MapVerdict("minimal", limit=str(limit))
    return MapVerdict("minimal" if missed else "perfect", missed)


def perfect_map(net: Network) -> PerfectMapSearch:
    """Read the skeleton and the colliders off the independences, then check the graph they give."""
    distribution = distribution_of(net)
    separators = {
        pair: distribution.given_at(pair, int(holds.argmax()))
        for pair, holds in distribution.independences.items()
        if holds.any()
    }
    skeleton = tuple(pair for pair in distribution.independences if pair not in separators)
    neighbours = {
        name: {a if b == name else b for a, b in skeleton if name in (a, b)} for name in net
    }
    forced = {
        (end, middle): None
        for (a, b), given in separators.items()
        for middle in sorted(neighbours[a] & neighbours[b] - set(given))
        for end in (a, b)
    }
    edges = _directed(neighbours, set(forced))
    candidate = None if edges is None else net.graph.with_edges(edges)
    verdict = None if candidate is None else judge_map(net, candidate)
    return PerfectMapSearch(skeleton, tuple(forced), candidate, verdict)


def _directed(neighbours: dict[str, set[str]], forced: set[Edge]) -> list[Edge] | None:
    """Direct the links with no cycle and no new collider, by removing sinks (Dor and Tarsi)."""
    left = {name: set(others) for name, others in neighbours.items()}

    def can_be_sink(name: str) -> bool:
        return all((name, other) not in forced for other in left[name]) and all(
            b in left[a] or {(a, name), (b, name)} <= forced for a, b in combinations(left[name], 2)
        )

    edges: list[Edge] = []
    while left:
        sink = next(filter(can_be_sink, reversed(left)), None)
        if sink is None:
            return None
        for parent in sorted(left.pop(sink)):
            left[parent].remove(sink)
            edges.append((parent, sink))
    return edges[::-1]


def _false_claims(distribution: Distribution, graph: Graph) -> Iterator[Statement]:
    """The graph is an I-map if each node is independent of earlier ones, given its parents."""
    for place, name in enumerate(graph.topological_order):
        parents = graph.parents_of[name]
        others = _without(graph.topological_order[:place], parents)
        if not distribution.satisfies(Statement((name,), others, parents)):
            for other in others:
                fewer = _without(others, [other])
                if not distribution.satisfies(Statement((name,), fewer, parents)):
                    others = fewer
            yield Statement((name,), others, parents)


def _missed(distribution: Distribution, graph: Graph) -> Iterator[Statement]:
    """The true statements that the graph does not show, smallest Z first."""
    true = [
        (position.bit_count(), pair, position)
        for pair, holds in distribution.independences.items()
        for position in np.flatnonzero(holds).tolist()
    ]
    for _, pair, position in sorted(true, key=lambda entry: entry[0]):
        given = distribution.given_at(pair, position)
        if not d_separated(graph, *pair, given):
            yield Statement(pair[:1], pair[1:], given)


def _require_all(net: Network, names: tuple[str, ...], what: str) -> None:
    require_network(net)
    named = set(net.graph.require(names))
    if missing := [name for name in net if name not in named]:
        raise InvalidQuery(f"The {what} must name every variable, and lacks {missing[0]}.")


def _without(names: Iterable[str], others: Iterable[str]) -> tuple[str, ...]:
    excluded = set(others)
    return tuple(name for name in names if name not in excluded)
