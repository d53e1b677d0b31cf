"""d-separation beside pyAgrum, the explained verdict, and how both grow."""

import random
from collections.abc import Callable, Iterator
from functools import partial

from engine import Graph, Network
from engine.independence import d_separated, explain

from .harness import Row, best_time, growth_row, timed
from .networks import SHAPES, published

Query = tuple[str, str, list[str]]


def _queries(graph: Graph, count: int) -> list[Query]:
    """Random pairs, each given up to ten nodes."""
    rng = random.Random(0)
    drawn = (rng.sample(graph.nodes, 2 + i % 11) for i in range(count))
    return [(x, y, given) for x, y, *given in drawn]


def _beside_pyagrum(name: str, graph: Graph) -> Row:
    import pyagrum

    dag = pyagrum.DAG()
    ids = {node: dag.addNode() for node in graph.nodes}
    for parent, child in graph.edges:
        dag.addArc(ids[parent], ids[child])
    queries = _queries(graph, 2000)
    by_id = [(ids[x], ids[y], [ids[node] for node in given]) for x, y, given in queries]
    ours, answers = timed(lambda: [d_separated(graph, *query) for query in queries])
    theirs, expected = timed(lambda: [dag.dSeparation(*query) for query in by_id])
    if answers != expected:
        raise AssertionError(f"d-separation on {name} differs from pyAgrum's.")
    target = 4 if name == "munin" else None
    count = len(queries)
    return Row("d-separation", name, ours / count, "pyAgrum", theirs / count, target)


def _time_at(shape: Callable[[int], Network], size: int) -> float:
    graph = shape(size).graph
    first, *inner, last = graph.nodes
    return best_time(partial(d_separated, graph, first, last, inner[::10]))


def rows() -> Iterator[Row]:
    graphs = {name: published(name).graph for name in ("andes", "link", "munin")}
    for name, graph in graphs.items():
        yield _beside_pyagrum(name, graph)
    munin = graphs["munin"]
    slowest = max(best_time(partial(explain, munin, *q), 2) for q in _queries(munin, 44))
    work = "Verdict with trails and highlights"
    yield Row(work, "munin, slowest of 44", slowest, "the time allowed", 0.1, target=1)
    for name, shape in SHAPES.items():
        yield growth_row("d-separation", name, partial(_time_at, shape))
