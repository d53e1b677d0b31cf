"""A network cut down to the states that can occur, and plans for what is left.

The tables alone rule some states out, which `tuning` uses. Findings rule out many more, but only
their posteriors show which, so that serves the sweeps that follow a query.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from ...factors.factor import Array
from ...model.network import Network
from ...work import Pace, Progress, Work, collected, part
from .arithmetic import PLAIN
from .circuit import TABLE_EFFORT, Circuit, Packed
from .contraction import ContractionPlan, Pairing, Scope
from .layout import Layout
from .messages import Mask
from .planner import states_of
from .steps import Positions


class NarrowedPart(NamedTuple):
    """A circuit for the present tables of a network, with only some of their states."""

    circuit: Circuit
    packed: Packed
    positions: Positions
    """Where the entries of its vectors lie in the row of all states."""


class Narrowing:
    """The tables of `names`, then a vector for each of `weighted`, over the `possible` states."""

    def __init__(
        self, net: Network, possible: Mask, names: Collection[str], weighted: Collection[str]
    ) -> None:
        """`possible` is for the row of all states, and the variables are in its order."""
        self._net, self._states, self._possible = net, states_of(net), possible
        self._names, self._weighted = names, weighted
        self.sizes: list[int] = np.add.reduceat(possible, self._states.starts).tolist()

    def scopes_work(self) -> Work[list[Scope]]:
        """A variable is numbered by its rank. With one state left, it is in no scope."""
        net, rank, sizes = self._net, self._states.rank, self.sizes
        members = [net[name].family for name in self._names] + list(zip(self._weighted))
        scopes = (tuple([rank[v] for v in each if sizes[rank[v]] > 1]) for each in members)
        return collected(scopes, len(members))

    def following(self, plan: ContractionPlan) -> Work[ContractionPlan]:
        """The tree of a `plan` for the same tables and more states. That needs no search."""
        scopes = yield from part(self.scopes_work(), 0, 0.3)
        tree = ((table, (plan.lefts[table], plan.rights[table])) for table in plan.upward)
        return (yield from part(Pairing(scopes, self.sizes).follow_tree(tree), 0.3, 1))

    def compile(self, plan: ContractionPlan) -> Work[NarrowedPart]:
        circuit = Circuit((yield from part(Layout(plan, len(self._names)).build(), 0, 0.75)))
        packed = yield from part(circuit.pack_work(self._tables()), 0.75, 1)
        positions = self._states.positions(self._weighted)
        return NarrowedPart(circuit, packed, positions[self._possible[positions]])

    def _tables(self) -> Iterator[Array]:
        possible, span = self._possible, self._states.span
        for node in map(self._net.__getitem__, self._names):
            yield _cut(node.table, [possible[span(member)] for member in node.family])


def reachable_work(net: Network) -> Work[Mask]:
    """In the row of all states, those that some such states of their parents can lead to."""
    states, pace = states_of(net), Pace(PLAIN.stretch)
    possible = np.empty(len(states.ones), bool)
    for name, done in states.rank.items():
        node = net[name]
        rows = _cut(node.table, [possible[states.span(parent)] for parent in node.parents])
        possible[states.span(name)] = np.logical_or.reduce(rows.reshape(-1, len(node.states)))
        if pace.due(8 * TABLE_EFFORT + node.table.size):
            yield Progress(done / len(net))
    return possible


def _cut(table: Array, kept: list[Mask]) -> Array:
    """`table` with only the `kept` states of its first axes."""
    for axis, mask in enumerate(kept):
        if np.count_nonzero(mask) < len(mask):
            table = table.compress(mask, axis)
    return table
