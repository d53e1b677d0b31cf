"""Nodes on a ring, where no edge hides behind a node, whichever edges are added."""

import math
from collections.abc import Mapping, Sequence

from engine.model.scene import Point


def ring(
    names: Sequence[str],
    room: float,
    *,
    across: float,
    up: float | None = None,
    near: Mapping[str, Point] | None = None,
) -> dict[str, Point]:
    """Places around the origin, each `room` wide, with a radius of at least `across`.

    `up` is the vertical radius, if the ring is not to be a circle.
    The places run clockwise from the top left, unless each keeps the side that it has in `near`.
    """
    turn = math.tau / len(names)
    start = -math.pi / 2 - turn / 2
    if near:
        x, y = (sum(near[name][axis] for name in names) / len(names) for axis in (0, 1))
        angle = {name: math.atan2(near[name][1] - y, near[name][0] - x) for name in names}
        names = sorted(names, key=angle.__getitem__)
        start = sum(angle[name] - i * turn for i, name in enumerate(names)) / len(names)
    across = max(across, room / turn)
    up = up or across
    return {
        name: (round(across * math.cos(start + i * turn)), round(up * math.sin(start + i * turn)))
        for i, name in enumerate(names)
    }
