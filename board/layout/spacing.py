"""Keep cards from overlapping, while keeping the shape of a layout."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import product

import numpy as np

from engine.drawing.ordering import VISIT_COST
from engine.drawing.sizes import WINDOW
from engine.model.scene import Point
from engine.work import Effort

from .sizes import Size

_GAP, _CELL = 14, 360
_AROUND = tuple(product((-1, 0, 1), repeat=2))


def magnification(positions: Mapping[str, Point], sizes: Mapping[str, Size]) -> float:
    """The zoom at which the layout fills the window."""
    if not positions:
        return 1.0
    centres = np.array(list(positions.values()))
    halves = np.array([sizes[name] for name in positions]) / 2
    return float((WINDOW / ((centres + halves).max(0) - (centres - halves).min(0))).min())


def separated(
    positions: Mapping[str, Point], sizes: Mapping[str, Size], last: str | None = None
) -> Effort[dict[str, Point]]:
    """Going down the page, move each card that overlaps an earlier one by a short way."""
    result = dict(positions)
    cells: defaultdict[tuple[int, int], list[tuple[float, float, int, int]]] = defaultdict(list)

    def overlap(x: float, y: float, width: int, height: int) -> tuple[float, float, float] | None:
        """For the first card in the way: how far right, left and down would clear it."""
        column, row = int(x // _CELL), int(y // _CELL)
        for i, j in _AROUND:
            for other_x, other_y, other_width, other_height in cells.get((column + i, row + j), ()):
                dx, reach_x = x - other_x, (width + other_width) / 2
                if -reach_x < dx < reach_x:
                    dy, reach_y = y - other_y, (height + other_height) / 2
                    if -reach_y < dy < reach_y:
                        return reach_x + _GAP - dx, reach_x + _GAP + dx, reach_y + 2 * _GAP - dy
        return None

    for name in sorted(positions, key=lambda name: (name == last, positions[name][1])):
        x, y = positions[name]
        may_sidestep = True
        while clash := overlap(x, y, *sizes[name]):
            right, left, down = clash
            if may_sidestep and min(right, left) < down:
                x += right if right <= left else -left
            else:
                y += down
            may_sidestep = False
            yield 2 * VISIT_COST
        result[name] = x, y
        cells[int(x // _CELL), int(y // _CELL)].append((x, y, *sizes[name]))
        yield 3 * VISIT_COST
    return result


def stretched(
    positions: Mapping[str, Point], sizes: Mapping[str, Size]
) -> Effort[dict[str, Point]]:
    """The layout, scaled along each axis so that most cards just clear their nearest neighbour."""
    centres = np.array(list(positions.values()), dtype=float)
    extent = np.ptp(centres, axis=0)
    if not extent.any():
        return dict(positions)
    centres = (centres - centres.min(0)) / extent.max()
    boxes = np.array([sizes[name] for name in positions]) + _GAP
    sample = slice(None, None, 1 + len(centres) // 200)
    across, down = (np.abs(own[sample, None] - own) for own in centres.T)
    wide, high = ((own[sample, None] + own) / 2 for own in boxes.T)
    # Cards on the very same spot are left to `separated`.
    beside = np.where((across > 0) | (down > 0), across / wide, np.inf)
    layouts = []
    for aspect in 1, 0.7, 1.4, 2:
        yield beside.size
        clearance = np.maximum(beside, down * aspect / high).min(1)
        scale = 1 / max(np.quantile(clearance, 0.1), 1e-6)
        points = np.round(centres * (scale, scale * aspect)).tolist()
        layouts.append({name: (x, y) for name, (x, y) in zip(positions, points, strict=True)})
    return max(layouts, key=lambda layout: magnification(layout, sizes))
