"""The samplers beside pyAgrum's and pgmpy's, and how their time grows with the network."""

import logging
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from statistics import fmean

import numpy as np

from engine import Network, estimate, posteriors, prior_samples
from engine.factors.factor import Array

from .harness import Row, best_time, growth_row, mean_row, timed, timed_each
from .networks import (
    NAMES,
    SHAPES,
    grid,
    polytree,
    published,
    random_evidence,
    to_pgmpy,
    to_pyagrum,
)

Vector = Callable[[str], Array]

PEER_CELLS = 2_000_000
"""Samples times variables: enough that neither side's preparation counts for much."""
PEER = "pyAgrum's Gibbs"
PEER_SECONDS = 2
"""About how long it samples after its burn-in."""
SEEDS = range(3)


def error(net: Network, evidence: Mapping[str, str], vector: Vector) -> float:
    """The root mean square error over the states of the unobserved variables."""
    exact = posteriors(net, evidence)
    gaps = [vector(name) - exact.vector(name) for name in net if name not in evidence]
    return float(np.sqrt(np.mean(np.concatenate(gaps) ** 2)))


def shares(net: Network, column: Callable[[str], object], weights: Array | None = None) -> Vector:
    def vector(name: str) -> Array:
        counts = np.bincount(np.asarray(column(name)), weights, len(net[name].states))
        return counts / float(counts.sum())

    return vector


