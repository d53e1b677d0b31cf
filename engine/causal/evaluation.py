"""The value of a formula on a joint distribution, exact or counted from samples.

A probability given an event of probability zero is undefined, and so is a ratio over zero. Tables
hold NaN there. An undefined probability still lies between 0 and 1, so zero times it is zero.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import cache, reduce

import numpy as np

from ..errors import InvalidQuery, TooLarge
from ..factors.factor import Factor
from ..factors.pool import Pool
from ..inference.exact import joint_posterior
from ..inference.exact.ordering import greedy_order
from ..inference.sampling import prior_samples
from ..limits import MAX_TABLE_AXES, MAX_TABLE_ENTRIES
from ..model.network import Network, require_network
from .expression import Expression, Probability, Sum, as_product

Joint = Callable[[tuple[str, ...]], Factor]
"""Gives the marginal distribution of some variables."""

_SMALL_JOINT = 2**13


class Undefined(InvalidQuery):
    """A formula conditions on an event of probability zero."""


def exact_joint(net: Network) -> Joint:
    # One query for everything beats a query a probability, while everything is little.
    small = len(net) <= MAX_TABLE_AXES and math.prod(net.shape(net.graph.observed)) <= _SMALL_JOINT
    whole = cache(lambda: joint_posterior(net, net.graph.observed))

    def marginal(names: tuple[str, ...]) -> Factor:
        check_size(net.shape(net.graph.require(names)))
        if small and net.graph.hidden.isdisjoint(names):
            return whole().marginal(names)
        return joint_posterior(net, names)

    return marginal


def sampled_joint(net: Network, samples: int, seed: int = 0) -> Joint:
    """The relative frequencies in samples of the network."""
    columns = dict(zip(net, prior_samples(net, samples, seed).T, strict=True))

    def marginal(names: tuple[str, ...]) -> Factor:
        shape = net.shape(names)
        check_size(shape)
        cells = np.ravel_multi_index([columns[name] for name in names], shape)
        return Factor(
            names, np.bincount(cells, minlength=math.prod(shape)).reshape(shape) / samples
        )

    return marginal


def check_size(shape: Iterable[int]) -> None:
    shape = list(shape)
    if math.prod(shape) > MAX_TABLE_ENTRIES or len(shape) > MAX_TABLE_AXES:
        raise TooLarge(
            f"The formula needs a table over {len(shape):,} variables, which is past the limit "
            f"of {MAX_TABLE_ENTRIES:,} entries."
        )


class Evaluator:
    """Evaluates formulas on one joint, and each distinct part of them once."""

    def __init__(self, joint: Joint) -> None:
        self._joint = joint
        self.table = cache(self._table)

    def _table(self, expression: Expression) -> Factor:
        if isinstance(expression, Probability):
            joint = self._joint(expression.given + expression.of)
            return _ratio(joint, joint.sum_out(expression.of))
        if isinstance(expression, Sum):
            return self._sum(expression)
        whole = as_product(expression)
        above, below = (
            _product(map(self.table, side), all(map(_bounded, side)))
            for side in (whole.factors, whole.divisors)
        )
        return _ratio(above, below) if whole.divisors else above

    def _sum(self, expression: Sum) -> Factor:
        body, bounded = as_product(expression.body), _bounded(expression)
        tables = [self.table(term) for term in ([body] if body.divisors else body.factors)]
        for name in set(expression.over) - body.variables:
            tables.append(Factor([name], np.ones_like(self._joint((name,)).values)))
        sizes = {name: size for table in tables for name, size in table.sizes.items()}
        scopes = [table.scope for table in tables]
        pool = Pool(tables)
        for step in greedy_order(scopes, sizes, keep=expression.variables):
            pool.add(_product(pool.take(step.variable), bounded).sum_out(step.variable))
        return _product(pool, bounded)


def _bounded(expression: Expression) -> bool:
    """Whether it divides by nothing, and so stays finite as probabilities tend to zero."""
    if isinstance(expression, Probability):
        return True
    if isinstance(expression, Sum):
        return _bounded(expression.body)
    whole = as_product(expression)
    return not whole.divisors and all(map(_bounded, whole.factors))


def _product(tables: Iterable[Factor], zero_wins: bool) -> Factor:
    def times(left: Factor, right: Factor) -> Factor:
        check_size((left.sizes | right.sizes).values())
        result = left * right
        if not zero_wins:
            return result
        zero = (left.aligned(result.scope) == 0) | (right.aligned(result.scope) == 0)
        return Factor(result.scope, np.where(zero, 0, result.values))

    return reduce(times, tables, Factor((), 1))


def _ratio(above: Factor, below: Factor) -> Factor:
    sizes = above.sizes | below.sizes
    check_size(sizes.values())
    scope = tuple(sizes)
    divisor = below.aligned(scope)
    return Factor(scope, above.aligned(scope) / np.where(divisor > 0, divisor, np.nan))


def require_observed(net: Network, names: Iterable[str]) -> None:
    require_network(net)
    for name in net.graph.require(names):
        if name in net.graph.hidden:
            raise InvalidQuery(f"{name} is hidden, so the observed distribution does not cover it.")


def value_at(
    expression: Expression, net: Network, values: Mapping[str, str], any_of: Iterable[str] = ()
) -> float:
    """A variable in `any_of` that has no value takes the first at which the formula is defined."""
    chosen = net.positions(values, "values")
    if missing := expression.variables.difference(chosen, any_of):
        raise InvalidQuery(f"Give a value for {', '.join(sorted(missing))}.")
    candidates = expression.table(net).restrict(chosen).values.ravel()
    defined = candidates[~np.isnan(candidates)]
    if not defined.size:
        where = ", ".join(f"{name} = {state}" for name, state in values.items())
        raise Undefined(
            f"The formula is undefined at {where}: it conditions on an event of probability zero."
        )
    return float(defined[0])
