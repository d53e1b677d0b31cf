"""Chow and Liu's tree: the likeliest graph in which no variable has two parents.

A link adds N times the mutual information of its ends to the log-likelihood, whichever way it
points. So the best tree is a maximum spanning tree, which Kruskal's algorithm finds: take the
links strongest first, and skip any that would close a loop.
"""

from dataclasses import dataclass
from itertools import chain
from typing import Literal

import numpy as np

from ...errors import InvalidQuery
from ...factors.factor import Array
from ...model.graph import Graph, spread
from ...work import Pace, Progress, Work
from .choosing import ranked
from .constraints import Constraints
from .families import FamilyScore


@dataclass(frozen=True)
class Link:
    a: str
    b: str
    gain: float
    verdict: Literal["required", "taken", "loop", "barred"]
    """A link is barred when no way of pointing the tree would keep the constraints."""


@dataclass(frozen=True)
class Tree:
    graph: Graph
    links: tuple[Link, ...]
    """Those that were looked at, in order."""


def chow_liu(likelihood: FamilyScore, constraints: Constraints) -> Work[Tree]:
    names, required = likelihood.names, constraints.required
    for child, parents in required.parents_of.items():
        if len(parents) > 1:
            raise InvalidQuery(f"In a tree, {child} cannot have {len(parents)} required parents.")
    gains = yield from _gains(likelihood)
    place, forced = {name: at for at, name in enumerate(names)}, np.zeros(gains.shape, bool)
    for parent, child in required.edges:
        forced[*sorted([place[parent], place[child]])] = True
    groups = (np.where(forced == first, gains, -np.inf).ravel() for first in (True, False))
    strongest = chain.from_iterable(ranked(group, likelihood.tolerance) for group in groups)

    neighbours: dict[str, list[str]] = {name: [] for name in names}
    piece = {name: name for name in names}
    roots = {name: {name} for name in names}
    """For each piece, the nodes from which all its edges may point away."""
    links, pace = [], Pace()
    for at in strongest if constraints.max_parents else ():
        row, column = divmod(at, len(names))
        a, b, gain = names[row], names[column], max(gains.item(at), 0.0)
        if pace.due():
            yield Progress(1)
        if len(roots) == 1:
            break
        if piece[a] == piece[b]:
            links.append(Link(a, b, gain, "loop"))
            continue
        joint: set[str] = set()
        for parent, child in (a, b), (b, a):
            if constraints.allows(parent, child) and child in roots[piece[child]]:
                joint |= roots[piece[parent]]
        if not joint:
            links.append(Link(a, b, gain, "barred"))
            continue
        del roots[piece[b]]
        roots[piece[a]] = joint
        piece.update(dict.fromkeys(spread(neighbours, [b]), piece[a]))
        neighbours[a].append(b)
        neighbours[b].append(a)
        links.append(Link(a, b, gain, "required" if forced.item(at) else "taken"))
    reached = spread(neighbours, [min(own, key=names.index) for own in roots.values()])
    edges = [(parent, child) for child, parent in reached.items() if parent is not None]
    return Tree(required.with_edges(edges), tuple(links))


def _gains(likelihood: FamilyScore) -> Work[Array]:
    """What each link adds, with its earlier end as the row. The other entries are −∞."""
    names = likelihood.names
    gains = np.full((len(names), len(names)), -np.inf)
    for at, (name, row) in enumerate(zip(names, gains, strict=True)):
        yield Progress(at / len(names), likelihood.memory)
        later = np.arange(len(names)) > at
        row[later] = likelihood.gains(name, (), later)[later]
        # Only a discrete variable can be the parent of a continuous one.
        for other in np.flatnonzero(later & (row == -np.inf)).tolist():
            child = names[other]
            row[other] = likelihood.family(child, [name]) - likelihood.family(child, [])
    return gains
