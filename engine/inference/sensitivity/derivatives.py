"""The derivative of P(evidence) by every table entry, from passes each way through a circuit."""

from collections.abc import Collection, Hashable, Mapping
from typing import NamedTuple, Self

import numpy as np

from ...caching import Recent
from ...errors import TooLarge
from ...factors.factor import Array
from ...model.evidence import Evidence, Findings, likelihood
from ...model.network import Network, per_network, require_network
from ...work import Pace, Progress, Work, part
from ..exact import joint_posterior_work
from ..exact.annealing import annealed
from ..exact.circuit import Circuit, stored
from ..exact.layout import Layout
from ..exact.parts import PartOutline
from ..exact.planner import states_of
from ..exact.reruns import Inputs, reruns_work
from ..exact.tuning import LONGEST_SEARCH, MOVE_COST

BUDGET = 5e9
"""The most that all passes together may cost, in the units of the exact planner."""
_TABLE_COST = 10_000
_HEAVY_COST, _SEARCH_SHARE = 5e7, 0.25
"""A plan that costs more than this is improved, for this share of the time of one sweep."""


class Either(NamedTuple):
    """Logarithms for two cases, along the first axis: a variable is in a state, or in another."""

    totals: Array
    """Of P(evidence, case)."""
    derivatives: dict[str, Array]
    """By the entries of each table that bears on it."""


def either_work(net: Network, evidence: Evidence | None, target: str, state: str) -> Work[Either]:
    """The latest is kept, since it gives the slopes and then the curve of any entry."""
    require_network(net)
    net.require_plain()
    findings = Findings.of(net, evidence)
    soft = [(name, vector.tobytes()) for name, vector in findings.soft.items()]
    key = target, net.node(target).index(state), frozenset([*findings.hard.items(), *soft])
    if known := _latest(net).get(key):
        return known
    circuit = yield from part(Derivatives.compile(net, evidence or {}, [target]), 0, 0.3)
    return _latest(net).keep(key, (yield from part(circuit.either(target, state), 0.3, 1)))


@per_network
def _latest(net: Network) -> Recent[Hashable, Either]:
    return Recent(1)


class Derivatives:
    """A circuit in which every table is wanted. It serves any likelihoods for `asked`."""

    @classmethod
    def compile(cls, net: Network, evidence: Evidence, asked: Collection[str]) -> Work[Self]:
        hard = Findings.of(net, evidence).hard
        observed = {name: state for name, state in hard.items() if name not in asked}
        names = net.graph.ancestors([*asked, *evidence])
        draft = PartOutline(states_of(net), names, observed, names)
        plan = yield from part(draft.plan_work(), 0, 0.4)
        if plan and plan.cost > _HEAVY_COST:
            moves = int(min(_SEARCH_SHARE * plan.cost, LONGEST_SEARCH) / MOVE_COST)
            plan = yield from part(annealed(plan, moves=moves), 0.4, 0.7)
        if plan is None or 2 * len(asked) * (plan.cost + _TABLE_COST * len(names)) > BUDGET:
            raise TooLarge(
                f"The answer depends on {len(names):,} tables, too many or too densely connected "
                "to rank their entries."
            )
        layout = yield from part(Layout(plan, fixed=0).build(), 0.7, 1)
        return cls(layout, draft, net, evidence, observed)

    def __init__(
        self,
        layout: Layout,
        draft: PartOutline,
        net: Network,
        evidence: Evidence,
        observed: Mapping[str, int],
    ) -> None:
        self._net, self._evidence, self._circuit = net, evidence, Circuit(layout)
        self._cuts = {
            name: (*(observed.get(member, slice(None)) for member in net[name].family), ...)
            for name in draft.names
        }
        self._likelihoods = {
            name: likelihood(net[name], evidence.get(name, [1] * len(net[name].states)))
            for name in draft.weighted
        }

    def either(self, variable: str, state: str) -> Work[Either]:
        """For one of the asked variables."""
        chosen = likelihood(self._net[variable], state)
        net, circuit, pace = self._net, self._circuit, Pace()
        tables = [net[name].table[cut] for name, cut in self._cuts.items()]
        tables += self._likelihoods.values()
        common = np.concatenate([*map(stored, tables, circuit.axes)], axis=None)
        starts = circuit.layout.starts
        first = starts[len(self._cuts) + list(self._likelihoods).index(variable)]
        inputs = Inputs(common, first + np.arange(len(chosen)), np.array([chosen, 1 - chosen]))
        packed = yield from part(circuit.pack_work([]), 0, 0)
        asked = np.arange(starts[len(self._cuts)])
        totals, rows = yield from reruns_work(circuit, packed, inputs, asked)
        if totals.max() == -np.inf:  # The query names the findings in conflict.
            yield from part(joint_posterior_work(net, variable, self._evidence), 1, 1)
        derivatives = {}
        for (name, cut), axes, start in zip(self._cuts.items(), circuit.axes, starts, strict=False):
            derivatives[name] = np.full((len(rows), *net[name].table.shape), -np.inf)
            for table, row in zip(derivatives[name], rows, strict=True):
                view = stored(table[cut], axes)
                view[...] = row[start : start + view.size].reshape(view.shape)
            if pace.due():
                yield Progress(1, 2 * rows.nbytes)
        return Either(totals, derivatives)
