"""Which layer each node is in, and in what order: the first two phases of Sugiyama's method.

Edges are made short, a long one gets a dummy node in each layer that it passes, and sweeps down
and up sort each layer by the mean place of its neighbours in the layer before. The order with the
fewest crossings is kept. Effort is counted, not timed, so every host gives the same picture.
"""

import math
from bisect import bisect_right, insort
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..work import Effort
from .sizes import Dag

_EFFORT = 60_000
"""How many nodes and edges the ranking may visit, and likewise all the sweeps."""
_STARTS, _SWEEPS = 32, 8
_MAX_DUMMIES = 3_000
VISIT_COST = 100
"""The effort of a visit to a node or an edge."""

Layers = list[list[int]]
Neighbours = Sequence[Sequence[int]]


def ordered_layers(graph: Dag) -> Effort[list[list[str]]]:
    """The nodes of each layer from left to right. Unconnected parts stand side by side."""
    names = graph.nodes
    if not names:
        return []
    ranks = yield from _ranks(graph)
    rank, above, below = _proper(graph, ranks)
    size = 1 + len(rank) + sum(map(len, above))
    yield VISIT_COST * size
    sweeps = _EFFORT // size
    starts = min(max(1, sweeps // _SWEEPS), _STARTS, len(names))
    best: Layers = []
    fewest = math.inf
    for start in range(starts):
        walked = _walked(start * len(names) // starts, rank, above, below)
        for layers in _swept(walked, above, below, min(sweeps, _SWEEPS)):
            yield VISIT_COST * size
            if (crossings := _crossings(layers, below)) < fewest:
                best, fewest = layers, crossings
    joined = ([names[i] for i in layer if i < len(names)] for layer in best)
    # Nodes with no edge come last, so that they part no others.
    return [
        sorted(layer, key=lambda name: not (graph.parents_of[name] or graph.children_of[name]))
        for layer in joined
        if layer
    ]


def _ranks(graph: Dag) -> Effort[dict[str, int]]:
    """The layers that make the edges shortest in all, by the primal-dual method.

    Moving a node down gains its children less its parents. That gain flows along edges of length
    one to nodes that would lose. Where it finds none, all that it reaches gain by moving together.
    """
    parents, children = graph.parents_of, graph.children_of
    rank: dict[str, int] = {}
    for name in graph.topological_order:
        rank[name] = max((rank[parent] + 1 for parent in parents[name]), default=0)
    gain = {name: len(children[name]) - len(parents[name]) for name in rank}
    flow: Counter[tuple[str, str]] = Counter()
    effort = 0
    for start in reversed(rank):
        while gain[start] > 0 and effort < _EFFORT:
            reached, came_from = [start], {start: start}
            for name in reached:
                if gain[name] < 0:
                    gain[start] -= 1
                    gain[name] += 1
                    while name != start:
                        flow[came_from[name], name] += 1
                        flow[name, came_from[name]] -= 1
                        name = came_from[name]
                    break
                tied = [child for child in children[name] if rank[child] == rank[name] + 1]
                tied += [parent for parent in parents[name] if flow[parent, name]]
                effort += len(children[name]) + len(parents[name])
                for other in tied:
                    if other not in came_from:
                        came_from[other] = name
                        reached.append(other)
            else:
                rank.update({name: rank[name] + 1 for name in reached})
            yield VISIT_COST * len(reached)
    return rank


def _proper(graph: Dag, ranks: dict[str, int]) -> tuple[list[int], Layers, Layers]:
    """Each node's rank, and its neighbours one layer above and below, with dummies at the end."""
    number = {name: i for i, name in enumerate(graph.nodes)}
    rank = [ranks[name] for name in graph.nodes]
    above: Layers = [[] for _ in rank]
    below: Layers = [[] for _ in rank]
    dummies = sum(ranks[child] - ranks[parent] - 1 for parent, child in graph.edges)
    for parent, child in graph.edges:
        passed = range(ranks[parent] + 1, ranks[child]) if dummies <= _MAX_DUMMIES else ()
        path = [number[parent], *range(len(rank), len(rank) + len(passed)), number[child]]
        rank += passed
        above += ([] for _ in passed)
        below += ([] for _ in passed)
        for upper, lower in pairwise(path):
            below[upper].append(lower)
            above[lower].append(upper)
    return rank, above, below


def _walked(first: int, rank: list[int], above: Neighbours, below: Neighbours) -> Layers:
    """Layers in the order of a depth-first walk, which keeps neighbours near."""
    layers: Layers = [[] for _ in range(max(rank) + 1)]
    stack, seen = [*reversed(range(len(rank))), first], set()
    while stack:
        if (node := stack.pop()) not in seen:
            seen.add(node)
            layers[rank[node]].append(node)
            stack += reversed([*above[node], *below[node]])
    return layers


def _swept(layers: Layers, above: Neighbours, below: Neighbours, sweeps: int) -> Iterator[Layers]:
    """The order at the start, and after each sweep."""
    yield [*layers]
    place = _places(layers)
    for sweep in range(sweeps):
        near = below if sweep % 2 else above
        for depth in range(len(layers))[:: -1 if sweep % 2 else 1]:
            layer = layers[depth]
            # A node with no neighbour on that side stays where it is.
            mean = {n: sum(place[m] for m in near[n]) / len(near[n]) for n in layer if near[n]}
            moved = iter(sorted(mean, key=mean.__getitem__))
            layers[depth] = layer = [next(moved) if n in mean else n for n in layer]
            if sweep > 1:
                _transpose(layer, place, above, below)
            place |= _places([layer])
        yield [*layers]


def _transpose(layer: list[int], place: dict[int, int], *sides: Neighbours) -> None:
    """Swap adjacent nodes wherever that leaves fewer crossings."""
    for i in range(len(layer) - 1):
        left, right = layer[i : i + 2]
        gain = sum(
            (place[a] > place[b]) - (place[a] < place[b])
            for side in sides
            for a in side[left]
            for b in side[right]
        )
        if gain > 0:
            layer[i : i + 2] = right, left


def _places(layers: Layers) -> dict[int, int]:
    return {node: i for layer in layers for i, node in enumerate(layer)}


def _crossings(layers: Layers, below: Neighbours) -> int:
    place, count = _places(layers), 0
    for layer in layers:
        ends: list[int] = []
        for node in layer:
            for end in sorted(place[lower] for lower in below[node]):
                count += len(ends) - bisect_right(ends, end)
                insort(ends, end)
    return count
