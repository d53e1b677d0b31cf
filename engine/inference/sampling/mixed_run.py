"""The run of a sampler where some nodes are continuous, and what it found."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from ...caching import cached_property
from ...errors import InvalidQuery
from ...factors.factor import Array
from ...factors.logs import normalise
from ...model.evidence import Evidence
from ...model.network import Interventions, Network
from ...names import listing
from ...work import STRETCH, Effort, paced
from ..gaussian import discrete_part
from .arguments import CONTINUOUS_METHODS
from .chain_tally import STUCK_R_HAT
from .mixed import MixedProblem
from .problem import SampleLayout, SamplingProblem
from .result import Estimate, NothingKept
from .tables import Random
from .tally import WEIGHTS_REMEMBERED, Z_95, Summary, score_interval

LANES = 100
"""The chains. Independent samples are dealt into as many lanes, whose scatter gives the error."""
_ROUNDS = (25, 50, 100, 200, 400)
_SETTLED = 1.05
_CELLS = 2**19
"""The most numbers in a batch, and among the samples that are kept for histograms."""
_VAST = 1e20
"""Larger values are scaled down before they are squared."""
_FEW = 5
"""Samples that are worth fewer than this say nothing of their own error."""
_SAME = {"rejection": "prior", "gibbs-single-site": "gibbs"}


@dataclass(frozen=True, eq=False)
class Sampled:
    """What the samples say of one continuous variable."""

    mean: float
    sd: float
    error: float
    """The standard error of the mean. It is infinite if the samples cannot tell."""
    values: Array = field(repr=False)
    """The first samples kept."""
    weights: Array = field(repr=False)
    """Their weights, which sum to one."""

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of the mean."""
        return self.mean - Z_95 * self.error, self.mean + Z_95 * self.error

    def histogram(self, edges: ArrayLike) -> Array:
        """The density of `values` in each bin."""
        shares, ends = np.histogram(self.values, np.asarray(edges), weights=self.weights)
        density: Array = shares / np.diff(ends)
        return density


