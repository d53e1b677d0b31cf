"""Lessons 1, 8 and 9: each step's words, against enumeration and against what is on screen."""

import pytest

from board.pages.hidden_causes.shown import shown
from board.pages.hidden_causes.study import Study
from board.pages.lessons.shelf import catalogue
from board.shared.separation.settings import IndependenceSettings
from board.workspace import Situation, Workspace
from engine import d_separated
from engine.inference.information import value_of_information
from engine.inference.sensitivity import Sweep, utility_slopes
from tests.board.captions import read
from tests.board.support import do, finished, opened, said
from tests.support import enumerate_posterior

BURGLARY, AIRPORT, VERMA = "explaining-away", "airport", "verma"


def step(lesson, number):
    """The scene, and the caption with its answer."""
    found = catalogue()[lesson].steps[number - 1]
    return found.scene, read(f"{found.caption} {found.answer}", found.scene)


def drawings(scene):
    return finished(Workspace(scene)).view.drawings


@pytest.mark.parametrize(
    ("lesson", "number", "node", "claim"),
    [
        (BURGLARY, 1, "Burglary", "stands at {}"),
        (BURGLARY, 2, "Burglary", "About a third: {}"),
        (BURGLARY, 2, "Earthquake", "from 0.2% to {}"),
        (BURGLARY, 3, "Burglary", "It falls, from 37.4% to {}"),
        (BURGLARY, 4, "Burglary", "It rises, from 37.4% to {}"),
        (BURGLARY, 5, "Burglary", "stay at {0}? It stays at {0}"),
        (BURGLARY, 8, "Burglary", "to 28.4%, and the earthquake brings it down to {}"),
        (AIRPORT, 1, "Flight", "a day early catches it with chance {}"),
        (AIRPORT, 2, "Flight", "two hours early catches it with only {}"),
        (VERMA, 1, "Cloudy", "falls from 50.0% to {}"),
        (VERMA, 2, "WetGrass", "More likely: {} against 92.7%"),
    ],
)
def test_a_quoted_belief_is_the_one_on_the_card(lesson, number, node, claim):
    scene, words = step(lesson, number)
    exact = enumerate_posterior(scene.network, [node], scene.evidence, scene.interventions)[0]
    assert claim.format(f"{exact:.1%}") in words
    assert drawings(scene)[0].bars[node].texts[0] == f"{exact:.1%}"


def test_the_panel_speaks_of_explaining_away_where_the_lesson_does():
    def speaks(number):
        return "explains away" in said(Workspace(step(BURGLARY, number)[0]))

    assert [number for number in (1, 2, 3, 4, 5, 8) if speaks(number)] == [3, 8]


@pytest.mark.parametrize(
    ("number", "given", "separated"), [(6, (), True), (7, ("JohnCalls",), False)]
)
def test_the_collider_blocks_until_john_calls(number, given, separated):
    scene, _ = step(BURGLARY, number)
    sets = IndependenceSettings.of(scene)
    assert (sets.x, sets.y, sets.z) == (("Burglary",), ("Earthquake",), given)
    assert d_separated(scene.network, sets.x, sets.y, given) == separated


def test_the_utilities_come_before_any_action_is_ranked():
    scene, words = step(AIRPORT, 3)
    drawing = drawings(scene)[0]
    assert drawing.bars["Leave"].texts == ["100.0%", "0.0%", "0.0%"]
    assert "worth 100, and waiting a day costs 40" in words
    later = step(AIRPORT, 4)[0].network
    assert all(scene.network[name] == later[name] for name in ("Trip", "Wait"))
    assert (later["Trip"].table.tolist(), later["Wait"].table.tolist()) == ([100, 0], [-40, -12, 0])


@pytest.mark.parametrize(
    ("number", "cards", "claims"),
    [
        # 100 × the chance of the flight, less the wait.
        (
            4,
            ["59", "★ 83", "78"],
            ["99.0%, 95.0% and 78.0%", "Two hours early, with 83", "59; one"],
        ),
        (5, ["59", "86", "★ 90"], ["One hour early is now worth 90, against 86"]),
    ],
)
def test_the_best_action_is_the_starred_one(number, cards, claims):
    scene, words = step(AIRPORT, number)
    assert drawings(scene)[0].bars["Leave"].texts == cards
    assert all(claim in words for claim in claims)


def test_information_has_a_value_and_the_plot_has_a_switch():
    values = value_of_information(Situation(step(AIRPORT, 6)[0]).policy.problem).values
    assert values["Traffic"] == pytest.approx(0.8 * 90 + 0.2 * 71 - 83)
    assert 0 < values["Radio"] < values["Traffic"]
    scene, _ = step(AIRPORT, 7)
    entry = utility_slopes(Situation(scene).policy, 1)[0].entry
    assert [switch.at for switch in Sweep(scene.network, entry).switches()] == pytest.approx([-17])


def test_a_first_step_marks_where_its_finding_moved_the_beliefs_from():
    workspace = opened("chain")
    do(workspace, "lesson", name=VERMA)
    assert finished(workspace).view.drawings[0].bars["Cloudy"].before == pytest.approx([0.5, 0.5])


def test_doing_stands_beside_seeing():
    words = said(Workspace(step(VERMA, 2)[0]))
    assert "true)92.7%P(·|do(Sprinkler=true))94.5%" in words.replace(" ", "")


def test_only_the_cut_graph_separates_a_from_d():
    net = step(VERMA, 3)[0].network
    assert not any(d_separated(net, "A", "D", list(given)) for given in ("", "B", "C", "BC"))
    assert ("B", "D") in Study(step(VERMA, 4)[0]).projection.districts
    assert drawings(step(VERMA, 5)[0])[1].title == "After do(A, C)"
    assert d_separated(net.intervene({"A": "1", "C": "1"}), "A", "D")


@pytest.mark.parametrize(
    ("number", "values", "claim", "note"),
    [
        (6, [0.54, 0.54], "54.0% at A = 0, and 54.0% at A = 1", "drops out"),
        (7, [0.54, 0.68], "from 54.0% to 68.0%", "no longer drops out"),
    ],
)
def test_the_constraint_on_screen_has_the_quoted_values(number, values, claim, note):
    scene, words = step(VERMA, number)
    study = Study(scene)
    formula, at = shown(study).constraint.formula, study.values(["C", "D"])
    assert [formula.evaluate(scene.network, at | {"A": a}) for a in "01"] == pytest.approx(values)
    assert claim in words
    assert drawings(scene)[0].nodes["A"].note == note


def test_the_napkin_formula_recovers_the_effect():
    scene, words = step(VERMA, 8)
    assert "X = 1 0.6500 0.6500 0.7780" in said(Workspace(scene))
    assert "77.8%" in words and "65.0%" in words
