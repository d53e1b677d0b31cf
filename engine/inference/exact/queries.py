"""The questions that exact inference answers."""

import math
from array import array
from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ...drawing.tables import belief_table
from ...errors import ImpossibleEvidence, TooLarge
from ...factors.factor import Array, Factor
from ...factors.logs import ALMOST_ONE, SMALLEST
from ...limits import MAX_QUERY_BYTES, QUERY_MEMORY
from ...model.evidence import Evidence, Findings
from ...model.network import Interventions, Network, require_network
from ...names import Names
from ...work import Progress, Work, part
from .arithmetic import PLAIN
from .barren import predict
from .conflict import impossible
from .joint_table import weigh_joint
from .parts import CompiledPart, States
from .planner import (
    TOO_DENSE,
    part_for_joint,
    part_for_total,
    parts_for_posteriors,
    ready_for_posteriors,
    states_of,
)
from .steps import Positions
from .tuning import history_of, tune_work

if TYPE_CHECKING:
    import pandas

# Where the stages of a query end, as shares of it. What is left is for naming a conflict.
PLANNED, SWEPT = 0.3, 0.9
_AS_ONE = np.zeros(1, dtype=np.intp)
"""As starts and as owners: all the weights are one stretch, the one that starts at 0."""
_NOTICEABLE = 1e-15
"""A share this large is not rounded to 0, and keeps the others from being rounded to 1."""


