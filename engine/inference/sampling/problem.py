"""A network and its evidence, in the form that every sampler works on."""

import math
from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

from ...caching import cached_property
from ...factors.factor import Factor
from ...model.evidence import Evidence, Findings
from ...model.network import Interventions, Network, per_network, per_structure, require_network
from ...work import STRETCH, Effort, Work, finish, paced
from .pieces import by_rows
from .tables import Draw, Stack, States, log

T = TypeVar("T")

CELLS_IN_BATCH = 2**23
_BYTES_AN_ENTRY = 40
"""The entry, its log, its search tree, and the copies that making them takes."""


class SampleLayout:
    """Where each variable sits in a batch, and each state in a list of all states."""

    def __init__(self, net: Network) -> None:
        self.row = {name: row for row, name in enumerate(net)}
        self.sizes = {name: len(node.states) for name, node in net.items()}
        self.starts = np.cumsum([0, *self.sizes.values()])
        self.state_count = int(self.starts[-1])
        self.dtype = np.min_scalar_type(max(self.sizes.values(), default=1) - 1)
        self.batch_size = min(2**15, max(2**12, CELLS_IN_BATCH // max(1, len(net))))

    def span(self, name: str) -> slice:
        row = self.row[name]
        return slice(self.starts[row], self.starts[row + 1])


_layout = per_structure(SampleLayout)


@per_network
def _own_draws(net: Network) -> dict[str, Draw]:
    return {}


class SamplingProblem:
    """What is to be sampled.

    Each variable is `fixed`, `relevant` (a finding lies at or below it) or `barren`. Evidence
    does not change a barren variable's table, so it can be drawn from that table, last.
    """

    def __init__(
        self, net: Network, evidence: Evidence | None = None, do: Interventions | None = None
    ) -> None:
        require_network(net)
        self.net = net = net.intervene(do)
        net.require_plain()
        self.findings = Findings.of(net, evidence)
        self.layout = _layout(net)
        self.row = self.layout.row
        self.forced = net.positions(do)
        self.fixed = (
            {name: 0 for name, size in self.layout.sizes.items() if size == 1}
            | self.forced
            | self.findings.hard
        )
        self.observed = set(self.findings.names)
        self.order = net.graph.topological_order
        self.ancestors = net.graph.ancestors(self.findings.names)
        self.free = [name for name in self.order if name not in self.fixed]
        self.relevant = [name for name in self.free if name in self.ancestors]
        self.barren = [name for name in self.free if name not in self.ancestors]
        self._log_tables: dict[str, Factor] = {}
        self.reserved = 0
        """The bytes of the tables that a sampler has made, or is about to."""

    def reserve(self, entries: int) -> int:
        """Yield this before making so many table entries. The pause that follows announces them."""
        self.reserved += entries * _BYTES_AN_ENTRY
        return STRETCH

    def paced(self, effort: Effort[T]) -> Work[T]:
        """A sampler's `effort` as work. No result depends on where it pauses."""
        return paced(effort, math.inf, lambda: self.reserved)

    def prepare(self, names: Iterable[str]) -> Effort[None]:
        """Take the logs of some tables, so that what is built from them is quick."""
        for name in names:
            if name not in self._log_tables:
                table = self.net.factor(name).restrict(self.fixed)
                logs = yield from by_rows(log, table.values)
                self._log_tables[name] = Factor(table.scope, logs)

    def blank(self, count: int) -> States:
        """A batch in which only the fixed variables are filled in."""
        states = np.zeros((len(self.row), count), self.layout.dtype)
        for name, state in self.fixed.items():
            states[self.row[name]] = state
        return states

    def draws(self, names: Sequence[str]) -> Effort[list[Draw]]:
        """A draw for each of `names` from its own table."""
        known = _own_draws(self.net)
        for name in names:
            if name not in known:
                known[name] = yield from Draw.of(self.net.factor(name), self.row)
        return [known[name] for name in names]

    def log_table(self, name: str) -> Factor:
        """The log of a variable's table, at the fixed states."""
        if name not in self._log_tables:
            finish(self.prepare([name]))
        return self._log_tables[name]

    @cached_property
    def log_likelihoods(self) -> list[Factor]:
        """For each finding, the log of how well a sample explains it."""
        soft = (
            Factor([name], log(vector)).restrict(self.fixed)
            for name, vector in self.findings.soft.items()
        )
        return [*map(self.log_table, self.findings.hard), *soft]

    def log_factors(self, names: Iterable[str]) -> list[Factor]:
        """The findings and the tables of `names`. Those over the same variables become one."""
        merged: dict[frozenset[str], Factor] = {}
        for factor in *self.log_likelihoods, *map(self.log_table, names):
            key = frozenset(factor.scope)
            if key in merged:
                factor = Factor(factor.scope, factor.values + merged[key].aligned(factor.scope))
            merged[key] = factor
        return list(merged.values())

    @cached_property
    def posterior_factors(self) -> list[Factor]:
        """Log factors whose sum is ln P(relevant variables, evidence)."""
        return self.log_factors(self.relevant)

    def stack(self, factors: Sequence[Factor]) -> Effort[Stack]:
        return Stack.of(factors, self.row)
