"""The question that this package answers: is X independent of Y, given Z?"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

from ..caching import cached_property
from ..errors import InvalidQuery
from ..model.graph import Graph, spread
from ..model.network import Network
from ..names import Names


def graph_of(model: Graph | Network) -> Graph:
    graph = model if isinstance(model, Graph) else getattr(model, "graph", None)
    if not isinstance(graph, Graph):
        raise InvalidQuery(f"Give a Graph or a Network, not {type(model).__name__}.")
    return graph


def without(names: Iterable[str], others: Iterable[str]) -> tuple[str, ...]:
    """Those of `names` that are not among `others`, in order and each once."""
    excluded = set(others)
    return tuple(name for name in dict.fromkeys(names) if name not in excluded)


@dataclass(frozen=True)
class Query:
    """X, Y and Z, checked against a graph. Each node in `soft` has an observed child off stage."""

    graph: Graph
    x: tuple[str, ...]
    y: tuple[str, ...]
    given: tuple[str, ...]
    soft: tuple[str, ...]

    @classmethod
    def of(
        cls, model: Graph | Network, x: Names, y: Names, given: Names = (), soft: Names = ()
    ) -> "Query":
        graph = graph_of(model)
        return cls(graph, *checked_sets(graph, x, y, given, soft))

    @cached_property
    def observed(self) -> frozenset[str]:
        return frozenset(self.given)

    @cached_property
    def marked(self) -> dict[str, str | None]:
        """The findings and their ancestors, each with its next node on the way down to one."""
        return spread(self.graph.parents_of, self.given + self.soft)

    def passes(self, node: str, collider: bool) -> bool:
        """The rule of d-separation: whether a trail stays active on its way through `node`."""
        return node in self.marked if collider else node not in self.observed


def checked_sets(
    graph: Graph, x: Names, y: Names, given: Names, soft: Names
) -> tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...], tuple[str, ...]]:
    x, y, given = graph.require(x), graph.require(y), graph.require(given)
    soft = () if isinstance(soft, tuple) and not soft else graph.require(soft)
    if len({*x, *y, *given}) < len(x) + len(y) + len(given):
        raise _overlap({"X": set(x), "Y": set(y), "Z": set(given)})
    if graph.hidden:
        for name in (*given, *soft):
            if name in graph.hidden:
                raise InvalidQuery(f"{name} is hidden, so it cannot be observed or be in Z.")
    return x, y, given, soft


def _overlap(sets: dict[str, set[str]]) -> InvalidQuery:
    a, b = next((a, b) for a, b in combinations(sets, 2) if sets[a] & sets[b])
    name = min(sets[a] & sets[b])
    return InvalidQuery(f"{name} is in both {a} and {b}; the sets must not overlap.")
