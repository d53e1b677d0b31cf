"""What the tools of the Evidence page say, against the cards and against enumeration."""

from itertools import permutations

import pytest
from tests.ui.reading import after, plain

from board.pages.evidence import doing, findings, follow, joint
from board.pages.evidence.decisions import ask
from board.view import numerals, op
from board.workspace import Situation
from engine import Decision, Network, Scene, Utility
from engine.inference.information import mutual_information
from tests.support import binary, enumerate_posterior, example_scene


def seeing(node, state):
    return op("observe", node=node, state=state)


def setting(node, state):
    return op("intervene", node=node, state=state)


def said(tool, workspace, target):
    return plain(tool.panel(Situation(workspace.scene), target))


def do_says(workspace, target):
    situation = Situation(workspace.scene)
    return plain(doing.panel(situation, target, situation.posteriors))


def test_a_finding_that_changes_the_action_is_measured_from_the_card_before_it():
    # Two hours early: .8 × .98 + .2 × .83 = .95. In light traffic one hour is best, with .9.
    workspace = after("airport", seeing("Traffic", "light"))
    followed, ranked = said(follow, workspace, "Flight"), said(findings, workspace, "Flight")
    assert "No evidence 95.0% + Traffic = light 90.0%" in followed
    assert "takes Flight = caught from 95.0% to 90.0%" in ranked
    assert "Traffic = light −5.0 −5.0" in ranked
    for words in followed, ranked:
        assert "changes Leave from 2 hours early to 1 hour early" in words
    assert "policy" not in said(follow, workspace, "Radio")


@pytest.mark.parametrize(
    "clicks", [*permutations([("Radio", "jams"), ("Traffic", "light")]), [("Radio", "clear")]]
)
def test_each_row_of_follow_is_what_the_card_showed(clicks):
    operations = [seeing(*click) for click in clicks]
    words = said(follow, after("airport", *operations), "Flight")
    for count, (node, state) in enumerate(clicks, 1):
        card = Situation(after("airport", *operations[:count]).scene).posteriors["Flight"]["caught"]
        assert f"+ {node} = {state} {numerals.percent(card)}" in words


def test_a_finding_that_acts_only_through_the_policy_is_not_called_separated():
    net = Network(
        [
            binary("Taste", [0.2]),
            Decision("Go", ["0", "1"]),
            binary("Wet", [0.1, 0.7], ["Go"]),
            Utility("Fun", ["Taste", "Go"], [[1, 0], [0, 1]]),
        ]
    )
    words = plain(findings.panel(Situation(Scene(net, evidence={"Taste": "1"})), "Wet"))
    assert "Taste = 1 +60.0 +60.0" in words


@pytest.mark.parametrize("tool", [follow, findings])
def test_figures_after_an_intervention_name_it(tool):
    workspace = after("sprinkler", setting("Sprinkler", "true"))
    words = said(tool, workspace, "WetGrass")
    assert "after do(Sprinkler = true)" in words
    assert "P(evidence)" not in words


@pytest.mark.parametrize(
    "clicks",
    [
        [("Test", "no"), ("Result", "open")],
        [("Test", "yes"), ("Result", "open"), ("Test", "no")],
    ],
)
def test_a_conflict_with_an_action_names_the_action(clicks):
    workspace = after("wildcatter", *(seeing(*click) for click in clicks))
    assert workspace.notice.text == "Result = open is impossible after do(Test = no)."


def test_so_does_a_diagram_with_no_best_policy():
    net = Network([Decision("D", ["0", "1"]), binary("A", [0, 0.6], ["D"])])
    situation = Situation(Scene(net, evidence={"A": "1"}, interventions={"D": "0"}))
    assert str(situation.problem) == "A = 1 is impossible after do(D = 0)."


def test_do_gives_the_true_reason_why_a_state_cannot_be_seen():
    words = do_says(after("airport", setting("Flight", "caught")), "Traffic")
    assert "Flight depends on the decision Leave" in words
    dry = seeing("Rain", "false"), seeing("Sprinkler", "false"), setting("WetGrass", "true")
    assert "cannot hold together" in do_says(after("sprinkler", *dry), "Cloudy")


def test_seeing_is_no_news_about_a_cause_that_is_known():
    workspace = after("sprinkler", seeing("Rain", "true"), setting("WetGrass", "true"))
    assert "news about Sprinkler, and that reaches Cloudy" in do_says(workspace, "Cloudy")


@pytest.mark.parametrize("names", [("Cloudy",), ("Cloudy", "Rain"), ("Cloudy", "Sprinkler")])
def test_the_most_probable_joint_state_admits_its_ties(names):
    scene = example_scene("sprinkler")
    exact = enumerate_posterior(scene.network, names).round(12)
    tied = (exact == exact.max()).sum() > 1
    assert ("It ties with 1 other." in plain(joint.table(Situation(scene), names))) == tied


def test_a_dependence_too_weak_to_measure_is_not_called_none():
    # Each link passes on a tenth of a change, so the ends differ by 10⁻¹⁵.
    links = [binary(f"X{i}", [0.4, 0.5], [f"X{i - 1}"]) for i in range(1, 16)]
    net = Network([binary("X0", [0.3]), *links, binary("Apart", [0.2])])
    ranking = mutual_information(net, "X15")
    weak, none = (
        plain(ask.what_it_tells(Situation(Scene(net)), name, "X15", ranking))
        for name in ("X0", "Apart")
    )
    assert "too little to measure" in weak
    assert none.endswith("nothing about X15: they are d-separated.")
    words = plain(findings.panel(Situation(Scene(net, evidence={"X0": "1", "Apart": "1"})), "X15"))
    assert "X0 = 1 ≈0 ≈0" in words
    assert "Apart = 1 0 d-separated" in words
