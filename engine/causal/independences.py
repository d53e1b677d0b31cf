"""The ordinary independences among a graph's observed variables.

Each variable is independent of the earlier ones given its district and that district's parents,
and likewise once any descendant set is left out. These statements imply every d-separation among
the observed nodes (Richardson's ordered local Markov property).
"""

from collections.abc import Iterator
from typing import NamedTuple

from ..model.graph import Graph
from ..model.network import Network
from ..work import Work, finish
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
    for last in projection.order:
        yield from finish(_about(last, projection, search))


def independences_work(graph: Graph, most: int) -> Work[list[Independence]]:
    """The first `most` of `ordinary_independences`, as work that yields."""
    projection = Projection(graph)
    search = Search(projection, "independences")
    found: list[Independence] = []
    for last in projection.order:
        if len(found) < most:
            found += yield from _about(last, projection, search, most - len(found))
    return found


def _about(
    last: str, projection: Projection, search: Search, most: int | None = None
) -> Work[list[Independence]]:
    so_far = frozenset(projection.order[: projection.rank[last] + 1])
    if so_far <= projection.adjacent(last):
        return []
    district = projection.district(last, so_far)
    options = {district: frozenset[str]()} | (yield from search.shrunk(last, district, so_far))
    claims = (Claim(so_far - out, projection.family(rest)) for rest, out in options.items())
    kept: list[Claim] = []
    for claim in sorted(claims, key=Claim.weakness):
        if len(kept) == most:
            break
        yield from search.spend(len(kept) // 8)
        implied = any(other.covers(claim) and other.blanket <= claim.scope for other in kept)
        if claim.scope > claim.blanket and not implied:
            kept.append(claim)
    ordered = projection.ordered
    return [
        Independence(last, ordered(scope - blanket), ordered(blanket - {last}))
        for scope, blanket in kept
    ]
