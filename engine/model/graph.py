"""Directed acyclic graphs over named nodes."""

import graphlib
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self, TypeVar

from ..caching import cached_property
from ..errors import CycleError, InvalidNetwork, InvalidQuery
from ..limits import check_variable_count
from ..names import Names, as_names, checked_names, repeatable, suggestion
from .graph_text import format_graph, parse_graph

N = TypeVar("N", bound=Hashable)
Edge = tuple[str, str]
Neighbours = Mapping[str, Iterable[str]]


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Graph:
    """An immutable DAG. Nodes and edges keep the order given; equality ignores that order.

    >>> Graph.parse("A -> C <- B").parents("C")
    ('A', 'B')
    """

    nodes: tuple[str, ...]
    edges: tuple[Edge, ...]
    hidden: frozenset[str]
    topological_order: tuple[str, ...]
    parents_of: Mapping[str, tuple[str, ...]]
    children_of: Mapping[str, tuple[str, ...]]

    def __init__(
        self, nodes: Iterable[str] = (), edges: Iterable[Edge] = (), hidden: Names = ()
    ) -> None:
        nodes = checked_names(repeatable(nodes), "the variables")
        check_variable_count(len(nodes))
        try:
            edges = tuple(dict.fromkeys([(parent, child) for parent, child in repeatable(edges)]))
        except (TypeError, ValueError):
            raise InvalidNetwork("Give the edges as a list of (parent, child) pairs.") from None
        parents: dict[str, list[str]] = {node: [] for node in nodes}
        children: dict[str, list[str]] = {node: [] for node in nodes}
        # A search compares names at every step, which is quickest if equal names are one object.
        own = dict(zip(nodes, nodes, strict=True))
        for parent, child in edges:
            if parent not in own or child not in own:
                unknown = child if parent in own else parent
                raise InvalidNetwork(
                    f"The edge {parent} → {child} names {unknown}, which is not a variable."
                    + suggestion(unknown, nodes)
                )
            parents[child].append(own[parent])
            children[parent].append(own[child])
        hidden = as_names(hidden)
        for name in hidden:
            if name not in parents:
                raise InvalidNetwork(f"{name} is marked hidden but is not a variable.")
        vars(self).update(
            nodes=nodes,
            edges=edges,
            hidden=frozenset(hidden),
            topological_order=_topological_order(parents),
            parents_of={node: tuple(found) for node, found in parents.items()},
            children_of={node: tuple(found) for node, found in children.items()},
        )

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read text such as `A -> C <- B; C -> D; E`. `A <-> B` adds a hidden common cause."""
        if not isinstance(text, str):
            raise InvalidNetwork(f"Give a graph as text such as 'A -> B', not as {text!r}.")
        return cls(*parse_graph(text))

    @property
    def observed(self) -> tuple[str, ...]:
        """The nodes that are not hidden."""
        return tuple(node for node in self.nodes if node not in self.hidden)

    def require(self, names: Names | None) -> tuple[str, ...]:
        """`names` as a tuple, or InvalidQuery if one of them is not a node."""
        names = as_names(names)
        for name in names:
            if name not in self.parents_of:
                raise InvalidQuery(f"There is no variable {name}.{suggestion(name, self.nodes)}")
        return names

    def parents(self, node: str) -> tuple[str, ...]:
        self.require([node])
        return self.parents_of[node]

    def children(self, node: str) -> tuple[str, ...]:
        self.require([node])
        return self.children_of[node]

    def neighbours(self, node: str) -> tuple[str, ...]:
        return self.parents_of[node] + self.children_of[node]

    def has_edge(self, parent: str, child: str) -> bool:
        return (parent, child) in self._edge_set

    @cached_property
    def _edge_set(self) -> frozenset[Edge]:
        return frozenset(self.edges)

    def ancestors(self, nodes: Names) -> set[str]:
        """`nodes` themselves and every node with a directed path into one of them."""
        return set(spread(self.parents_of, self.require(nodes)))

    def descendants(self, nodes: Names) -> set[str]:
        """`nodes` themselves and every node that a directed path from one of them reaches."""
        return set(spread(self.children_of, self.require(nodes)))

    def subgraph(self, nodes: Names) -> "Graph":
        """The graph induced by `nodes`."""
        keep = set(self.require(nodes))
        return Graph(
            [node for node in self.nodes if node in keep],
            [edge for edge in self.edges if keep.issuperset(edge)],
            self.hidden & keep,
        )

    def with_edges(self, edges: Iterable[Edge]) -> "Graph":
        """The same nodes, joined by `edges` instead."""
        return Graph(self.nodes, edges, self.hidden)

    def __contains__(self, node: object) -> bool:
        return node in self.parents_of

    def __iter__(self) -> Iterator[str]:
        return iter(self.nodes)

    def __len__(self) -> int:
        return len(self.nodes)

    def _identity(self) -> tuple[frozenset[str], frozenset[Edge], frozenset[str]]:
        return frozenset(self.nodes), self._edge_set, self.hidden

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Graph) and self._identity() == other._identity())

    def __hash__(self) -> int:
        return hash(self._identity())

    def __str__(self) -> str:
        return format_graph(self.nodes, self.edges, separator="; ")

    def _repr_svg_(self) -> str | None:
        from ..drawing.figure import picture

        return picture(self)

    def __repr__(self) -> str:
        hidden = f" hidden: {', '.join(sorted(self.hidden))}" if self.hidden else ""
        return f"<Graph {self}{hidden}>"


def _topological_order(parents: Mapping[str, list[str]]) -> tuple[str, ...]:
    """Kahn's algorithm. Seeded samples depend on this very order, which is also graphlib's."""
    waiting = {node: len(above) for node, above in parents.items()}
    children: dict[str, list[str]] = {node: [] for node in parents}
    roots: dict[str, None] = {}  # As they are first mentioned, by themselves or as a parent.
    for node, above in parents.items():
        if not above:
            roots[node] = None
        for parent in above:
            children[parent].append(node)
            if not waiting[parent]:
                roots[parent] = None
    order = list(roots)
    for node in order:
        for child in children[node]:
            waiting[child] -= 1
            if not waiting[child]:
                order.append(child)
    if len(order) < len(parents):
        _refuse_cycle(parents)
    return tuple(order)


def _refuse_cycle(parents: Mapping[str, list[str]]) -> None:
    try:
        graphlib.TopologicalSorter(parents).prepare()
    except graphlib.CycleError as error:
        cycle = error.args[1]
        raise CycleError(f"The edges would form a cycle: {' → '.join(cycle)}.", cycle) from None


def spread(
    neighbours: Mapping[N, Iterable[N]],
    starts: Iterable[N],
    barred: Container[N] = (),
    within: set[N] | frozenset[N] | None = None,
) -> dict[N, N | None]:
    """The nodes that `starts` reach, nearest first, each with the one before it on the way.

    No path enters `barred` or leaves `within`, which must hold the starts.

    >>> spread({"A": "BC", "B": "D", "C": "D", "D": ""}, "A", barred="B")
    {'A': None, 'C': 'A', 'D': 'C'}
    """
    before: dict[N, N | None] = dict.fromkeys(starts)
    queue = list(before)
    for node in queue:
        others = neighbours[node]
        if within is not None:
            if len(before) == len(within):
                break
            others = within.intersection(others).difference(before)
        for other in others:
            if other not in before and other not in barred:
                before[other] = node
                queue.append(other)
    return before


def links(scopes: Iterable[Sequence[str]], first: Iterable[str] = ()) -> dict[str, list[str]]:
    """An undirected graph with a path through each scope or edge. Its nodes begin with `first`."""
    around: dict[str, list[str]] = {name: [] for name in first}
    for scope in scopes:
        for one, other in pairwise(scope):
            around.setdefault(one, []).append(other)
            around.setdefault(other, []).append(one)
    return around


def components(neighbours: Mapping[N, Iterable[N]]) -> list[list[N]]:
    """The connected parts of an undirected graph, each spread from its first node."""
    parts: list[list[N]] = []
    placed: set[N] = set()
    for node in neighbours:
        if node not in placed:
            parts.append(list(spread(neighbours, [node])))
            placed.update(parts[-1])
    return parts
