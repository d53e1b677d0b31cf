"""Posteriors that follow from those of the parents, and so need no place in a circuit.

A variable is *barren* if it is no ancestor of a finding. If its parents are also independent given
the findings, then P(x | e) = Σ P(x | u, v) P(u | e) P(v | e): Pearl's prediction, as in a polytree.
"""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from ...factors.factor import Array
from ...factors.logs import SMALLEST
from ...model.graph import Graph, spread
from ...model.network import Network
from ...work import STEP_COST, STRETCH, Pace, Progress, Work
from .parts import States, tables_of


def unpredictable(graph: Graph, hard: Collection[str], soft: Collection[str]) -> set[str]:
    """The findings, their ancestors, and the variables whose parents may depend on each other.

    Each variable gets a bit for each source of chance above it. The unobserved ancestors of the
    findings count as one source, and each barren variable that has none above it as another.
    Parents that share no source are independent.

    >>> diamond = Graph.parse("A -> B -> D; A -> C -> D; D -> E <- F")
    >>> unpredictable(diamond, [], []), unpredictable(diamond, ["A"], [])
    ({'D'}, {'A'})
    """
    parents_of, latest = graph.parents_of, 1
    found = set(spread(parents_of, [*hard, *soft]))
    sources = dict.fromkeys(found, latest) | dict.fromkeys(hard, 0)
    for name in graph.topological_order:
        if name not in sources:
            above = 0
            for parent in parents_of[name]:
                if above & sources[parent]:
                    found.add(name)
                above |= sources[parent]
            if not above:
                above = latest = latest << 1
            sources[name] = above
    return found


def predict(
    net: Network, states: States, names: Sequence[str], forced: Mapping[str, int], row: Array
) -> Work[None]:
    """Fill in the posteriors of `names`, parents first, in a `row` that holds all the others."""
    span, parents_of, pace = states.span, net.graph.parents_of, Pace(4 * STRETCH)
    for done, table in enumerate(tables_of(net, names, forced)):
        if pace.due(STEP_COST + table.size):
            yield Progress(done / len(names))
        name = names[done]
        beliefs = [row[span(parent)] for parent in parents_of[name]]
        posterior = _mixture(table, beliefs)
        if 0.0 in posterior.tolist():  # Weights of 0 and 1 tell a true zero from an underflow.
            possible = _mixture(table, [np.sign(belief) for belief in beliefs])
            posterior = np.maximum(posterior, SMALLEST * np.sign(possible))
        row[span(name)] = posterior


def _mixture(table: Array, weights: list[Array]) -> Array:
    """The sum of the rows of `table`, with a vector of weights for each parent."""
    for vector in weights:
        table = vector.dot(table.reshape(len(vector), -1))
    return table
