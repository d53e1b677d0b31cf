"""Logic gates that err with chance ε, and how a dependence grows with it."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from msgspec.structs import replace

from ..errors import ImpossibleEvidence
from ..model import recipes
from ..model.network import Network, per_network
from ..model.nodes import Recipe
from ..work import Progress, Work, part
from .numeric import NumericCheck

Gaps = list[float | None]


@per_network
def gates(net: Network) -> dict[str, Recipe]:
    """The nodes whose tables are AND, OR or XOR gates."""
    found = ((name, node.recipe) for name, node in net.items())
    return {name: r for name, r in found if r and r.gate in ("and", "or", "xor")}


def with_noise(net: Network, names: Iterable[str], epsilon: float) -> Network:
    """The network in which each of these gates errs with chance `epsilon`."""
    refilled = (recipes.filled(net, n, replace(gates(net)[n], noise=epsilon)) for n in names)
    return net.replace(*refilled)


def largest_gaps(check: NumericCheck, count: int) -> Gaps:
    """The largest gap at each of the first `count` values of Z, or None where it cannot occur."""
    largest = np.abs(check.gaps[:count]).max(axis=(1, 2)).tolist()
    return [gap if check.possible[z] else None for z, gap in enumerate(largest)]


def gap_curves(
    check_at: Callable[[float], Work[NumericCheck]], epsilons: Sequence[float], count: int
) -> Work[list[Gaps]]:
    """For each of the first `count` values of Z, its largest gap at each ε."""
    columns: list[Gaps] = []
    for done, epsilon in enumerate(epsilons):
        start, stop = done / len(epsilons), (done + 1) / len(epsilons)
        yield Progress(start)
        try:
            check = yield from part(check_at(epsilon), start, stop)
            columns.append(largest_gaps(check, count))
        except ImpossibleEvidence:
            columns.append([None] * count)
    return [list(curve) for curve in zip(*columns, strict=True)]
