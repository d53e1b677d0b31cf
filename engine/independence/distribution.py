"""A network's joint distribution, as a judge of independence statements. Its graph has no say."""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import Literal

import numpy as np

from ..caching import cached_property
from ..errors import InvalidQuery, TooLarge
from ..factors.factor import Factor
from ..inference.exact import joint_posterior
from ..model.network import Network, per_network
from ..model.nodes import Array
from .numeric import NEAR_UNDERFLOW, Flags, Sums, factorises, sums_of
from .residues import factorises_exactly, has_plain_numbers, joint_residues
from .rounding import RoundedJoint, may_factorise
from .statements import Statement, check_exhaustible

MAX_JOINT_VARIABLES = 16
MAX_JOINT_ENTRIES = 2**MAX_JOINT_VARIABLES
MAX_MARGINAL_ENTRIES = 3**13
"""Of all the marginals together."""

Precision = Literal["exact", "typed", "float"]
"""How statements are judged: with no rounding, to the digits of a typed table, or to 11 digits."""


def check_joint_shape(shape: tuple[int, ...]) -> None:
    if len(shape) > MAX_JOINT_VARIABLES or math.prod(shape) > MAX_JOINT_ENTRIES:
        raise TooLarge(
            f"I-maps need the whole joint table, so the limit is {MAX_JOINT_VARIABLES} variables "
            f"and {MAX_JOINT_ENTRIES:,} combinations of states. These {len(shape):,} variables "
            "are past it."
        )


class Distribution:
    def __init__(self, net: Network) -> None:
        net.require_plain()
        self.names = tuple(net)
        check_joint_shape(net.shape(self.names))
        self.joint = joint_posterior(net, self.names)
        values = self.joint.values
        if ((values > 0) & (values < NEAR_UNDERFLOW)).any():
            raise InvalidQuery(
                f"The joint table has entries below {NEAR_UNDERFLOW:g}, too small to compare."
            )
        self.precision: Precision = "float"
        self._tables = [values]
        """The joint, then what `precision` needs beside it: its two bounds, or its residues."""
        if isinstance(net, RoundedJoint):
            self.precision = "typed"
            self._tables += [net.low, net.high]
        elif has_plain_numbers(net) and (residues := joint_residues(net, self.names, {})):
            self.precision = "exact"
            self._tables.append(residues.values)

    def satisfies(self, statement: Statement) -> bool:
        sets = statement.given, statement.x, statement.y
        sizes = self.joint.sizes
        shape = [math.prod(sizes[name] for name in names) for names in sets]

        def sums(joint: Array) -> Sums:
            return sums_of(Factor(self.names, joint).marginal(sum(sets, ())).values.reshape(shape))

        return bool(self._factorises(map(sums, self._tables)).all())

    def _factorises(self, sums: Iterator[Sums]) -> Flags:
        """Cell by cell, from the sums of each of the tables."""
        agree = factorises(*next(sums))
        if self.precision == "typed" and not agree.all():
            return agree | may_factorise(*sums)
        if self.precision == "exact" and agree.any():
            return agree & factorises_exactly(*next(sums))
        return agree

    @cached_property
    def independences(self) -> dict[tuple[str, str], Flags]:
        """For each pair, whether it is independent given each subset of the other variables.

        A subset is a position in the array, which `given_at` reads. These statements determine
        those about sets.
        """
        marginals = [_marginals(table) for table in self._tables]
        found = {}
        for (i, x), (j, y) in combinations(enumerate(self.names), 2):
            tables = (np.ascontiguousarray(np.moveaxis(m, (i, j), (0, 1))) for m in marginals)
            cells = self._factorises((t[1:, 1:], t[1:, :1], t[:1, 1:], t[:1, :1]) for t in tables)
            holds = np.asarray(cells.all(axis=(0, 1)))
            for axis in range(holds.ndim):
                summed, given = np.split(holds, [1], axis)
                holds = np.concatenate([summed, given.all(axis, keepdims=True)], axis)
            found[x, y] = holds.ravel()
        return found

    def given_at(self, pair: tuple[str, str], position: int) -> tuple[str, ...]:
        others = [name for name in self.names if name not in pair]
        last = len(others) - 1
        return tuple(name for i, name in enumerate(others) if position >> (last - i) & 1)


def _marginals(table: Array) -> Array:
    """All marginals in one array: position 0 of each axis is the sum over that variable."""
    work = "Telling whether a map is perfect"
    check_exhaustible(table.ndim, work)
    if (entries := math.prod(size + 1 for size in table.shape)) > MAX_MARGINAL_ENTRIES:
        raise TooLarge(
            f"{work} needs every marginal table. They would have {entries:,} entries; "
            f"the limit is {MAX_MARGINAL_ENTRIES:,}."
        )
    for axis in range(table.ndim):
        table = np.concatenate([table.sum(axis, keepdims=True), table], axis)
    return table


@per_network
def distribution_of(net: Network) -> Distribution:
    return Distribution(net)
