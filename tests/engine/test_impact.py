import numpy as np
import pytest

from engine.independence.impact import course_work, impacts_work
from engine.inference.in_force import in_force
from engine.work import finish
from tests.support import enumerate_posterior, example, random_graph, random_network


def impacts(net, evidence, target):
    fixed = finish(in_force(net, evidence, {}))
    return finish(impacts_work(fixed, evidence, list(evidence), target))


def test_a_call_adds_nothing_once_the_alarm_is_heard():
    evidence = {"JohnCalls": "true", "Alarm": "true"}
    call = impacts(example("burglary"), evidence, "Burglary").of["JohnCalls"]
    assert call.separated and not call.idle
    assert call.without[0] == pytest.approx(0.373551, abs=1e-6)
    assert call.alone[0] == pytest.approx(0.016284, abs=1e-6)


@pytest.mark.parametrize("seed", range(30))
def test_impacts_agree_with_enumeration(seed):
    rng = np.random.default_rng(seed)
    net = random_network(rng, random_graph(rng, 6, 0.35), max_states=2)
    evidence, target = {"V1": "0", "V2": (0.9, 0.2), "V3": "1"}, f"V{seed % 5}"
    prior, now, each = impacts(net, evidence, target)
    assert prior == pytest.approx(enumerate_posterior(net, [target]))
    assert now == pytest.approx(enumerate_posterior(net, [target], evidence))
    for name, finding in evidence.items():
        found = each[name]
        others = {other: seen for other, seen in evidence.items() if other != name}
        assert found.alone == pytest.approx(enumerate_posterior(net, [target], {name: finding}))
        assert found.without == pytest.approx(enumerate_posterior(net, [target], others))
        assert found.separated == np.allclose(found.without, now, rtol=0, atol=1e-12)
        assert found.idle == np.allclose(found.alone, prior, rtol=0, atol=1e-12)


@pytest.mark.parametrize("seed", range(10))
def test_the_course_of_a_belief_after_an_intervention_agrees_with_enumeration(seed):
    rng = np.random.default_rng(seed)
    net = random_network(rng, random_graph(rng, 6, 0.6))
    evidence, do = {"V5": "0", "V1": "1", "V4": "1"}, {"V2": "1"}
    course = finish(course_work(finish(in_force(net, evidence, do)), evidence, "V3", first=1))
    assert len(course) == 3
    for count, belief in enumerate(course, 1):
        given = dict(list(evidence.items())[:count])
        assert belief == pytest.approx(enumerate_posterior(net, ["V3"], given, do))