class Posteriors(Mapping[str, Mapping[str, float]]):
    """P(variable | evidence) for every variable. A value is 0 or 1 only if it is exactly so."""

    def __init__(self, states: States, probabilities: Array, log_evidence: float) -> None:
        probabilities.flags.writeable = False
        self._states, self._start_of = states.of, states.start_of
        self._probabilities = probabilities
        self._values = array("d", probabilities.tobytes())  # Quicker to read one by one.
        self._log_evidence = log_evidence

    @property
    def log_evidence(self) -> float:
        """ln P(evidence)."""
        return self._log_evidence

    def vector(self, name: str) -> Array:
        """The posterior of `name` in the order of its states."""
        start = self._start_of[name]
        return self._probabilities[start : start + len(self._states[name])]

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each state, with the columns variable, state and probability."""
        import pandas

        rows = [(name, *entry) for name in self for entry in self[name].items()]
        return pandas.DataFrame(rows, columns=["variable", "state", "probability"])

    def __getitem__(self, name: str) -> Mapping[str, float]:
        # For a few states, this takes half the time of a slice, a zip and a dict.
        belief, values, position = {}, self._values, self._start_of[name]
        for state in self._states[name]:
            belief[state] = values[position]
            position += 1
        return belief

    def __contains__(self, name: object) -> bool:
        return name in self._states

    def __iter__(self) -> Iterator[str]:
        return iter(self._states)

    def __len__(self) -> int:
        return len(self._states)

    def _repr_html_(self) -> str:
        return belief_table(self)

    def __repr__(self) -> str:
        return f"Posteriors({dict(self)})"


def posteriors_work(
    net: Network, evidence: Evidence | None = None, do: Interventions | None = None
) -> Work[Posteriors]:
    """The posterior of every variable, given `evidence` after the interventions `do`."""
    query = _Query(net, evidence, do)
    found = weigh_joint(net, query.forced, query.likelihoods, bool(query.soft))
    if found is None:
        found = yield from _swept(query)
    if found is None:
        return (yield from part(posteriors_work(query.with_edges_cut(), evidence), PLANNED, 1))
    total, weights = found
    if total == -math.inf:
        raise (yield from part(query.impossible(), SWEPT, 1))
    states = query.states
    shares = _normalised(weights, states.starts, states.owners)
    return Posteriors(states, shares, query.bounded(total))


def _swept(query: "_Query") -> Work[tuple[float, Array] | None]:
    """ln P(evidence) and weights for the row of all states, if the query fits in memory."""
    net, history, start = query.net, history_of(query.net), 0.0
    if not (query.forced or history.tuned) and history.due():
        start = PLANNED
        cost_to_beat = history.restart(net)
        yield from part(tune_work(net, cost_to_beat), 0, start)
    if history.tuned and not query.forced:
        sweep = history.tuned.run(query.likelihoods, bool(query.soft))
        return (yield from part(sweep, start, SWEPT))
    parts = ready_for_posteriors(net) if net else []
    if parts is None:
        planning = parts_for_posteriors(net, query.hard, query.soft, predicting=True)
        parts = yield from part(planning, start, PLANNED)
    if parts is None:
        return None
    if parts and not query.forced:
        history.note(net, parts)
    weights, total, start = query.likelihoods.copy(), 0.0, PLANNED
    for done, each in enumerate(parts, 1):
        stop = PLANNED + (SWEPT - PLANNED) * done / len(parts)
        if done > 1:
            yield Progress(start)
        total, weights[each.positions] = yield from part(query.run(each), start, stop)
        if total == -math.inf:
            return total, weights
        start = stop
    if parts and len(parts[0].weighted) < len(net):
        weights = yield from part(_completed(query, parts, weights), start, start)
    return total, weights


def _completed(query: "_Query", parts: list[CompiledPart], weights: Array) -> Work[Array]:
    """The row of all posteriors, from the `weights` of those that `parts` answer for."""
    states = query.states
    answered = set(query.hard).union(*[each.weighted for each in parts])
    rest = [name for name in states.rank if name not in answered]
    row = _normalised(weights, states.starts, states.owners)
    yield from predict(query.net, states, rest, query.forced, row)
    return row


def joint_posterior_work(
    net: Network,
    variables: Names,
    evidence: Evidence | None = None,
    do: Interventions | None = None,
) -> Work[Factor]:
    """P(variables | evidence), with axes in the order asked."""
    query = _Query(net, evidence, do)
    names = net.graph.require(variables)
    shape = net.shape(names)
    entries = math.prod(shape)
    if 8 * entries > MAX_QUERY_BYTES:
        raise TooLarge(
            f"The joint posterior of these {len(names)} variables is past {QUERY_MEMORY}."
        )
    chosen = yield from part(part_for_joint(net, names, query.hard, query.soft), 0, PLANNED)
    if chosen is None:
        again = joint_posterior_work(query.with_edges_cut(), names, evidence)
        return (yield from part(again, PLANNED, 1))
    total, weights = yield from part(query.run(chosen), PLANNED, SWEPT)
    if total == -math.inf:
        raise (yield from part(query.impossible(), SWEPT, 1))
    if entries > PLAIN.stretch:  # The weights, their shares, the joint and its copy.
        yield Progress(SWEPT, 8 * (3 * len(weights) + 2 * entries))
    joint = np.zeros(shape)
    # The ellipsis keeps this a view even when every variable is observed.
    agreeing = joint[(*(query.hard.get(name, slice(None)) for name in names), ...)]
    agreeing[...] = _normalised(weights, _AS_ONE, _AS_ONE).reshape(agreeing.shape)
    return Factor(names, joint)


def log_evidence_work(
    net: Network, evidence: Evidence | None, do: Interventions | None = None
) -> Work[float]:
    """ln P(evidence), or -inf if it is impossible."""
    query = _Query(net, evidence, do)
    chosen = yield from part(part_for_total(net, query.hard, query.soft), 0, PLANNED)
    if chosen is None:
        return (yield from part(log_evidence_work(query.with_edges_cut(), evidence), PLANNED, 1))
    total, _ = yield from part(query.run(chosen, backward=False), PLANNED, 1)
    return query.bounded(total)


class _Query:
    """Evidence and interventions, checked against a network."""

    def __init__(self, net: Network, evidence: Evidence | None, do: Interventions | None) -> None:
        require_network(net)
        net.require_plain()
        findings = Findings.of(net, evidence)
        self.net, self.evidence, self.do = net, evidence or {}, do
        self.hard, self.soft = findings.hard, findings.soft
        self.forced = net.positions(do)
        self.states = states = states_of(net)
        self.likelihoods = likelihoods = states.ones.copy()
        for name, state in self.hard.items():
            start = states.start_of[name]
            likelihoods[start : start + len(states.of[name])] = 0.0
            likelihoods[start + state] = 1.0
        for name, vector in self.soft.items():
            likelihoods[states.span(name)] = vector

    def run(self, chosen: CompiledPart, backward: bool = True) -> Work[tuple[float, Array]]:
        return chosen.run(self.net, self.hard, self.forced, self.likelihoods, backward)

    def bounded(self, total: float) -> float:
        """Rounding must not take a probability past one, or P(nothing) off it."""
        if self.soft:
            return total
        return min(total, 0.0) if self.hard else 0.0

    def impossible(self) -> Work[ImpossibleEvidence]:
        test = partial(log_evidence_work, self.net, do=self.do)
        return impossible(self.net, self.evidence, self.do or {}, test)

    def with_edges_cut(self) -> Network:
        """The last resort of a query that does not fit: interventions also remove edges."""
        if not self.do:
            raise TooLarge(TOO_DENSE)
        return self.net.intervene(self.do)


def _normalised(weights: Array, starts: Positions, owners: Positions) -> Array:
    """Each stretch of `weights` over its sum, never rounded to 0 or 1."""
    result: Array = weights / np.add.reduceat(weights, starts)[owners]
    if np.count_nonzero(result > _NOTICEABLE) == np.count_nonzero(weights):
        return result
    possible = weights > 0
    uncertain = np.add.reduceat(possible, starts) > 1
    np.maximum(result, SMALLEST, out=result, where=possible)
    np.minimum(result, ALMOST_ONE, out=result, where=uncertain[owners])
    return result
