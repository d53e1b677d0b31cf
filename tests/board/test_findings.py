"""Ruling out and soft evidence, as operations on a workspace."""

import pytest

from board.view import op
from board.workspace import Workspace, apply
from tests.board.support import do, enter, panel, press, said
from tests.support import example_scene


@pytest.fixture
def student():
    return Workspace(example_scene("student"))


def test_ruling_out_comes_and_goes_and_the_last_state_stays(student):
    for state in "g1", "g3", "g2":
        apply(student, op("rule_out", node="Grade", state=state))
    assert student.scene.evidence == {"Grade": (0, 1, 0)}
    assert "impossible" in student.notice.text
    for state in "g3", "g1":
        apply(student, op("rule_out", node="Grade", state=state))
    assert student.scene.evidence == {}


@pytest.mark.parametrize("kind", ["observe", "intervene"])
def test_ruling_out_another_state_keeps_what_is_known(student, kind):
    apply(student, op(kind, node="Grade", state="g1"))
    known = student.scene
    apply(student, op("rule_out", node="Grade", state="g3"))
    assert student.scene is known
    assert student.notice.text.endswith("g1, which already rules out g3.")
    apply(student, op("rule_out", node="Grade", state="g1"))
    assert (student.scene.evidence, student.scene.interventions) == ({"Grade": (0, 1, 1)}, {})


@pytest.mark.parametrize(
    "typed",
    ["0.2:0.8", " 0,2 : 0,8\n", "0.2, 0.8", "(.2 .8)", "20 %\t80 %", "1/5; 4 / 5", "0.2\r\n0.8"],
)
def test_likelihoods_as_people_type_them(student, typed):
    apply(student, op("likelihoods", node="SAT", typed=typed))
    assert student.scene.evidence == {"SAT": (0.2, 0.8)}


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1:2:3", "has 2 states"),
        ("0,8", "has 2 states"),
        ("1,000 : 1", "could mean"),
        ("-1 : 2", "not negative"),
        ("a : b", "not a number"),
        ("0 : 0", "impossible"),
    ],
)
def test_bad_likelihoods_are_named_and_change_nothing(student, typed, cause):
    apply(student, op("observe", node="SAT", state="s1"))
    apply(student, op("likelihoods", node="SAT", typed=typed))
    assert cause in student.notice.text
    assert student.scene.evidence == {"SAT": "s1"}


def test_a_slider_moves_one_likelihood_and_keeps_the_ratios_of_the_others(student):
    do(student, "likelihoods", node="Grade", typed="4 : 1 : 3")
    do(student, "weigh", node="Grade")
    assert [field["value"] for field in panel(student).fields.values()] == ["1.0", "0.25", "0.75"]
    enter(student, "likelihood/Grade/0", 0.5)
    assert student.scene.evidence == {"Grade": (0.5, 0.25, 0.75)}
    # .362 × .5 / (.362 × .5 + .2884 × .25 + .3496 × .75)
    assert "g1 36.2% 0.5 35.1%" in said(student)
    press(student, "Done")
    assert "Added last" in said(student)
