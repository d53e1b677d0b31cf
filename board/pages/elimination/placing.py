"""Where the nodes of the page's diagrams go, in pixels."""

from collections.abc import Mapping

from board.layout.ring import ring
from board.view.diagrams import as_on_canvas
from engine.inference.exact.clique_tree import CliqueTree
from engine.model.scene import Point

_MOST_IN_RING = 12
_LETTER = 12
_LINE = 26


def induced_places(labels: Mapping[str, str], drawn: Mapping[str, Point]) -> dict[str, Point]:
    """A few nodes go on a ring, each on its own side, and many stay as they are drawn."""
    count = len(labels)
    if count > _MOST_IN_RING:
        apart = {name: (2 * drawn[name][0], 2 * drawn[name][1]) for name in labels}
        return as_on_canvas(apart, labels.values())
    widest = _LETTER * (max(map(len, labels.values())) + 3)
    return ring(list(labels), widest, across=145, up=max(115, 16 * count), near=drawn)


def levels(tree: CliqueTree[str], labels: list[str]) -> list[Point]:
    """Each clique below its parent, with a column for each leaf."""
    lines = [label.split("\n") for label in labels]
    width = _LETTER * (max(len(line) for each in lines for line in each) + 2)
    height = _LINE * (max(map(len, lines)) + 3)
    leaves = [0] * len(labels)
    for i, clique in enumerate(tree.cliques):
        leaves[i] = leaves[i] or 1
        if clique.parent is not None:
            leaves[clique.parent] += leaves[i]
    free: dict[int | None, int] = {None: 0}  # The next column under each clique.
    places: dict[int, Point] = {}
    for i, clique in reversed(list(enumerate(tree.cliques))):
        free[i] = free[clique.parent]
        free[clique.parent] += leaves[i]
        y = 0 if clique.parent is None else places[clique.parent][1] + height
        places[i] = (free[i] + leaves[i] / 2) * width, y
    return [places[i] for i in range(len(labels))]
