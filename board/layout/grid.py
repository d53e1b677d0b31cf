"""A dense layout for networks whose layers would be too small to read.

Nodes take the cells of a grid shaped like the window. Seeded annealing swaps them until edges
are short and mostly point down.
"""

import math
import random
from collections.abc import Mapping
from itertools import accumulate

from engine import Graph
from engine.drawing.ordering import VISIT_COST
from engine.drawing.sizes import WINDOW
from engine.model.scene import Point
from engine.work import Effort

from .sizes import Size

MAX_NODES = 300
_GAP_X, _GAP_Y = 38, 40
_SWAPS_A_NODE = 600


def on_grid(
    graph: Graph, sizes: Mapping[str, Size], start: Mapping[str, Point]
) -> Effort[dict[str, Point]]:
    width = sum(w for w, _ in sizes.values()) / len(sizes) + _GAP_X
    height = sum(h for _, h in sizes.values()) / len(sizes) + _GAP_Y
    cells = 1.1 * len(graph)
    columns = max(1, round(math.sqrt(cells * WINDOW[0] / WINDOW[1] * height / width)))
    rows = math.ceil(cells / columns)
    order = sorted(graph, key=lambda name: start[name][::-1])
    cell_of = yield from _annealed(graph, order, rows, columns)

    def centres(axis: int, lines: int, line_of: dict[str, int], gap: int) -> dict[str, float]:
        spans = [0] * lines
        for name, line in line_of.items():
            spans[line] = max(spans[line], sizes[name][axis] + gap)
        ends = list(accumulate(spans))
        return {name: ends[line] - spans[line] / 2 for name, line in line_of.items()}

    x = centres(0, columns, {name: cell % columns for name, cell in cell_of.items()}, _GAP_X)
    y = centres(1, rows, {name: cell // columns for name, cell in cell_of.items()}, _GAP_Y)
    return {name: (x[name], y[name]) for name in graph}


def _annealed(graph: Graph, order: list[str], rows: int, columns: int) -> Effort[dict[str, int]]:
    cells = range(rows * columns)
    cost = [
        [_edge_cost(b // columns - a // columns, b % columns - a % columns) for b in cells]
        for a in cells
    ]
    cell_of = {name: cell for cell, name in enumerate(order)}
    occupant: list[str | None] = [*order, *[None] * (len(cells) - len(order))]

    def strain(name: str | None) -> float:
        if name is None:
            return 0.0
        here, total = cell_of[name], 0.0
        for parent in graph.parents_of[name]:
            total += cost[cell_of[parent]][here]
        for child in graph.children_of[name]:
            total += cost[here][cell_of[child]]
        return total

    def swap(a: int, b: int) -> None:
        occupant[a], occupant[b] = occupant[b], occupant[a]
        for cell in (a, b):
            if (name := occupant[cell]) is not None:
                cell_of[name] = cell

    rng = random.Random(0)
    neighbours = {n: (n, *graph.neighbours(n)) for n in order}
    nearby = [down * columns + across for down in (-1, 0, 1) for across in (-1, 0, 1)]
    swaps = _SWAPS_A_NODE * len(order)
    for step in range(swaps):
        if step % len(order) == 0:
            yield VISIT_COST * (len(order) + len(graph.edges))
        # Try a node beside one of its neighbours: most other swaps would be refused.
        name = order[step % len(order)]
        a, b = cell_of[name], cell_of[rng.choice(neighbours[name])] + rng.choice(nearby)
        if not 0 <= b < len(cells):
            continue
        before = strain(occupant[a]) + strain(occupant[b])
        swap(a, b)
        temperature = 3 * 0.05 ** (step / swaps)
        if strain(occupant[a]) + strain(occupant[b]) - before > temperature * rng.expovariate(1):
            swap(a, b)
    return cell_of


def _edge_cost(down: int, across: int) -> float:
    length = math.hypot(down, across)
    return length + 2 * (length > 1.5) + (2.0 if down < 0 else 0.5 if down == 0 else 0.0)
