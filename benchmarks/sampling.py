"""The samplers beside pyAgrum's and pgmpy's, and how their time grows with the network."""

import logging
import warnings
from collections.abc import Callable, Iterator, Mapping
from functools import partial

import numpy as np

from engine import Network, estimate, posteriors, prior_samples
from engine.factors.factor import Array

from .harness import Row, best_time, growth_row, mean_row, timed
from .networks import NAMES, SHAPES, published, random_evidence, to_pgmpy, to_pyagrum

Vector = Callable[[str], Array]

PEER_CELLS = 2_000_000
"""Samples times variables: enough that neither side's preparation counts for much."""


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


def gibbs_row(name: str, on_every_leaf: bool = False) -> Row:
    """Our blocked sampler beside pyAgrum's single-site one, which runs for two seconds.

    We double our samples until our error is no larger.
    """
    import pyagrum

    net = published(name)
    (evidence,), model = random_evidence(net, 1), to_pyagrum(net)
    if on_every_leaf:
        world = zip(net.values(), prior_samples(net, 1)[0], strict=True)
        evidence = {v.name: v.states[i] for v, i in world if not net.graph.children(v.name)}
        name += ", every leaf observed"
    pyagrum.initRandom(1)
    peer = pyagrum.GibbsSampling(model)
    peer.setEvidence(evidence)
    peer.setEpsilon(1e-15)
    peer.setMinEpsilonRate(1e-15)
    peer.setMaxTime(2)
    theirs, _ = timed(peer.makeInference)
    goal, samples = error(net, evidence, lambda v: peer.posterior(v).toarray()), 100
    while True:
        runs = [timed(estimate, net, evidence, "gibbs", samples, seed) for seed in range(3)]
        if np.mean([error(net, evidence, found.vector) for _, found in runs]) <= goal:
            ours = min(seconds for seconds, _ in runs)
            kind = "chains" if runs[0][1].burn_in else "one exact block"
            case = f"{name}, {kind}, error {goal:.2g}"
            return Row("Blocked Gibbs, to the same error", case, ours, "pyAgrum's Gibbs", theirs)
        samples *= 2


def _with_mean(rows: Iterator[Row], target: float) -> Iterator[Row]:
    seen = []
    for row in rows:
        seen.append(row)
        yield row
    yield mean_row(seen, seen[0].peer, target)


def _first_time(method: str, shape: str, size: int) -> float:
    """With a finding on the last node and on every tenth, on a network that no cache has seen."""
    net = SHAPES[shape](size)
    evidence = dict.fromkeys(list(net)[::-10], "s0")
    if method == "prior":
        return timed(prior_samples, net, 10_000)[0]
    return timed(estimate, net, evidence, method, 10_000)[0]


def rows() -> Iterator[Row]:
    some = ["asia", "insurance", "alarm", "hailfinder", "hepar2", "win95pts", "andes", "pigs"]
    yield from _with_mean(map(prior_row, NAMES), 25)
    yield from _with_mean(map(likelihood_row, some), 60)
    yield from _with_mean(map(gibbs_row, some), 20)
    # The hardest case: too wide for one block, so many are redrawn in turn after a long burn-in.
    yield gibbs_row("munin1", on_every_leaf=True)
    works = {"prior": "prior", "likelihood": "likelihood", "gibbs": "one exact block"}
    for method, work in works.items():
        for shape in SHAPES:
            yield growth_row(f"Sampling, {work}", shape, partial(_first_time, method, shape))