@dataclass(frozen=True, eq=False)
class _MixedSummary(Summary):
    moments: Array
    """The mean, the sd and the error of each continuous variable."""
    first: Array
    """The first samples' values, with their log weights as a last row."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MixedEstimate(Estimate):
    """An Estimate that gives a Sampled for each continuous variable."""

    net: Network
    findings: tuple[str, ...]
    r_hats: Mapping[str, float] = field(default_factory=dict)
    burned: int = 0

    def sampled(self, name: str) -> Sampled:
        if not self.net.node(name).continuous:
            raise InvalidQuery(f"{name} has states, and this needs a continuous variable.")
        found, at = self.require_kept(), self.net.continuous.index(name)
        mean, sd, error = found.moments[:, at].tolist()
        return Sampled(mean, sd, error, found.first[at], normalise(found.first[-1])[0])

    def require_kept(self) -> _MixedSummary:
        if not isinstance(self._summary, _MixedSummary):
            raise NothingKept(
                f"None of the {self.samples:,} samples drawn by {self.method!r} agreed with the "
                f"evidence on {listing(self.findings)}, so there is no estimate."
            )
        return self._summary

    @property
    def log_weights(self) -> Array:
        weighed = self.kept and self.method == "likelihood"
        return self.require_kept().first[-1, :WEIGHTS_REMEMBERED] if weighed else np.empty(0)

    @cached_property
    def stuck(self) -> tuple[str, ...]:
        return tuple(name for name, r_hat in self.r_hats.items() if r_hat > STUCK_R_HAT)

    @property
    def chains(self) -> int:
        return LANES

    @property
    def burn_in(self) -> int:
        return self.burned

    def r_hat(self, name: str) -> float:
        return self.r_hats.get(self.net.node(name).name, 1.0)

    def _of_chains(self) -> NoReturn:
        raise InvalidQuery("With continuous variables, a run keeps no scouts and no trace.")

    @property
    def relevant(self) -> tuple[str, ...]:
        return tuple(self.r_hats)

    def _span(self, name: str) -> slice:
        self.net.require_discrete([name])
        return super()._span(name)

    def __getitem__(self, name: str) -> Any:
        return self.sampled(name) if self.net[name].continuous else super().__getitem__(name)

    def __contains__(self, name: object) -> bool:
        return name in self.net

    def __iter__(self) -> Iterator[str]:
        return iter(self.net)

    def __len__(self) -> int:
        return len(self.net)


class _Tally:
    """Weighted sums in each lane: of 1, of each number and its square, and of each state."""

    def __init__(self, problem: MixedProblem, layout: SampleLayout) -> None:
        self.numbers = [problem.row[name] for name in problem.net.continuous]
        self.states = [problem.row[name] for name in layout.row]
        self.starts, self.fixed = (
            layout.starts,
            [n in problem.fixed for n in problem.net.continuous],
        )
        self.sums = np.zeros((1 + 2 * len(self.numbers) + layout.state_count, LANES))
        self.kept, self.squares, self.log_scale = 0, 0.0, -math.inf
        self.first = np.empty((len(self.numbers) + 1, 0))
        self.units = np.ones((len(self.numbers), 1))

    def add(self, values: Array, logs: Array) -> None:
        values, logs = values[:, logs > -math.inf], logs[logs > -math.inf]
        if not len(logs):
            return
        if self.first.size < _CELLS:
            self.first = np.hstack([self.first, np.vstack([values[self.numbers], logs])])
        scale = max(self.log_scale, logs.max())
        shrink, self.log_scale = math.exp(self.log_scale - scale), scale
        weights, lanes = np.exp(logs - scale), (self.kept + np.arange(len(logs))) % LANES
        # About the first sample, since the squares of large numbers would lose a small sd.
        gaps = values[self.numbers] - self.first[:-1, :1]
        # And in units of the largest gap, since they could overflow.
        units = np.maximum(self.units, np.abs(gaps).max(1, keepdims=True))
        change, self.units, gaps = self.units / units, units, gaps / units
        self.sums[1 : 1 + 2 * len(units)] *= np.vstack([change, change**2])
        terms = np.vstack([np.ones(len(logs)), gaps, gaps**2, np.ones(values[self.states].shape)])
        states = values[self.states].astype(np.intp) + self.starts[:-1, None]
        dense = np.arange(len(terms) - len(states))[:, None].repeat(len(logs), 1)
        places = np.vstack([dense, states + len(dense)]) * LANES + lanes
        added = np.bincount(places.ravel(), (terms * weights).ravel(), self.sums.size)
        self.sums = self.sums * shrink + added.reshape(self.sums.shape)
        self.squares = self.squares * shrink**2 + float(weights @ weights)
        self.kept += len(logs)

    def summary(self, *, stuck: bool, chained: bool) -> _MixedSummary | None:
        if not self.kept:
            return None
        total, size = self.sums[0].sum(), len(self.numbers)
        means = self.sums[1:].sum(1) / total
        scatter = np.square((self.sums[1:] - np.outer(means, self.sums[0])) / total).sum(1)
        gaps, squares, shares = np.split(means, [size, 2 * size])
        spreads = np.concatenate([np.maximum(squares - gaps**2, 0), shares * (1 - shares)])
        # The share of the run that one independent sample stands for.
        lumps, least = np.zeros(len(spreads)), self.squares / total**2
        np.divide(np.delete(scatter, np.s_[size : 2 * size]), spreads, lumps, where=spreads > 0)
        lumps = np.clip(lumps, least, 1)
        effective = 1.0 if stuck else 1 / (lumps.max() if chained else least)
        blind = stuck or effective < _FEW
        errors = np.where(self.fixed, 0, np.inf if blind else np.sqrt(spreads * lumps)[:size])

        def bounds(span: slice) -> tuple[Array, Array]:
            share, lump = shares[span], lumps[size:][span]
            if blind:
                return np.zeros_like(share), np.ones_like(share)
            return score_interval(share, share * lump, np.abs(1 - share) * lump, lump)

        moments = np.array([gaps, np.sqrt(spreads[:size]), errors]) * self.units.T
        moments[0] += self.first[:-1, 0]
        return _MixedSummary(self.kept, effective, shares, bounds, moments, self.first)


class MixedRun:
    def __init__(
        self,
        net: Network,
        evidence: Evidence | None,
        method: str,
        samples: int,
        random: Random,
        do: Interventions | None,
    ) -> None:
        self.problem = problem = MixedProblem(net, evidence, do)
        self.method, self.random = _SAME.get(method, method), random
        self._check_method()
        given = {name: found for name, found in (evidence or {}).items() if net[name].discrete}
        set_to = {name: state for name, state in (do or {}).items() if net[name].discrete}
        states = SamplingProblem(discrete_part(net), given, set_to)
        self.tally = _Tally(problem, states.layout)
        self.batch_size = max(LANES, _CELLS // len(net))
        memory = 8 * (12 * self.batch_size * len(net) + 4 * self.tally.sums.size)
        self.latest = MixedEstimate(
            method, 0, samples, 0.0, states, None, memory, net=net, findings=problem.findings.names
        )

    def _check_method(self) -> None:
        problem = self.problem
        numbers = [name for name in problem.observed if problem.net[name].continuous]
        if self.method not in CONTINUOUS_METHODS:
            raise InvalidQuery(
                f"The method {self.method!r} needs tables. With continuous variables, choose "
                f"from {', '.join(CONTINUOUS_METHODS)}."
            )
        if numbers and self.method == "prior":
            raise InvalidQuery(
                f"No sample would ever hit the value of {problem.net[numbers[0]].title} exactly. "
                "Use likelihood weighting or Gibbs sampling."
            )
        problem.require_noise(numbers, "no sample would ever agree with its finding")
        if self.method == "gibbs":
            problem.require_noise(problem.relevant, "a Gibbs chain could never move it")

    def estimates(self) -> Iterator[Estimate]:
        """A report after each batch, and a repeat of the last while one takes long."""
        seconds, began = 0.0, perf_counter()
        for _ in paced(self._work(), math.inf):
            seconds += perf_counter() - began
            yield replace(self.latest, seconds=seconds)
            began = perf_counter()

    def _work(self) -> Effort[None]:
        problem, random, requested = self.problem, self.random, self.latest.requested
        chained = self.method == "gibbs" and bool(problem.relevant)
        chains = (yield from self._settled()) if chained else None
        while (drawn := self.latest.samples) < requested:
            stop = min(requested, drawn + min(self.batch_size, max(LANES, drawn // 2)))
            if chains is None:
                values = problem.blank(stop - drawn)
                logs = yield from problem.log_weights(
                    values, random, clamped=self.method != "prior"
                )
            else:
                sweeps = []
                for _ in range(math.ceil((stop - drawn) / LANES)):
                    yield from problem.sweep(chains, random)
                    sweeps.append(chains.copy())
                values = np.hstack(sweeps)[:, : requested - drawn]
                logs = np.zeros(values.shape[1])
            yield from problem.draw(problem.barren, values, random)
            self.tally.add(values, logs)
            summary = self.tally.summary(stuck=bool(self.latest.stuck), chained=chained)
            self.latest = replace(self.latest, samples=drawn + len(logs), _summary=summary)
            yield STRETCH

    def _settled(self) -> Effort[Array | None]:
        """Chains that start apart, anywhere that the findings allow, and run until they agree."""
        problem, starts = self.problem, self.problem.blank(self.batch_size)
        logs = yield from problem.log_weights(starts, self.random, clamped=True)
        if not len(allowed := np.flatnonzero(logs > -math.inf)):
            self.latest = replace(self.latest, samples=self.latest.requested)
            yield STRETCH
            return None
        chains = starts[:, np.resize(allowed, LANES)]
        rows = [problem.row[name] for name in problem.relevant]
        for sweeps in _ROUNDS:
            start, (sums, squares) = chains[rows], np.zeros((2, len(rows), LANES))
            units = np.maximum(np.abs(start).max(1, keepdims=True), _VAST) / _VAST
            for _ in range(sweeps):
                yield from problem.sweep(chains, self.random)
                moves = (chains[rows] - start) / units
                sums += moves
                squares += moves**2
            within = (squares / sweeps - (sums / sweeps) ** 2).mean(1)
            between = (start / units + sums / sweeps).var(1)
            ratio = np.divide(between, within, np.where(between > 0, np.inf, 0), where=within > 0)
            r_hats = dict(zip(problem.relevant, np.sqrt(1 + ratio).tolist(), strict=True))
            self.latest = replace(self.latest, r_hats=r_hats, burned=self.latest.burned + sweeps)
            if max(r_hats.values()) < _SETTLED:
                break
        return chains
