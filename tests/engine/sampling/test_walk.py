"""What the slow-motion sample reports is checked against enumeration."""

import math
from itertools import islice

import numpy as np
import pytest

from engine.inference.sampling import METHODS, walk
from engine.inference.sampling.events import (
    Checked,
    Drawn,
    Proposed,
    Resampled,
    Weighed,
    log_factors,
    rejected,
    world_after,
)
from tests.support import enumerate_joint, enumerate_posterior, example

WET = {"WetGrass": "true"}


def replay(events):
    """Each event after the first, with the states that held just before it."""
    return [(events[i], world_after(events[:i])) for i in range(1, len(events))]


@pytest.mark.parametrize("method", METHODS)
def test_the_samples_watched_follow_the_posterior(method):
    net, evidence = example("sprinkler"), WET | {"Cloudy": [0.8, 0.2]}
    mass = np.zeros(2)
    for events in islice(walk(net, evidence, method), 1_200):
        if not rejected(events):
            mass[world_after(events)["Rain"]] += math.exp(sum(log_factors(events)))
    assert mass / mass.sum() == pytest.approx(
        enumerate_posterior(net, ["Rain"], evidence), abs=0.06
    )


def test_rejection_stops_at_the_first_disagreement_and_prior_sampling_does_not():
    def drawn_in_a_rejected_sample(method):
        samples = walk(example("burglary"), {"Alarm": "true"}, method)
        events = next(events for events in samples if events[-1] == Checked("Alarm", 0, False))
        return sum(isinstance(event, Drawn) for event in events)

    assert drawn_in_a_rejected_sample("rejection") == 3
    assert drawn_in_a_rejected_sample("prior") == 5


def test_likelihood_weighting_reads_the_rows_of_the_tables():
    net = example("sprinkler")
    for events in islice(walk(net, WET, "likelihood"), 20):
        for event in events[1:]:
            node = net[event.variable]
            row = node.table[tuple(event.given[parent] for parent in node.parents)]
            if isinstance(event, Weighed):
                assert math.exp(event.log_factor) == pytest.approx(row[node.index("true")])
            else:
                assert event.distribution == tuple(row)


@pytest.mark.parametrize("method", ["gibbs", "gibbs-single-site"])
@pytest.mark.parametrize(("name", "evidence"), [("sprinkler", WET), ("asia", {"dysp": "yes"})])
def test_a_gibbs_step_is_the_conditional_given_the_blanket(method, name, evidence):
    net = example(name)
    for events in islice(walk(net, evidence, method), 5):
        for event, world in replay(events):
            if isinstance(event, Resampled):
                earlier = event.block[: event.block.index(event.variable)]
                given = {v: net[v].states[world[v]] for v in (*event.blanket, *earlier)}
                truth = enumerate_posterior(net, [event.variable], given)
                assert event.distribution == pytest.approx(truth)


def test_a_flip_is_accepted_by_the_ratio_of_the_joint():
    net = example("sprinkler")
    joint, flips = enumerate_joint(net), 0
    for events in islice(walk(net, WET, "metropolis"), 20):
        for event, world in replay(events):
            if isinstance(event, Proposed) and event.blanket is not None:
                old, new = (joint[tuple(w[v] for v in net)] for w in (world, world | event.changes))
                assert event.chance == pytest.approx(min(1, new / old))
                flips += 1
    assert flips == 60
