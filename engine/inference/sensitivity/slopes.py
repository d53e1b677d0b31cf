"""Which entries matter most: the exact derivative of an answer by each of them."""

import heapq
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from ...model.evidence import Evidence, likelihood
from ...model.network import Network
from ...model.nodes import Array
from ..decisions import Policy
from ..decisions.problem import utilities_of
from ..decisions.worth import with_lotteries
from ..exact import joint_posterior
from .derivatives import Derivatives
from .entries import Entry, utility_span

_NOISE = 1e-11
"""A difference this small beside its terms is rounding error."""
_LARGEST_LOG = 600.0


class Slope(NamedTuple):
    entry: Entry
    value: float
    """The derivative. That by a utility is multiplied by `utility_span`, so that all compare."""


def belief_slopes(
    net: Network,
    target: str,
    state: str,
    evidence: Evidence | None = None,
    *,
    fixed: Collection[str] = (),
    count: int = 10,
) -> list[Slope]:
    """The entries that move P(target = state | evidence) most, leaving out the `fixed` tables."""
    joint_posterior(net, target, evidence)  # It says what is wrong with the question.
    slopes = _slopes(net, evidence or {}, {target: (state, 1.0)})
    return _steepest(net, {n: table for n, table in slopes.items() if n not in fixed}, count)


def utility_slopes(policy: Policy, count: int = 10) -> list[Slope]:
    """The entries that move the expected utility most. A small change leaves the policy best."""
    net, problem = policy.problem.net, policy.problem
    stakes = {name: ("best", float(np.ptp(net[name].table))) for name in utilities_of(net)}
    found = _slopes(with_lotteries(net, policy.network), problem.evidence, stakes)
    slopes = {n: found[n] for n in found if net[n].random and n not in problem.forced}
    if any(revealed for revealed, _ in problem.stages):
        # Moving a 0 or a 1 lets new cases arise, for which no best action has been found.
        slopes = {n: found[n] * ((net[n].table > 0) & (net[n].table < 1)) for n in slopes}
    span = utility_span(net)
    for name in stakes:
        slopes[name] = (
            span * joint_posterior(policy.network, net[name].parents, problem.evidence).values
        )
    return _steepest(net, slopes, count)


def _slopes(
    net: Network, evidence: Evidence, stakes: Mapping[str, tuple[str, float]]
) -> dict[str, Array]:
    """The derivatives of Σ stake × P(variable = state | evidence).

    With Y = P(state, e) and N = P(another state, e), that of Y / (Y + N) is (N Y' − Y N') / P(e)².
    """
    circuit = Derivatives(net, evidence, stakes)
    ups: dict[str, Array] = {}
    downs: dict[str, Array] = {}
    for variable, (state, stake) in stakes.items():
        chosen = likelihood(net[variable], state)
        yes, by_yes = circuit.logarithms({variable: chosen})
        no, by_no = circuit.logarithms({variable: 1 - chosen})
        total = 2 * np.logaddexp(yes, no)
        for sums, other, derivatives in (ups, no, by_yes), (downs, yes, by_no):
            for name, logs in derivatives.items():
                term = stake * np.exp(np.minimum(logs + (other - total), _LARGEST_LOG))
                sums[name] = sums.get(name, 0) + term
    return {n: _along_rows(net[n].table, ups[n], downs[n]) for n in ups if len(net[n].states) > 1}


def _along_rows(table: Array, up: Array, down: Array) -> Array:
    """From the partial derivatives `up − down` to those with the rest of the row giving way."""
    rest = _others(table)

    def mean_of_others(values: Array) -> Array:
        evenly: Array = _others(values) / (table.shape[-1] - 1)
        np.divide(_others(table * values), rest, out=evenly, where=rest > 0)
        return evenly

    gain, loss = up + mean_of_others(down), down + mean_of_others(up)
    return np.where(np.abs(gain - loss) > _NOISE * gain, gain - loss, 0)


def _others(rows: Array) -> Array:
    """For each entry, the sum of the others in its row. Subtracting would lose the small ones."""
    sums = np.zeros(rows.shape)
    sums[..., 1:] += rows[..., :-1].cumsum(-1)
    sums[..., -2::-1] += rows[..., :0:-1].cumsum(-1)
    return sums


def _steepest(net: Network, slopes: Mapping[str, Array], count: int) -> list[Slope]:
    """Entries of one row move together, so only the steepest of each is listed."""
    found = []
    for name, table in slopes.items():
        rows = np.abs(table).reshape(-1, len(net[name].states) or 1)
        tops = rows.max(1)
        for row in np.argsort(-tops, kind="stable")[:count].tolist():
            if tops[row]:
                column = int(np.argmax(rows[row] >= tops[row] * (1 - _NOISE)))
                position = row * rows.shape[1] + column
                found.append(Slope(Entry(name, position), table.item(position)))
    return heapq.nlargest(count, found, key=lambda slope: abs(slope.value))
