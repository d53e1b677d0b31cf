import pytest
from pytest import approx

from board.shared.beliefs import belief_drawing
from board.view import op
from board.view.numerals import amount
from board.workspace import Situation, Workspace, apply
from engine import Decision, Network, Scene, Utility
from tests.engine.decisions.diagrams import wildcatter
from tests.support import binary, example_scene


def test_decisions_are_fixed_at_the_action_taken_or_else_at_the_best():
    scene = example_scene("airport")
    assert Situation(scene).network.plain
    for changes, caught in [
        ({}, 0.95),
        ({"evidence": {"Traffic": "light"}}, 0.9),
        ({"interventions": {"Leave": "a day early"}}, 0.99),
    ]:
        assert Situation(scene.replace(**changes)).posteriors["Flight"]["caught"] == approx(caught)


def test_cards_follow_an_edit_of_a_utility():
    scene = example_scene("airport")
    assert belief_drawing(Situation(scene)).bars["Leave"].texts == ["59", "★ 83", "78"]
    edited = scene.network.replace(Utility("Wait", ["Leave"], [-1, -12, 0]))
    drawing = belief_drawing(Situation(scene.with_network(edited)))
    assert drawing.bars["Leave"].texts == ["★ 98", "83", "78"]
    assert (drawing.nodes["Trip"].value, drawing.nodes["Wait"].value) == ("99", "−1")


def test_a_finding_waits_aside_while_its_decision_is_open():
    workspace = Workspace(example_scene("wildcatter"))
    apply(workspace, op("observe", node="Result", state="open"))
    assert "Take an action of Test first" in workspace.notice.text
    assert not workspace.scene.evidence
    for node, state in ("Test", "yes"), ("Result", "open"), ("Test", "yes"):
        apply(workspace, op("observe", node=node, state=state))
    situation = Situation(workspace.scene)
    assert (workspace.scene.evidence, situation.evidence) == ({"Result": "open"}, {})
    assert situation.policy.expected_utility == approx(22.5)


def test_what_a_rule_remembers_is_drawn():
    situation = Situation(Scene(wildcatter()))
    assert situation.recalled == [("Test", "Drill")]
    assert situation.network["Drill"].parents == ("Result", "Test")
    assert belief_drawing(situation).edges["Test", "Drill"].dashed


def test_a_half_drawn_diagram_still_has_beliefs():
    net = Network([Decision("D", ["0", "1"]), binary("A", [0.2, 0.6], ["D"])])
    situation = Situation(Scene(net))
    assert "no utility node" in str(situation.flaw)
    assert situation.posteriors["A"]["1"] == approx(0.4)


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (-0.0, "0"),
        (100, "100"),
        (-69.75, "−69.75"),
        (0.99999, "1"),
        (12345.6, "12,346"),
        (2.5e6, "2.5M"),
    ],
)
def test_amounts(value, shown):
    assert amount(value) == shown
