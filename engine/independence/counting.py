"""The size of an equivalence class, without listing it.

The reversible edges fall into connected chordal parts, which are directed independently. Each is
counted by clique picking (Wienöbst, Bannach and Liśkiewicz): some clique comes first, that
directs some edges, and the rest fall into smaller parts.
"""

from math import factorial, prod

from ..errors import TooLarge
from ..model.graph import Graph, components
from ..model.network import Network
from ..work import Progress, Work, finish
from .equivalence import reversible_edges
from .query import graph_of

MAX_PART = 200
"""The most nodes in one part that is not a tree."""

Nodes = frozenset[str]
Links = dict[str, set[str]]


def class_size(graph: Graph | Network) -> int:
    """How many DAGs are equivalent to `graph`, itself included.

    >>> class_size(Graph.parse("A -> B -> C"))
    3
    """
    return finish(class_size_work(graph_of(graph)))


def class_size_work(graph: Graph) -> Work[int]:
    links: Links = {node: set() for node in graph.nodes}
    for a, b in reversible_edges(graph):
        links[a].add(b)
        links[b].add(a)
    place = {node: index for index, node in enumerate(graph.topological_order)}

    counted: dict[Nodes, int] = {}

    def ways(free: Links) -> Work[int]:
        parts = _parts(free)
        for part in parts:
            if part not in counted:
                counted[part] = yield from count(part)
        return prod(counted[part] for part in parts)

    def count(part: Nodes) -> Work[int]:
        inner = {node: links[node] & part for node in sorted(part, key=place.__getitem__)}
        if sum(map(len, inner.values())) == 2 * (len(part) - 1):
            return len(part)  # A tree: choose the root.
        if len(part) > MAX_PART:
            raise TooLarge(
                f"Reversible edges join {len(part):,} nodes in loops; the limit for counting the "
                f"class is {MAX_PART}."
            )
        total = 0
        for clique, barred in _cliques(inner):
            # How many parts there will be is unknown, so the share only approaches one.
            yield Progress(len(counted) / (len(counted) + MAX_PART))
            total += _orders(len(clique), barred) * (yield from ways(_after(clique, inner)))
        return total

    return (yield from ways(links))


def _parts(links: Links) -> list[Nodes]:
    return [frozenset(part) for part in components(links) if len(part) > 1]


def _cliques(links: Links) -> list[tuple[set[str], list[Nodes]]]:
    """The maximal cliques, each with the separators above it in a clique tree that it contains.

    `links` must be in topological order, so that a node's earlier neighbours form a clique.
    """
    cliques: list[tuple[set[str], list[Nodes]]] = []
    home: dict[str, int] = {}
    for node, others in links.items():
        earlier = [other for other in home if other in others]
        clique, barred = cliques[home[earlier[-1]]] if earlier else (set(), [])
        separator = frozenset(earlier)
        if earlier and clique == separator:
            home[node] = home[earlier[-1]]
            clique.add(node)
        else:
            home[node] = len(cliques)
            inherited = [above for above in barred if above < separator]
            cliques.append(({node, *separator}, [*inherited, separator] if separator else []))
    return cliques


def _orders(size: int, barred: list[Nodes]) -> int:
    """The orders of a clique that start with none of the nested sets `barred`.

    Those that do are counted at a clique nearer the root.
    """
    counts: dict[int, int] = {}
    for length in (*map(len, barred), size):
        counts[length] = factorial(length) - sum(
            factorial(length - shorter) * count for shorter, count in counts.items()
        )
    return counts[size]


def _after(clique: set[str], links: Links) -> Links:
    """The links still free once `clique` comes first and no new collider may form."""
    free = {node: others - clique for node, others in links.items() if node not in clique}
    directed = [(a, b) for a in clique for b in links[a] - clique]
    for a, b in directed:
        for c in free[b] - links[a]:
            free[b].remove(c)
            free[c].remove(b)
            directed.append((b, c))
    return free
