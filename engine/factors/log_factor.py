"""Factors held as logarithms, so that no product underflows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..model.nodes import Array
from .factor import Factor
from .logs import ALMOST_ONE, SMALLEST, log_sum, normalise


@dataclass(frozen=True)
class LogFactor:
    logs: Factor

    @classmethod
    def of(cls, factor: Factor) -> Self:
        with np.errstate(divide="ignore"):
            return cls(Factor(factor.scope, np.log(factor.values)))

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
        values = normalise(logs.ravel())[0].reshape(logs.shape)
        most = ALMOST_ONE if np.count_nonzero(possible) > 1 else 1
        return Factor(self.scope, np.clip(values, SMALLEST, most) * possible)


def log_product(factors: Sequence[LogFactor], scope: Sequence[str]) -> Array:
    """The logarithms of the product, as a new array with axes in the order of `scope`."""
    tables = sorted([factor.logs.aligned(scope) for factor in factors], key=np.size)
    shape = tuple(map(max, zip(*(logs.shape for logs in tables), strict=True)))
    product = np.zeros(())
    for logs in tables:
        if product.shape == shape:
            product += logs
        else:
            product = np.add(product, logs, order="C")
    return np.asarray(product)
