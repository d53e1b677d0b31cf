"""The E-step for a network with continuous nodes.

A case that lacks a discrete parent of a continuous node becomes a row for each of its states. In
each row the continuous variables are then one Gaussian, which is conditioned on the row's numbers.
Rows with the same gaps and lines share that work. A point mass that is met beats any density.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..data.cases import MISSING, Cases
from ..errors import ImpossibleEvidence, TooLarge
from ..factors.factor import Array
from ..factors.logs import log
from ..inference.exact.batch import Batch, batch_work, distinct_rows
from ..inference.gaussian import discrete_part
from ..model.lines import foretold, log_density
from ..model.network import Network
from ..names import listing
from ..work import Progress, Work, part
from .climbing import Expectation, random_starts, without_zeros
from .counting import Counts, Tables, family_counts
from .regression import ROUNDING, family_triangles, line_numbers, triangle, triangles

MOST_CELLS = 2**24


class Completions:
    """`net` has chance nodes only, and `cases` are on it. `asked` is a variable to predict."""

    def __init__(self, net: Network, cases: Cases, asked: str | None = None) -> None:
        self.net, self.cases, self._asked = net, cases, asked
        known = {name: cases.complete([name]) for name in cases.variables if name != asked}
        self.recorded = {name for name, own in known.items() if own.any()}
        whole = {name for name in self.recorded if known[name].all()}
        self.names = net.ordered(net.graph.ancestors([*self.recorded, *filter(None, [asked])]))
        self.inferred = [name for name in self.names if not whole.issuperset(net[name].family)]
        # A family that every case has cancels out of a prediction.
        self._used = self.inferred if asked else self.names
        self._numeric = [name for name in self._used if net[name].continuous]
        self._switches = {p for name in self._numeric for p in net.discrete_parents(name)}
        self._switches.update(filter(None, [asked]))
        self._hard = [n for n in self._numeric if not whole >= {n, *net.continuous_parents(n)}]
        self._whole = whole | self._switches

    def prepare(self, count_barren: bool = False) -> Work[Self]:
        net, cases, self._barren = self.net, self.cases, count_barren
        lacking = np.full(cases.count, MISSING, np.int16)
        known = {name: own for name, own in cases.states.items() if name != self._asked}
        states = {n: known.get(n, lacking) for n in self.names if net[n].discrete}
        owner = np.arange(cases.count)
        for name in net.ordered(self._switches):
            yield Progress(0)
            if (gaps := states[name] == MISSING).any():
                copies = np.where(gaps, len(net[name].states), 1)
                if copies.sum() * len(self.names) > max(MOST_CELLS, 16 * cases.count * len(net)):
                    raise TooLarge(
                        f"The cases lack too many of the discrete parents of continuous nodes, "
                        f"such as {name}, to try all their states. Use fewer cases or edges."
                    )
                rows = np.arange(len(owner)).repeat(copies)
                owner, states = owner[rows], {n: own[rows] for n, own in states.items()}
                counted = np.arange(len(rows)) - (copies.cumsum() - copies)[rows]
                states[name] = np.where(gaps[rows], counted, states[name])
        gap = np.full(cases.count, np.nan)
        numbers = {n: cases.numbers.get(n, gap)[owner] for n in self.names if net[n].continuous}
        self._rows = Cases({name: net[name].states for name in self.names}, states, None, numbers)
        self._owner, self._starts = owner, np.searchsorted(owner, np.arange(cases.count))
        tabular = [name for name in self._used if net[name].discrete]
        self._summed = [name for name in tabular if not self._whole.issuperset(net[name].family)]
        indirect = {*self._summed, *self._hard}
        self._direct = [name for name in self._used if name not in indirect]
        self._counted: dict[str, Counts] = {}
        self._batch = (yield from self._batched(None)) if self._summed else None
        self._gaussians = _Gaussians(net, self._rows, self._hard) if self._hard else None
        return self

    def _batched(self, weights: Array | None) -> Work[Batch]:
        states, net = self._rows.states, discrete_part(self.net)
        work = batch_work(net, states, weights, names=self._summed, count_barren=self._barren)
        return part(work, 0, 0)

    def _weighed(self, tables: Tables) -> Work[tuple[Array, Array]]:
        """Each case's log-likelihood, and each row's share of its case."""
        net, rows, owner, starts = self.net, self._rows, self._owner, self._starts
        values: dict[str, NDArray[Any]] = {**rows.states, **rows.numbers}
        logs, points = np.zeros(len(owner)), np.zeros(len(owner), np.intp)
        if not len(owner):
            return logs, logs
        for name in self._direct:
            yield Progress(0)
            table = tables.get(name, net[name].table)
            if net[name].discrete:
                logs += log(table)[tuple(values[member] for member in net[name].family)]
            else:
                mean, sd, size = foretold(net, name, values, table)
                own, met = log_density(values[name] - mean, sd, size)
                logs, points = logs + own, points + met
        if self._batch:
            logs += (yield from part(self._batch.run(tables), 0, 0)).log_likelihoods
        if self._gaussians:
            yield from self._gaussians.condition(tables, logs, points)
        points[logs == -np.inf] = 0
        logs[points < np.maximum.reduceat(points, starts)[owner]] = -np.inf
        most = np.maximum.reduceat(logs, starts)
        shares = np.exp(logs - np.where(most > -np.inf, most, 0)[owner])
        sums = np.add.reduceat(shares, starts)
        return most + log(sums), shares / np.maximum(sums, 1)[owner]

    def _total(self, logs: Array) -> float:
        return float(logs.sum() if self.cases.weights is None else self.cases.weights @ logs)

    def log_likelihood(self) -> Work[float]:
        return self._total((yield from self._weighed({}))[0])

    def posteriors(self) -> Work[Array]:
        """Of the variable asked about, with a row a case."""
        assert self._asked
        found = np.zeros((self.cases.count, len(self.net[self._asked].states)))
        shares = (yield from self._weighed({}))[1]
        np.add.at(found, (self._owner, self._rows.states[self._asked]), shares)
        return found

    def expect(self, tables: Tables) -> Work[Expectation]:
        """A continuous node's counts are the triangles of its lines."""
        net, (logs, weights) = self.net, (yield from self._weighed(tables))
        if not self.inferred:
            weights = np.ones(len(logs))
        elif logs.min() == -np.inf:
            raise impossible_case(self.cases.row(int(logs.argmin())))
        if self.cases.weights is not None:
            weights = weights * self.cases.weights[self._owner]
        rows, counts = replace(self._rows, weights=weights), dict[str, Counts]()
        if self._summed:
            batch = yield from self._batched(weights)
            counts |= (yield from part(batch.run(tables, counts=True), 0, 0)).counts
        for name in tables:
            yield Progress(1)
            if name in self._counted:
                counts[name] = self._counted[name]
            elif net[name].continuous:
                counts[name] = self._triangles(rows, name)
            elif name not in counts:
                counts[name] = family_counts(rows, net[name].family)
        if not self.inferred:  # Then no tables change the counts.
            self._counted = counts
        return Expectation(self._total(logs), {name: counts[name] for name in tables})

    def _triangles(self, rows: Cases, name: str) -> Array:
        if not (self._gaussians and name in self._hard):
            return family_triangles(self.net, name, rows)
        switches = self.net.discrete_parents(name)
        family = *self.net.continuous_parents(name), name
        lines, shape = line_numbers(rows, switches), rows.shape(switches)
        found = self._gaussians.triangles(family, lines, rows.weights, math.prod(shape))
        return found.reshape(*shape, *found.shape[1:])

    def drawn(self, random: np.random.Generator) -> Work[Cases]:
        """The cases with each gap drawn given the rest of its case. Every column needs a value."""
        shares = (yield from self._weighed({}))[1]
        keys = log(shares) + random.gumbel(size=len(shares))
        chosen = np.lexsort((-keys, self._owner))[self._starts]
        rows = self._rows.take(chosen)
        states, numbers = dict(rows.states), dict(rows.numbers)
        if self._gaussians:
            numbers |= self._gaussians.drawn(chosen, random)
        for name, own in rows.states.items():
            if len(gaps := np.flatnonzero(own == MISSING)):
                columns = {other: column[gaps] for other, column in states.items()}
                work = batch_work(
                    discrete_part(self.net), columns, asked=[name], count_barren=False
                )
                batch = yield from part(work, 1, 1)
                beliefs = (yield from part(batch.run(), 1, 1)).posteriors[name]
                own[gaps] = (log(beliefs) + random.gumbel(size=beliefs.shape)).argmax(axis=1)
        return replace(self.cases, states=states, numbers=numbers)

    def starts(self, own: Tables, seed: int) -> Iterator[dict[str, Array]]:
        """Where EM begins: at `own` with no zero in it, and then at random among the cases."""
        net, cases, random = self.net, self.cases, np.random.default_rng([seed, 1])
        discrete = {name: table for name, table in own.items() if net[name].discrete}
        spreads = {name: cases.normal(name) for name in own if name not in discrete}
        first = {name: own[name].copy() for name in spreads}
        for name, table in first.items():
            table[..., -1] = np.where(table[..., -1] > 0, table[..., -1], spreads[name][1])
        yield first | without_zeros(discrete)
        for tables in random_starts(discrete, seed):
            for name, (mean, sd) in spreads.items():
                unseen = [parent not in self.recorded for parent in net.continuous_parents(name)]
                tables[name] = random.normal(0, sd, own[name].shape) * [1, *unseen, 0]
                tables[name] += [mean, *[0] * len(unseen), sd]
            yield tables


