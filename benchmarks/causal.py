"""The search for Verma constraints, formulas included, and identification, at 12 observed nodes."""

import random
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, permutations

from engine import Graph, NotIdentifiable, identify, verma_constraints

from .harness import Measure, timed

_NAMES = [f"V{i}" for i in range(12)]
_PAIRS = list(combinations(_NAMES, 2))


def _graph(directed: list[tuple[str, str]], bidirected: list[tuple[str, str]]) -> Graph:
    edges = [f"{a} -> {b}" for a, b in directed] + [f"{a} <-> {b}" for a, b in bidirected]
    return Graph.parse("; ".join(_NAMES + edges))


def _random_graphs() -> list[Graph]:
    rng = random.Random(0)

    def some(share: float) -> list[tuple[str, str]]:
        return [pair for pair in _PAIRS if rng.random() < share]

    shares = (0.1, 0.2, 0.4, 0.7)
    return [_graph(some(a), some(b)) for a in shares for b in shares for _ in range(4)]


def _search(graph: Graph) -> list[str]:
    return [str(constraint) for constraint in verma_constraints(graph)]


def _identify(graph: Graph, outcome: str, cause: str) -> None:
    with suppress(NotIdentifiable):
        identify(graph, outcome, cause)


def rows() -> Iterator[Measure]:
    steps, skips = (list(zip(_NAMES, _NAMES[gap:], strict=False)) for gap in (1, 2))
    chain = _graph(steps, skips)
    inputs = {
        "chain of 12, every second node confounded": [chain],
        "12 nodes, 11 of them all confounded": [_graph(_PAIRS[:1], _PAIRS[11:])],
        "slowest of 64 random graphs of 12": _random_graphs(),
    }
    for name, graphs in inputs.items():
        slowest = max(timed(_search, graph)[0] for graph in graphs)
        yield Measure("Verma constraints", name, 1e3 * slowest, "ms", 1000)
    slowest = max(timed(_identify, chain, *pair)[0] for pair in permutations(_NAMES, 2))
    yield Measure("Identification", "that chain, slowest pair", 1e3 * slowest, "ms", 1000)
