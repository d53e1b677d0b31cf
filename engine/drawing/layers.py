"""The layered layout. `ordering` ranks and orders the nodes; this spaces them by size."""

import math
from collections.abc import Mapping

from ..work import Effort
from .ordering import VISIT_COST, ordered_layers
from .sizes import WINDOW, Dag, Point, Size

_GAP_X, _GAP_Y = 44, 52


def in_layers(graph: Dag, sizes: Mapping[str, Size]) -> Effort[dict[str, Point]]:
    area = sum((w + _GAP_X) * (h + _GAP_Y) for w, h in sizes.values())
    widest = max(1100, math.sqrt(1.6 * area * WINDOW[0] / WINDOW[1]))
    layers = yield from ordered_layers(graph)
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
            yield VISIT_COST * len(row)
    positions, top = {}, 0.0
    for row in rows:
        height = max(sizes[name][1] for name in row)
        positions.update({name: (x[name], top + height / 2) for name in row})
        top += height + _GAP_Y
    return positions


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
