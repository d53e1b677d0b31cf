import numpy as np
import pytest
from pytest import approx

from engine import (
    Decision,
    ImpossibleEvidence,
    InvalidNetwork,
    InvalidQuery,
    Network,
    TooLarge,
    Utility,
    Variable,
    best_policy,
    posteriors,
)
from engine.inference.decisions import UnusableEvidence
from tests.engine.decisions.diagrams import (
    brute_force,
    random_diagram,
    random_findings,
    wildcatter,
    world,
)
from tests.support import binary, enumerate_joint


def test_the_wildcatter_tests_first_and_drills_unless_the_result_is_diffuse():
    policy = best_policy(wildcatter())
    assert policy.expected_utility == approx(22.5)
    assert policy.rules["Test"].action() == "yes"
    drill = policy.rules["Drill"]
    results = ["closed", "open", "diffuse"]
    assert [drill.action({"Test": "yes", "Result": r}) for r in results] == ["yes", "yes", "no"]
    assert drill.action({"Test": "no", "Result": "diffuse"}) == "yes"
    assert posteriors(policy.network)["Drill"]["yes"] == approx(0.59)


@pytest.mark.parametrize("seed", range(120))
def test_it_agrees_with_trying_every_policy(seed):
    rng = np.random.default_rng(seed)
    net = random_diagram(rng, chance=3 + seed % 3, decisions=seed % 4)
    evidence, do = random_findings(rng, net)
    expected = brute_force(net, evidence, do)
    if expected is None:
        with pytest.raises(ImpossibleEvidence):
            best_policy(net, evidence, do)
        return
    policy = best_policy(net, evidence | do) if seed % 2 else best_policy(net, evidence, do)
    assert policy.expected_utility == approx(expected)
    joint = enumerate_joint(policy.network, evidence).ravel()
    assert joint @ world(net, {}, {})[2] / joint.sum() == approx(expected)


def test_an_outcome_cannot_be_seen_before_its_decision_is_taken():
    with pytest.raises(UnusableEvidence, match=r"Result depends on the decision Test.*first"):
        best_policy(wildcatter(), {"Result": "closed"})
    seen = best_policy(wildcatter(), {"Result": "closed", "Test": "yes"})
    assert seen.expected_utility == approx(77.5)


def test_a_rule_still_covers_the_cases_that_the_evidence_rules_out():
    rule = best_policy(wildcatter(), {"Result": "diffuse", "Test": "yes"}).rules["Drill"]
    assert [rule.action({"Result": r}) for r in ("closed", "diffuse")] == ["yes", "no"]


def test_actions_can_be_ruled_out_but_have_no_likelihood():
    assert best_policy(wildcatter(), {"Test": [0, 1]}).expected_utility == approx(20)
    for weights in [0.2, 0.8], [0, 0]:
        with pytest.raises(InvalidQuery, match="Test is a decision"):
            best_policy(wildcatter(), {"Test": weights})


def test_an_intervention_keeps_the_order_of_the_decisions():
    net = wildcatter()
    assert best_policy(net, do={"Result": "open"}).expected_utility == approx(20)
    with pytest.raises(ImpossibleEvidence):
        best_policy(net, {"Result": "closed"}, do={"Result": "open"})


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        (
            [Decision("A", ["x"]), Decision("B", ["y"]), Utility("U", table=1)],
            "A and B have no order",
        ),
        ([Decision("A", ["x"])], "no utility node"),
        ([binary("H", 0.3, hidden=True), Decision("A", ["x"], ["H"])], "H is hidden"),
    ],
)
def test_a_half_drawn_diagram_is_told_what_to_change(nodes, message):
    with pytest.raises(InvalidNetwork, match=message):
        best_policy(Network(nodes))


def test_hundreds_of_findings_do_not_underflow():
    children = [binary(f"C{i}", [0.01, 0.02][:: 1 if i < 201 else -1], ["H"]) for i in range(400)]
    bet = [Decision("Bet", ["0", "1"]), Utility("U", ["H", "Bet"], np.eye(2))]
    net = Network([binary("H", 0.5), *children, *bet])
    assert best_policy(net, {child.name: "1" for child in children}).expected_utility == approx(0.8)


def stages(count, seen):
    """A machine that is run or mended at each stage, on seeing its state or only a sign of it."""
    nodes = [binary("S0", 0.2)]
    for i in range(count):
        nodes += [
            binary(f"O{i}", [0.1, 0.7], [f"S{i}"]),
            Decision(f"D{i}", ["run", "mend"], [f"{seen}{i}"]),
            Utility(f"U{i}", [f"S{i}", f"D{i}"], [[5, -1], [0, -2]]),
            binary(f"S{i + 1}", [0.3, 0.05, 0.9, 0.1], [f"S{i}", f"D{i}"]),
        ]
    return Network(nodes)


def test_a_long_sequence_agrees_with_value_iteration_and_remembers_nothing_needless():
    net, value = stages(1200, "S"), np.zeros(2)
    for _ in range(1200):
        value = (net["U0"].table + net["S1"].table @ value).max(1)
    policy = best_policy(net)
    assert policy.expected_utility == approx(value @ [0.8, 0.2])
    assert policy.network["D600"].parents == ("S600",)


def test_a_history_too_long_to_remember_is_refused():
    with pytest.raises(TooLarge, match="2 GB"):
        best_policy(stages(40, "O"))


def test_a_variable_may_have_one_state():
    net = Network(
        [Variable("A", ["a"], table=[1]), Decision("D", ["d"], ["A"]), Utility("U", ["D"], [3])]
    )
    assert best_policy(net).expected_utility == 3
