"""The ordinary independences among a graph's observed variables.

Each variable is independent of the earlier ones given its district and that district's parents,
and likewise once any descendant set is left out. These statements imply every d-separation among
the observed nodes (Richardson's ordered local Markov property).
"""

from collections.abc import Iterator
from typing import NamedTuple

from ..model.graph import Graph
from ..model.network import Network
from .projection import Projection
from .search import Claim, Search


class Independence(NamedTuple):
    variable: str
    free_of: tuple[str, ...]
    given: tuple[str, ...]


def ordinary_independences(graph: Graph | Network) -> Iterator[Independence]:
    """
    >>> list(ordinary_independences(Graph.parse("A -> B -> C -> D; B <-> D")))
    [Independence(variable='C', free_of=('A',), given=('B',))]
    """
    projection = Projection(graph)
    search = Search(projection, "independences")
    for i, last in enumerate(projection.order):
        so_far = frozenset(projection.order[: i + 1])
        if so_far <= projection.adjacent(last):
            continue
        district = projection.district(last, so_far)
        options = [(district, frozenset[str]()), *search.shrunk(last, district, so_far, set())]
        claims = (Claim(so_far - out, projection.family(rest)) for rest, out in options)
        kept: list[Claim] = []
        for claim in sorted(claims, key=lambda claim: (-len(claim.scope), len(claim.blanket))):
            search.spend(len(kept) // 8)
            implied = any(other.covers(claim) and other.blanket <= claim.scope for other in kept)
            if claim.scope > claim.blanket and not implied:
                kept.append(claim)
                free_of, given = claim.scope - claim.blanket, claim.blanket - {last}
                yield Independence(last, projection.ordered(free_of), projection.ordered(given))