def prior_row(name: str) -> Row:
    import pyagrum

    net = published(name)
    model, samples = to_pyagrum(net), max(10_000, PEER_CELLS // len(net))
    generator = pyagrum.BNDatabaseGenerator(model)
    theirs = best_time(lambda: generator.drawSamples(samples), repeats=2)
    ours = best_time(lambda: prior_samples(net, samples))
    columns = dict(zip(net, prior_samples(net, samples).T, strict=True))
    assert error(net, {}, shares(net, columns.__getitem__)) < samples**-0.5, name
    return Row("Prior sampling", f"{name}, {samples:,}", ours, "pyAgrum", theirs)


def likelihood_row(name: str) -> Row:
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        from pgmpy.sampling import BayesianModelSampling

    logging.getLogger("pgmpy").setLevel(logging.ERROR)
    net = published(name)
    (evidence,), samples = random_evidence(net, 1), max(10_000, PEER_CELLS // len(net))
    draw = BayesianModelSampling(to_pgmpy(net)).likelihood_weighted_sample
    theirs, frame = timed(lambda: draw([*evidence.items()], samples, seed=0, show_progress=False))
    ours = best_time(lambda: estimate(net, evidence, "likelihood", samples))
    found = estimate(net, evidence, "likelihood", samples)
    peer = shares(net, lambda v: frame[v].map(net[v].index), frame["_weight"].to_numpy())
    for vector in found.vector, peer:
        assert error(net, evidence, vector) < 2 * found.effective_size**-0.5, name
    return Row("Likelihood weighting", f"{name}, {samples:,}", ours, "pgmpy", theirs)


class Race:
    """One question, on which pyAgrum's one-variable Gibbs sampler has run from each seed."""

    def __init__(self, name: str, net: Network, evidence: Mapping[str, str] | None = None) -> None:
        self.name, self.net = name, net
        self.evidence = evidence or random_evidence(net, 1)[0]
        pace = self._peer(0, iterations=100, burn_in=False)[0] / 100
        runs = [self._peer(seed + 1, round(PEER_SECONDS / pace)) for seed in SEEDS]
        self.seconds, self.error, self.updates = map(fmean, zip(*runs, strict=True))

    def _peer(self, seed: int, iterations: int, burn_in: bool = True) -> tuple[float, float, int]:
        """Its seconds, its error, and how many times it redrew a variable."""
        import pyagrum

        pyagrum.initRandom(seed)
        peer = pyagrum.GibbsSampling(to_pyagrum(self.net))
        peer.setEvidence(self.evidence)
        peer.setDrawnAtRandom(False)  # In turn, as ours does. Its error is then a little smaller.
        peer.setEpsilon(1e-15)
        peer.setMinEpsilonRate(1e-15)
        peer.setMaxTime(3600)
        peer.setMaxIter(iterations)
        peer.setBurnIn(peer.burnIn() if burn_in else 0)
        seconds, _ = timed(peer.makeInference)
        gap = error(self.net, self.evidence, lambda v: peer.posterior(v).toarray())
        return seconds, gap, (peer.burnIn() + peer.nbrIterations()) * peer.nbrDrawnVar()

    def to_the_same_error(self, method: str) -> Row:
        """We double our samples until our mean error is no larger, or we have taken as long."""
        net, evidence, samples = self.net, self.evidence, 100
        while True:
            runs = [timed(estimate, net, evidence, method, samples, seed) for seed in SEEDS]
            ours = fmean(seconds for seconds, _ in runs)
            reached = fmean(error(net, evidence, found.vector) for _, found in runs) <= self.error
            if reached or ours > self.seconds:
                break
            samples *= 2
        if method == "gibbs":
            work = "Blocked Gibbs, chains" if runs[0][1].burn_in else "Exact draws from one block"
        else:
            # Where even a long run is stuck, the error tells more of the start than of the chain.
            stuck = estimate(net, evidence, method, 100_000).stuck
            work = f"One-variable Gibbs, chains that {'are stuck' if stuck else 'mix'}"
        case = f"{self.name}, error {self.error:.2g}{'' if reached else ' **not reached**'}"
        return Row(f"{work}, to the same error", case, ours, PEER, self.seconds)

    def a_million_updates(self) -> Row:
        """Burn-in counts on both sides. Our scouts and preparation take time, but do not count."""
        seconds, found = timed(estimate, self.net, self.evidence, "gibbs-single-site", 100_000)
        sweeps = found.samples + found.burn_in * found.chains
        ours = seconds / (sweeps * (len(self.net) - len(self.evidence)))
        work = "One-variable Gibbs, a million updates"
        return Row(work, self.name, 1e6 * ours, PEER, 1e6 * self.seconds / self.updates)


def gibbs_rows(names: Iterable[str]) -> Iterator[Row]:
    races = [Race(name, published(name)) for name in names]
    races += [Race(f"{shape.__name__} of 100", shape(100)) for shape in (polytree, grid)]
    one_variable = [race.to_the_same_error("gibbs-single-site") for race in races]
    found = one_variable + [race.a_million_updates() for race in races]
    found += [race.to_the_same_error("gibbs") for race in races]
    for work in dict.fromkeys(row.work for row in found):
        yield from _with_mean((row for row in found if row.work == work), 20)
    every = [replace(row, work="One-variable Gibbs, to the same error") for row in one_variable]
    yield mean_row(every, PEER, 20)
    # The hardest case: too wide for one block, so many are redrawn in turn after a long burn-in.
    net = published("munin1")
    world = zip(net.values(), prior_samples(net, 1)[0], strict=True)
    leaves = {v.name: v.states[i] for v, i in world if not net.graph.children(v.name)}
    yield Race("munin1, every leaf observed", net, leaves).to_the_same_error("gibbs")


def _with_mean(rows: Iterator[Row], target: float) -> Iterator[Row]:
    seen = []
    for row in rows:
        seen.append(row)
        yield row
    yield mean_row(seen, seen[0].peer, target)


def _first_time(method: str, shape: str, size: int) -> float:
    """With a finding on the last node and on every tenth, on a network that no cache has seen."""

    def run(net: Network) -> object:
        if method == "prior":
            return prior_samples(net, 10_000)
        return estimate(net, dict.fromkeys(list(net)[::-10], "s0"), method, 10_000)

    return min(timed_each(run, [SHAPES[shape](size)]) for _ in range(3))


def rows() -> Iterator[Row]:
    some = ["asia", "insurance", "alarm", "hailfinder", "hepar2", "win95pts", "andes", "pigs"]
    yield from _with_mean(map(prior_row, NAMES), 25)
    yield from _with_mean(map(likelihood_row, some), 60)
    yield from gibbs_rows([*some, "sachs", "child"])
    works = {
        "prior": "prior",
        "likelihood": "likelihood",
        "gibbs": "exact draws from one block",
        "gibbs-single-site": "one-variable Gibbs",
    }
    for method, work in works.items():
        for shape in SHAPES:
            time_at, within = partial(_first_time, method, shape), 1.2 if "gibbs" in method else 1.5
            yield growth_row(f"Sampling, {work}", shape, time_at, within=within)
