"""The error bars tell the truth."""

import numpy as np
import pytest

from engine import Network
from engine.inference.sampling import METHODS, estimate
from tests.support import binary, enumerate_posterior, example


def coverage(net, evidence, method, samples, seeds):
    """How often a 95% interval holds the exact value, over the unobserved variables."""
    truth = {name: enumerate_posterior(net, [name], evidence) for name in net.keys() - evidence}
    hits = []
    for seed in range(seeds):
        found = estimate(net, evidence, method, samples, seed)
        for name, exact in truth.items():
            low, high = found.bounds(name)
            hits.append(low[0] <= exact[0] <= high[0])
    return np.mean(hits)


@pytest.mark.parametrize("method", METHODS)
def test_intervals_cover_about_19_times_in_20(method):
    assert 0.91 < coverage(example("sprinkler"), {"WetGrass": "true"}, method, 1_000, 120) < 0.985


@pytest.mark.parametrize("samples", [300, 3_000])
def test_intervals_allow_for_heavy_samples_that_were_never_drawn(samples):
    calls = {"JohnCalls": "true", "MaryCalls": "true"}
    assert coverage(example("burglary"), calls, "likelihood", samples, 60) > 0.92


@pytest.mark.parametrize("method", METHODS)
def test_a_state_never_drawn_has_an_interval_and_a_known_one_has_none(method):
    net = Network([binary("Rare", 1e-7), binary("Seen", [0.4, 0.7], ["Rare"]), binary("Soft", 0.3)])
    found = estimate(net, {"Seen": "1", "Soft": [0, 2]}, method, 2_000)
    low, high = found.interval("Rare", "1")
    assert found["Rare"]["1"] == low == 0
    assert 2.5 / found.kept < high < 8 / found.kept
    assert found.interval("Seen", "1") == (1, 1)
    assert found.interval("Soft", "0") == (0, 0)
