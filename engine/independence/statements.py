"""Independence statements, and those that can be read off a graph."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from ..errors import TooLarge
from ..model.graph import Graph
from ..model.network import Network
from .query import Query, graph_of, without
from .searching import Search, results
from .separation import d_separated
from .separators import separator_search

MAX_EXHAUSTIVE_VARIABLES = 12
"""For work that looks at every set Z."""


@dataclass(frozen=True)
class Statement:
    """X is independent of Y given Z."""

    x: tuple[str, ...]
    y: tuple[str, ...]
    given: tuple[str, ...] = ()

    def __str__(self) -> str:
        pair = f"{', '.join(self.x)} ⊥ {', '.join(self.y)}"
        return f"{pair} | {', '.join(self.given)}" if self.given else pair


@dataclass(frozen=True)
class MarkovBlanket:
    """A Markov blanket. Given all of it, the node is independent of everything else."""

    parents: tuple[str, ...]
    children: tuple[str, ...]
    spouses: tuple[str, ...]
    """The children's other parents, unless they are parents or children themselves."""

    @property
    def nodes(self) -> tuple[str, ...]:
        return self.parents + self.children + self.spouses


def markov_blanket(graph: Graph | Network, node: str) -> MarkovBlanket:
    graph = graph_of(graph)
    parents, children = graph.parents(node), graph.children(node)
    others = (other for child in children for other in graph.parents_of[child])
    return MarkovBlanket(parents, children, without(others, (node, *parents, *children)))


def local_independence(graph: Graph | Network, node: str) -> Statement:
    """The node is independent of its other non-descendants, if any, given its parents."""
    graph = graph_of(graph)
    parents = graph.parents(node)
    excluded = graph.descendants(node).union(parents)
    return Statement((node,), without(graph.nodes, excluded), parents)


def minimal_independences(graph: Graph | Network) -> Iterator[Statement]:
    """For each pair of observed nodes, a statement for each minimal separator, lazily."""
    return results(minimal_independence_search(graph_of(graph)))


def minimal_independence_search(graph: Graph) -> Search[Statement]:
    for x, y in _unjoined_pairs(graph):
        for given in separator_search(Query.of(graph, x, y)):
            yield None if given is None else Statement((x,), (y,), given)
        yield None


def all_independences(graph: Graph | Network) -> Iterator[Statement]:
    """Every d-separation of two observed nodes, smallest Z first. Those of sets follow."""
    return results(independence_search(graph_of(graph)))


def independence_search(graph: Graph) -> Search[Statement]:
    names = graph.observed
    check_exhaustible(len(names), "Listing every independence")
    return (
        Statement((x,), (y,), given) if d_separated(graph, x, y, given) else None
        for size in range(len(names) - 1)
        for x, y in _unjoined_pairs(graph)
        for given in combinations(without(names, (x, y)), size)
    )


def check_exhaustible(count: int, work: str) -> None:
    if count > MAX_EXHAUSTIVE_VARIABLES:
        raise TooLarge(
            f"{work} means trying every set Z, so the limit is {MAX_EXHAUSTIVE_VARIABLES} "
            f"variables; here there are {count:,}."
        )


def _unjoined_pairs(graph: Graph) -> Iterator[tuple[str, str]]:
    return (pair for pair in combinations(graph.observed, 2) if not adjacent(graph, *pair))


def adjacent(graph: Graph, a: str, b: str) -> bool:
    return graph.has_edge(a, b) or graph.has_edge(b, a)
