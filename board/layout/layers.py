"""The layered layout. fast-sugiyama ranks and orders the nodes; this spaces them by size."""

import math
from collections import defaultdict
from collections.abc import Mapping

from fast_sugiyama import from_edges

from engine import Graph
from engine.model.scene import Point

from .sizes import Size
from .spacing import WINDOW

_GAP_X, _GAP_Y = 44, 52
_CAREFUL_EDGES = 400
"""Up to this many edges, the slower search for few crossings is affordable."""
_SUGIYAMA_EDGES = 2500
"""Beyond this many, even its quick search grows much faster than the graph."""


def in_layers(graph: Graph, sizes: Mapping[str, Size]) -> dict[str, Point]:
    area = sum((w + _GAP_X) * (h + _GAP_Y) for w, h in sizes.values())
    widest = max(1100, math.sqrt(1.6 * area * WINDOW[0] / WINDOW[1]))
    layers = _layers(graph) if len(graph.edges) <= _SUGIYAMA_EDGES else _walked_layers(graph)
    rows = [row for layer in layers for row in _wrapped(layer, sizes, widest)]
    x = {}
    for row in rows:
        x.update(_packed(row, sizes, [0.0] * len(row)))
    for sweep in range(6):
        for row in rows[:: -1 if sweep % 2 else 1]:
            wanted = []
            for name in row:
                near = graph.parents_of[name] + graph.children_of[name] or (name,)
                wanted.append(sum(x[other] for other in near) / len(near))
            x.update(_packed(row, sizes, wanted))
    positions, top = {}, 0.0
    for row in rows:
        height = max(sizes[name][1] for name in row)
        positions.update({name: (x[name], top + height / 2) for name in row})
        top += height + _GAP_Y
    return positions


def _layers(graph: Graph) -> list[list[str]]:
    """The nodes of each layer from left to right. Unconnected parts stand side by side."""
    # Integers, because the library's result varies from run to run with strings.
    joined = [name for name in graph if graph.parents_of[name] or graph.children_of[name]]
    number = {name: i for i, name in enumerate(joined)}
    careful = len(graph.edges) <= _CAREFUL_EDGES
    parts = from_edges(
        [(number[parent], number[child]) for parent, child in graph.edges],
        dummy_vertices=careful,
        transpose=careful,
        ranking_type="minimize" if careful else "original",
        check_layout=False,
    )
    layers: defaultdict[int, list[str]] = defaultdict(list)
    for points, *_ in parts if graph.edges else ():
        real = sorted((at, joined[int(i)]) for i, at in points if int(i) < len(joined))
        depth = {y: i for i, y in enumerate(sorted({y for (_, y), _ in real}, reverse=True))}
        for (_, y), name in real:
            layers[depth[y]].append(name)
    layers[0] += [name for name in graph if name not in number]
    return [layers[depth] for depth in sorted(layers) if layers[depth]]


def _walked_layers(graph: Graph) -> list[list[str]]:
    """Layers by depth, each in the order of a depth-first walk, which keeps neighbours near."""
    depth: dict[str, int] = {}
    for name in graph.topological_order:
        depth[name] = max((depth[parent] + 1 for parent in graph.parents_of[name]), default=0)
    layers: list[list[str]] = [[] for _ in range(max(depth.values()) + 1)]
    stack = list(reversed(graph.nodes))
    while stack:
        if (name := stack.pop()) in depth:
            layers[depth.pop(name)].append(name)
            stack += graph.parents_of[name] + graph.children_of[name]
    return layers


def _wrapped(layer: list[str], sizes: Mapping[str, Size], widest: float) -> list[list[str]]:
    """A layer that is too wide, dealt into several rows so that neighbours stay near."""
    count = math.ceil(sum(sizes[name][0] + _GAP_X for name in layer) / widest)
    return [layer[i::count] for i in range(count)]


def _packed(row: list[str], sizes: Mapping[str, Size], wanted: list[float]) -> dict[str, float]:
    """Centres in this order, as near `wanted` as gaps allow (pooling adjacent violators)."""
    offsets, edge = [], 0.0
    for name in row:
        offsets.append(edge + sizes[name][0] / 2)
        edge += sizes[name][0] + _GAP_X
    pools: list[tuple[float, int]] = []
    for want, offset in zip(wanted, offsets, strict=True):
        total, count = want - offset, 1
        while pools and pools[-1][0] / pools[-1][1] >= total / count:
            earlier = pools.pop()
            total, count = total + earlier[0], count + earlier[1]
        pools.append((total, count))
    shifts = [total / count for total, count in pools for _ in range(count)]
    return {name: at + shift for name, at, shift in zip(row, offsets, shifts, strict=True)}
