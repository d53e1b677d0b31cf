"""A part of a network, compiled for a kind of query. It serves any tables and any findings."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from weakref import WeakKeyDictionary

import numpy as np

from ...factors.factor import Array
from ...model.network import Network, per_network
from ...work import ITEMS, Progress, Work, part
from .arithmetic import PLAIN
from .circuit import Circuit, Packed
from .contraction import ContractionPlan, Scope, cheapest_plan
from .layout import Layout
from .steps import Positions


class States:
    """A network's states in one row, so that one array holds a vector for every variable."""

    def __init__(self, net: Network) -> None:
        self.graph = net.graph
        self.of = {name: node.states for name, node in net.items()}
        order = net.graph.topological_order
        self.rank = dict(zip(order, range(len(order)), strict=True))
        self.sizes = sizes = list(map(len, map(self.of.__getitem__, order)))
        starts = [0, *accumulate(sizes)][:-1]
        self.start_of = dict(zip(order, starts, strict=True))
        self.starts = np.array(starts, dtype=np.intp)
        self.owners = np.arange(len(sizes)).repeat(sizes)
        """For each state, the rank of its variable."""
        self.ones = np.ones(len(self.owners))
        """The likelihoods when nothing is known. A query changes a copy."""

    def span(self, name: str) -> slice:
        """Where the states of `name` lie in the row."""
        start = self.start_of[name]
        return slice(start, start + len(self.of[name]))

    def positions(self, names: Collection[str]) -> Positions:
        """Where the states of `names` lie in the row, in its order."""
        if len(names) == len(self.rank):
            return np.arange(len(self.owners), dtype=np.intp)
        chosen = np.zeros(len(self.rank), dtype=bool)
        chosen[[self.rank[name] for name in names]] = True
        return chosen[self.owners].nonzero()[0]


def tables_of(net: Network, names: Iterable[str], forced: Mapping[str, int]) -> Iterator[Array]:
    """The numbers of `net`. An intervention changes a table and nothing else."""
    for name in names:
        table = net[name].table
        if name in forced:
            table = np.broadcast_to(np.eye(1, table.shape[-1], forced[name]).ravel(), table.shape)
        yield table


class PartOutline:
    """The tables of `names`, which include their own ancestors, cut down to what is `observed`.

    Each variable in `weighted` adds a likelihood vector, and `joint` adds a table of ones. Their
    marginals are the answers.
    """

    def __init__(
        self,
        states: States,
        names: Collection[str],
        observed: Collection[str],
        weighted: Collection[str],
        joint: Sequence[str] | None = None,
    ) -> None:
        self.states, self.observed, self.joint = states, observed, joint
        self.names = sorted(names, key=states.rank.__getitem__)
        self.weighted = [name for name in self.names if name in weighted and name not in observed]
        free = [name for name in self.names if name not in observed and len(states.of[name]) > 1]
        self.sizes = [len(states.of[name]) for name in free]
        # The axis of each variable, as a scope. One that is fixed has none.
        axis: dict[str, Scope] = dict.fromkeys(self.names, ())
        axis.update(zip(free, zip(range(len(free))), strict=True))
        parents_of, axis_of = states.graph.parents_of, axis.__getitem__
        self.scopes = [sum(map(axis_of, parents_of[name]), ()) + axis[name] for name in self.names]
        self.scopes += map(axis_of, self.weighted)
        if joint is not None:
            self.scopes.append(sum(map(axis_of, joint), ()))

    def plan_work(
        self, quick: bool = False, ceiling: float = math.inf
    ) -> Work[ContractionPlan | None]:
        if len(self.names) > ITEMS:  # Making the draft was a stretch of its own.
            yield Progress(0)
        return (yield from cheapest_plan(self.scopes, self.sizes, quick, ceiling))

    def compile(self, plan: ContractionPlan) -> Work["CompiledPart"]:
        layout = yield from Layout(plan, fixed=len(self.names)).build()
        if len(self.names) > ITEMS:
            yield Progress(1, layout.positions_bytes)
        return CompiledPart(self, Circuit(layout), plan.cost)


class CompiledPart:
    """A draft with its plan compiled."""

    def __init__(self, draft: PartOutline, circuit: Circuit, cost: float) -> None:
        self.names, self._observed = draft.names, draft.observed
        self.circuit, self.weighted = circuit, draft.weighted
        self.cost, self.footprint = cost, circuit.footprint
        self._joint = None if draft.joint is None else [draft.sizes[v] for v in draft.scopes[-1]]
        self._stored_shape, self._asked_axes = self._joint or [], None
        if self._joint and (axes := circuit.axes[-1]):
            self._stored_shape = [self._joint[axis] for axis in axes]
            self._asked_axes = [axes.index(axis) for axis in range(len(axes))]
        states = draft.states
        self.positions = states.positions(draft.weighted)
        """Where its weighted variables lie in the row of all states."""

    def run(
        self,
        net: Network,
        hard: Mapping[str, int],
        forced: Mapping[str, int],
        likelihoods: Array,
        backward: bool,
    ) -> Work[tuple[float, Array]]:
        """ln P(evidence), and weights for the joint if there is one, else for `positions`."""
        circuit = self.circuit
        packed = yield from self.packed_work(net, hard, forced)
        vectors = likelihoods[self.positions]
        if self._joint is None:
            return (yield from circuit.run(packed, vectors, backward))
        entries = math.prod(self._joint)
        if entries > PLAIN.stretch:
            yield Progress(0, circuit.memory)
        wanted = np.ones(len(vectors) + entries)
        wanted[: len(vectors)] = vectors
        total, weights = yield from circuit.run(packed, wanted, backward)
        joint = weights[len(vectors) :]
        if backward and self._asked_axes:
            joint = joint.reshape(self._stored_shape).transpose(self._asked_axes).ravel()
        return total, joint

    def packed_work(
        self, net: Network, hard: Mapping[str, int], forced: Mapping[str, int]
    ) -> Work[Packed]:
        """The tables as the circuit reads them. It is quick beside a sweep: progress stays at 0."""
        reusable = not (self._observed or forced)
        packed = _packed_tables(net).get(self) if reusable else None
        if packed is None:
            packed = yield from part(self.circuit.pack_work(self._tables(net, hard, forced)), 0, 0)
            if reusable:
                _packed_tables(net)[self] = packed
        return packed

    def _tables(
        self, net: Network, hard: Mapping[str, int], forced: Mapping[str, int]
    ) -> Iterator[Array]:
        """The tables without their axes that are observed."""
        observed, graph = self._observed, net.graph
        cut = {child for name in observed for child in graph.children_of[name]}.union(observed)
        for name, table in zip(self.names, tables_of(net, self.names, forced), strict=True):
            if name in cut:
                family = *graph.parents_of[name], name
                table = table[*[hard[v] if v in observed else slice(None) for v in family], ...]
            yield table


@per_network
def _packed_tables(net: Network) -> WeakKeyDictionary[CompiledPart, Packed]:
    return WeakKeyDictionary()
