import pytest
from pytest import approx

from engine import Utility, best_policy, load, posteriors
from engine.inference.decisions import (
    UnusableEvidence,
    action_values,
    expected_values,
    terms_work,
    worth,
)
from engine.inference.decisions.problem import DecisionProblem
from engine.inference.information import value_of_information
from engine.work import finish
from tests.engine.decisions.diagrams import brute_force, possible_question, wildcatter
from tests.support import SHARED, example, needs_shared


def test_the_action_likeliest_to_catch_the_flight_is_not_the_best():
    net = example("airport")
    taking = [best_policy(net, {"Leave": action}) for action in net["Leave"].states]
    caught = [posteriors(policy.network)["Flight"]["caught"] for policy in taking]
    assert caught == approx([0.99, 0.95, 0.78])
    assert action_values(DecisionProblem.of(net), "Leave") == approx([59, 83, 78])
    assert best_policy(net).rules["Leave"].action() == "2 hours early"


def test_the_examples_have_the_values_worked_out_by_hand():
    umbrella = example("umbrella")
    assert best_policy(umbrella).expected_utility == approx(77.4)
    ranking = value_of_information(DecisionProblem.of(umbrella))
    assert ranking.baseline == approx(69.75)
    assert ranking.values == approx({"Weather": 16.25, "Forecast": 7.65})
    assert best_policy(example("wildcatter")).expected_utility == approx(22.5)


@needs_shared
def test_the_published_diagrams():
    umbrella = load(SHARED / "files/xdsl/genie_umbrella_id.xdsl")
    assert best_policy(umbrella).expected_utility == approx(75.6)
    ranking = value_of_information(DecisionProblem.of(umbrella))
    assert ranking.baseline == approx(70)
    assert ranking.values == approx({"Weather": 91 - 70, "Forecast": 5.6})
    oil = best_policy(load(SHARED / "files/xmlbif/agrum_oil_id.xml"))
    assert oil.expected_utility == approx(22.5, abs=1e-9)
    assert oil.rules["Testing"].action() == "Yes"


@pytest.mark.parametrize("seed", range(40))
def test_an_action_is_worth_the_best_policy_that_takes_it(seed, monkeypatch):
    monkeypatch.setattr(worth, "_FEW_UTILITIES", 4 * (seed % 2))
    net, evidence, do = possible_question(seed, decisions=1 + seed % 3)
    policy = best_policy(net, evidence, do)
    for decision in policy.rules:
        expected = [brute_force(net, evidence, do | {decision: a}) for a in net[decision].states]
        assert action_values(policy.problem, decision) == approx(expected)
    shares = expected_values(policy)
    assert sum(shares.values()) == approx(policy.expected_utility)
    for name, share in shares.items():
        terms = finish(terms_work(policy, name))
        assert sum(term.probability * term.value for term in terms) == approx(share)


def test_a_taken_action_is_compared_until_its_outcome_is_seen():
    taken = DecisionProblem.of(wildcatter(), {"Test": "no"})
    assert action_values(taken, "Test") == approx([22.5, 20])
    with pytest.raises(UnusableEvidence):
        action_values(DecisionProblem.of(wildcatter(), {"Test": "yes", "Result": "open"}), "Test")


def test_a_huge_loss_that_is_avoided_does_not_blur_the_rest():
    net = example("airport").replace(Utility("Wait", ["Leave"], [-1e15, -12.25, 0]))
    policy = best_policy(net)
    assert policy.expected_utility == approx(82.75)
    assert action_values(policy.problem, "Leave")[1:] == approx([82.75, 78])
    assert expected_values(policy) == approx({"Trip": 95, "Wait": -12.25})
    assert value_of_information(policy.problem).values["Traffic"] == approx(3.4)
