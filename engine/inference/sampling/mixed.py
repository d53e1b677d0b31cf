"""Prior sampling, likelihood weighting and Gibbs sampling where some nodes are continuous.

A batch has a row for each node and a column for each sample. A state is held as its position.
"""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ...errors import InvalidQuery
from ...factors.factor import Array
from ...factors.logs import log, normalise
from ...model.evidence import Evidence, Findings
from ...model.network import Interventions, Network
from ...work import STEP_COST, Effort
from ..gaussian.sweep import require_finite
from .tables import Random, choose


class MixedProblem:
    """As in SamplingProblem, a node is `fixed`, `relevant` to a finding, or `barren`."""

    def __init__(self, net: Network, evidence: Evidence | None, do: Interventions | None) -> None:
        net.require_chance()
        self.net = done = net.intervene(do)
        self.findings = found = Findings.of(net, evidence)
        self.row = {name: row for row, name in enumerate(net)}
        self.forced = {**net.positions(do), **net.numbers(do)}
        seen = {**found.hard, **found.numbers}
        self.fixed = seen | self.forced
        self.contradicted = any(self.fixed[name] != value for name, value in seen.items())
        self.observed = [name for name in seen if name not in self.forced]
        self.ancestors = done.graph.ancestors(found.names)
        self.free = [name for name in done.graph.topological_order if name not in self.fixed]
        self.relevant = [name for name in self.free if name in self.ancestors]
        self.barren = [name for name in self.free if name not in self.ancestors]
        self._switches = {name: done.discrete_parents(name) for name in net}
        self._inputs = {n: [self.row[p] for p in done.continuous_parents(n)] for n in net}

    def require_noise(self, names: Iterable[str], problem: str) -> None:
        for node in map(self.net.__getitem__, names):
            if node.continuous and not node.table[..., -1].all():
                raise InvalidQuery(f"{node.title} has no noise, so {problem}. Give it a small sd.")

    def blank(self, count: int) -> Array:
        values: Array = np.zeros((len(self.row), count))
        for name, value in self.fixed.items():
            values[self.row[name]] = value
        return values

    def draw(self, names: Iterable[str], values: Array, random: Random) -> Effort[None]:
        """Each of `names` in turn from its own distribution, given its parents."""
        for name in names:
            lines = self._lines(name, values)
            if self.net[name].continuous:
                noise = random.standard_normal(values.shape[1])
                drawn = require_finite(self._mean(name, lines, values) + lines[-1] * noise)
                values[self.row[name]] = drawn
            else:
                values[self.row[name]] = choose(lines, random)
            yield STEP_COST + len(lines) * values.shape[1]

    def log_weights(self, values: Array, random: Random, *, clamped: bool) -> Effort[Array]:
        """Draw the relevant nodes, and weigh by the findings. Unless `clamped`, draw those too."""
        logs: Array = np.full(values.shape[1], -math.inf if self.contradicted else 0.0)
        if clamped:
            yield from self.draw(self.relevant, values, random)
            for name in self.observed:
                logs += self._log_density(name, values)
                yield STEP_COST + self.net[name].table.shape[-1] * len(logs)
            for name in self.findings.soft:
                logs += self._log_soft(name, values)
            return logs
        above = self.ancestors - self.forced.keys()
        yield from self.draw(
            (n for n in self.net.graph.topological_order if n in above), values, random
        )
        for name in self.observed:
            logs[values[self.row[name]] != self.fixed[name]] = -math.inf
        for name, likelihood in self.findings.soft.items():
            passed = (
                random.random(len(logs)) * likelihood.max() < likelihood[self._at(name, values)]
            )
            logs[~passed] = -math.inf
        return logs

    def sweep(self, values: Array, random: Random) -> Effort[None]:
        """Redraw each relevant node given its Markov blanket."""
        for name in self.relevant:
            children = [c for c in self.net.graph.children_of[name] if c in self.ancestors]
            redraw = self._redraw_number if self.net[name].continuous else self._redraw_state
            redraw(name, children, values, random)
            yield (STEP_COST + values.shape[1]) * (1 + len(children))

    def _redraw_number(self, name: str, children: list[str], values: Array, random: Random) -> None:
        """A product of Gaussians: precisions add, and each pulls in proportion to its own."""
        row, lines = self.row[name], self._lines(name, values)
        precision = lines[-1] ** -2.0
        pull = precision * (self._mean(name, lines, values) - values[row])
        for child in children:
            lines = self._lines(child, values)
            weight = lines[1 + self._inputs[child].index(row)]
            residual = values[self.row[child]] - self._mean(child, lines, values)
            precision = precision + (weight / lines[-1]) ** 2
            pull = pull + weight * residual / lines[-1] ** 2
        noise = random.standard_normal(values.shape[1])
        values[row] += require_finite(pull / precision + noise / np.sqrt(precision))

    def _redraw_state(self, name: str, children: list[str], values: Array, random: Random) -> None:
        logs = np.empty((len(self.net[name].states), values.shape[1]))
        for state in range(len(logs)):
            values[self.row[name]] = state
            logs[state] = sum(self._log_density(member, values) for member in (name, *children))
            if name in self.findings.soft:
                logs[state] += self._log_soft(name, values)
        values[self.row[name]] = choose(normalise(logs)[0], random)

    def _at(self, name: str, values: Array) -> NDArray[np.intp]:
        positions: NDArray[np.intp] = values[self.row[name]].astype(np.intp)
        return positions

    def _lines(self, name: str, values: Array) -> Array:
        """The row of the node's table that each sample picks, as a column."""
        table = self.net[name].table
        if not self._switches[name]:
            if self.net[name].continuous:
                return table[:, None]  # Arithmetic spreads it over the samples.
            return np.broadcast_to(table[:, None], (len(table), values.shape[1]))
        lines: Array = table[tuple(self._at(parent, values) for parent in self._switches[name])]
        return lines.T

    @np.errstate(all="ignore")
    def _mean(self, name: str, lines: Array, values: Array) -> Array:
        mean: Array = lines[0] + (lines[1:-1] * values[self._inputs[name]]).sum(0)
        return mean

    @np.errstate(over="ignore")
    def _log_density(self, name: str, values: Array) -> Array:
        lines = self._lines(name, values)
        if self.net[name].discrete:
            return log(lines[self._at(name, values), np.arange(values.shape[1])])
        z = (values[self.row[name]] - self._mean(name, lines, values)) / lines[-1]
        logs: Array = -0.5 * z * z - np.log(lines[-1])
        return logs

    def _log_soft(self, name: str, values: Array) -> Array:
        return log(self.findings.soft[name])[self._at(name, values)]