class _Gaussians:
    """The `hard` nodes and their parents: a mean for each row, and a spread for each kind of row.

    A variable's spread holds its weights on independent standard noises.
    """

    def __init__(self, net: Network, rows: Cases, hard: list[str]) -> None:
        members = {member for name in hard for member in (name, *net.continuous_parents(name))}
        self._net, self._rows = net, rows
        order = [name for name in net.graph.topological_order if name in members]
        self._place = {name: at for at, name in enumerate(order)}
        self._hard = [name for name in order if name in hard]
        switches = net.ordered({p for name in hard for p in net.discrete_parents(name)})
        marks = [np.isnan(rows.numbers[name]).astype(np.int8) for name in hard]
        self._examples, self._kind = distinct_rows(
            [*marks, *(rows.states[name] for name in switches)],
            [*[2] * len(hard), *rows.shape(switches)],
            rows.count,
        )
        if len(self._examples) * len(order) ** 2 > MOST_CELLS:
            raise TooLarge(
                f"The cases lack numbers in {len(self._examples):,} different ways, among "
                f"{len(order)} continuous nodes, which is too many to infer. Use fewer of either."
            )

    def condition(self, tables: Tables, logs: Array, points: NDArray[np.intp]) -> Work[None]:
        """It adds each row's log density to `logs`, and its point masses to `points`."""
        net, rows, place, kind = self._net, self._rows, self._place, self._kind
        means = np.array([rows.numbers[name] for name in place])
        spread = np.zeros((len(self._examples), len(place), len(place)))
        values: dict[str, NDArray[Any]] = {**rows.states, **dict(zip(place, means, strict=True))}
        sizes, rounding = {}, {}
        for name in self._hard:
            yield Progress(0)
            table, at = tables.get(name, net[name].table), place[name]
            means[at], _, sizes[name] = foretold(net, name, values, table)
            lines = table[tuple(rows.states[p][self._examples] for p in net.discrete_parents(name))]
            terms = (
                lines[..., 1:-1, None] * spread[:, [place[p] for p in net.continuous_parents(name)]]
            )
            spread[:, at] = terms.sum(axis=1)
            spread[:, at, at] = lines[..., -1]
            rounding[name] = ROUNDING * np.abs(terms).sum(axis=(1, 2)) * (lines[..., -1] == 0)
        for name in self._hard:
            yield Progress(0, 3 * (means.nbytes + spread.nbytes))
            seen, own = ~np.isnan(rows.numbers[name]), spread[:, place[name]].copy()
            sd = np.linalg.norm(own, axis=1)
            sd[sd <= rounding[name]] = 0
            errors = np.where(seen, rows.numbers[name] - means[place[name]], 0)
            density, met = log_density(errors, sd[kind], sizes[name] + np.abs(means[place[name]]))
            logs += np.where(seen, density, 0)
            points += seen & met
            variance = np.where(seen[self._examples] & (sd > 0), sd * sd, np.inf)
            gains = (spread @ own[:, :, None])[:, :, 0] / variance[:, None]
            means += gains.T[:, kind] * errors
            spread -= gains[:, :, None] * own[:, None]
        for name in self._hard:
            seen = ~np.isnan(rows.numbers[name])
            means[place[name], seen] = rows.numbers[name][seen]
            spread[seen[self._examples], place[name]] = 0
        self._means, self._spread = means, spread

    def drawn(self, rows: NDArray[np.intp], random: np.random.Generator) -> dict[str, Array]:
        noises, kinds = random.normal(size=(len(rows), len(self._place))), self._kind[rows]
        return {
            name: self._means[at, rows] + (self._spread[kinds, at] * noises).sum(axis=1)
            for name, at in self._place.items()
        }

    def triangles(
        self, family: tuple[str, ...], lines: NDArray[np.intp], weights: Array | None, count: int
    ) -> Array:
        """Of the rows at their means, and of the spread about those."""
        places, noises = [self._place[name] for name in family], len(self._place)
        at_means = triangles(list(self._means[places]), lines, weights, count)
        totals = np.bincount(self._kind, weights, len(self._examples)).astype(float)
        columns = np.array([self._spread[:, at].ravel() for at in places])
        kinds = (some := np.flatnonzero(columns.any(axis=0))) // noises
        own = lines[self._examples][kinds]
        about = triangles(list(columns[:, some]), own, totals[kinds], count, level=False)
        return triangle(np.concatenate([at_means, about], axis=1))


def impossible_case(case: Mapping[str, str | float]) -> ImpossibleEvidence:
    findings = listing([f"{name} = {state}" for name, state in case.items()], 6)
    return ImpossibleEvidence(
        f"The tables that EM starts from give probability 0 to the case {findings}, so they "
        "cannot fill in the rest of it. Start from tables without that zero.",
        case,
    )
