"""Tables by counting: P(x | u) = (N(x, u) + α) / (N(u) + α k), for a variable with k states.

That is the posterior mean under a Dirichlet prior, and with α = 0 the maximum-likelihood
estimate. Each family is counted over the cases in which all its members are known.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..data.cases import Cases
from ..data.values import MISSING
from ..errors import InvalidQuery
from ..model.network import Network
from ..model.nodes import Node
from ..work import Progress, Work, finish

Prior = Literal["none", "laplace", "bdeu"]
Counts = NDArray[np.intp] | NDArray[np.float64]


@dataclass(frozen=True)
class Fit:
    network: Network
    counts: Mapping[str, Counts]
    """For each table that was fitted, the cases in each of its entries."""
    kept: tuple[str, ...]
    """The variables that keep their tables, as no case covers their family."""

    @property
    def empty_rows(self) -> int:
        """How many rows of the fitted tables no case falls in. They come out uniform."""
        return sum(int((counts.sum(axis=-1) == 0).sum()) for counts in self.counts.values())


def fit(net: Network, cases: Cases, prior: Prior = "laplace", strength: float = 1.0) -> Fit:
    """`net` with its tables estimated from `cases`.

    "laplace" adds `strength` imaginary cases to every entry; "bdeu" spreads them over each table.
    """
    return finish(fit_work(net, cases, prior, strength))


def fit_work(net: Network, cases: Cases, prior: Prior, strength: float) -> Work[Fit]:
    if prior not in ("none", "laplace", "bdeu"):
        raise InvalidQuery(f"The prior must be none, laplace or bdeu, not {prior}.")
    if not 0 <= strength <= 1e15:
        raise InvalidQuery(f"The prior's strength must be a number from 0 up, not {strength}.")
    counted, fitted, kept = {}, [], []
    for done, (name, node) in enumerate(net.items()):
        yield Progress(done / len(net))
        if not node.random:
            continue
        counts = _counts(node, cases)
        if counts is None or not counts.any():
            kept.append(name)
            continue
        alpha = {"none": 0.0, "laplace": strength, "bdeu": strength / counts.size}[prior]
        weights = counts + float(alpha)
        weights += weights.sum(axis=-1, keepdims=True) == 0
        counted[name] = counts
        fitted.append(node.replace(table=weights / weights.sum(-1, keepdims=True), recipe=None))
    return Fit(net.replace(*fitted), counted, tuple(kept))


def _counts(node: Node, cases: Cases) -> Counts | None:
    if not all(member in cases.states for member in node.family):
        return None
    columns = [cases.states[member] for member in node.family]
    if not (covered := np.logical_and.reduce([own != MISSING for own in columns])).all():
        columns = [own[covered] for own in columns]
    entries = np.ravel_multi_index(columns, node.table.shape)
    weights = None if cases.weights is None else cases.weights[covered]
    return np.bincount(entries, weights, node.table.size).reshape(node.table.shape)
