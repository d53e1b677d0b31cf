"""Factors held as logarithms, so that no product underflows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Self

import numpy as np

from ..errors import ImpossibleEvidence
from ..work import STEP_COST, STRETCH, Effort
from .factor import Array, Factor
from .logs import ALMOST_ONE, SMALLEST, log, log_sum, normalise
from .slabs import cut, slabs

_size = attrgetter("size")


@dataclass(frozen=True)
class LogFactor:
    logs: Factor

    @classmethod
    def of(cls, factor: Factor) -> Self:
        return cls(Factor(factor.scope, log(factor.values)))

    @classmethod
    def product(cls, factors: Sequence["LogFactor"], scope: Sequence[str]) -> Self:
        """With axes in the order of `scope`, which holds all their variables."""
        return cls(Factor(scope, _added(_aligned(factors, scope))))

    @property
    def scope(self) -> tuple[str, ...]:
        return self.logs.scope

    @property
    def values(self) -> Array:
        """The plain numbers. One too small for a float reads 0 here, but not in `logs`."""
        return np.exp(self.logs.values)

    @property
    def log_total(self) -> float:
        return float(log_sum(self.logs.values.reshape(-1, 1).copy())[0])

    def normalised(self) -> Factor:
        """The distribution, in which a value is 0 or 1 only if it is exactly so."""
        logs = self.logs.values
        possible = logs > -np.inf
        cases = np.count_nonzero(possible)
        if not cases:
            raise ImpossibleEvidence(f"The factor over ({', '.join(self.scope)}) is all zero.")
        values = normalise(logs.ravel())[0].reshape(logs.shape)
        most = ALMOST_ONE if cases > 1 else 1
        return Factor(self.scope, np.clip(values, SMALLEST, most) * possible)


def sum_product(
    factors: Sequence[LogFactor], variable: str, others: tuple[str, ...], maximise: bool = False
) -> Effort[LogFactor]:
    """The product of `factors` with `variable` summed or maximised out: a factor over `others`."""
    tables = _aligned(factors, (variable, *others))
    out = np.maximum.reduce if maximise else log_sum
    if math.prod(map(_size, tables)) <= STRETCH:  # A quick bound on the size of the product.
        product = _added(tables)
        yield STEP_COST + product.size
        return LogFactor(Factor(others, out(product)))
    shape = _shape(tables)
    logs = np.empty(shape[1:])
    for slab in slabs(shape):
        product = _added(cut(tables, slab))
        logs[slab[1:]] = out(product)
        yield STEP_COST + product.size
    return LogFactor(Factor(others, logs))


def _aligned(factors: Sequence[LogFactor], scope: Sequence[str]) -> list[Array]:
    """Smallest first, so that the product grows as late as it can."""
    return sorted([factor.logs.aligned(scope) for factor in factors], key=_size)


def _shape(tables: Sequence[Array]) -> tuple[int, ...]:
    return tuple(map(max, zip(*[table.shape for table in tables], strict=True)))


def _added(tables: Sequence[Array]) -> Array:
    """Their sum, as a new array."""
    if len(tables) < 2:
        return np.array(tables[0] if tables else 0.0, order="C")
    total = np.asarray(np.add(tables[0], tables[1], order="C"))
    for table in tables[2:]:
        in_place = total.size > STEP_COST and total.shape == _shape([total, table])
        total = np.add(total, table, out=total if in_place else None, order="C")
    return total
