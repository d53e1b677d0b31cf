import re

import pytest

from board.pages.lessons.captions import caption, worded
from board.pages.lessons.shelf import catalogue
from board.shared.quantities import computed
from board.view import op
from board.workspace import Workspace, apply, jobs
from engine import Network
from tests.board.support import do, opened
from tests.support import example_scene


@pytest.mark.parametrize(
    ("name", "form", "value"),
    [
        ("burglary", "{P(Burglary=true | JohnCalls=true, MaryCalls=true)}", "28.4%"),
        ("sprinkler", "{P(WetGrass=true | do(Sprinkler=true))}", "94.5%"),
        ("portfolio", "{P(A=1, B=1 | C=1)} {noise(C)}", "75.0% 0.1"),
        ("student", "{parameters} of {joint parameters}", "15 of 47"),
        ("student", "{edges(Letter, SAT, Grade, Intelligence, Difficulty)}", "7"),
        ("chain", "{equivalent graphs}", "3"),
        ("hub", "{largest factor(Z)}", "64"),
        ("wildcatter", "{EU}", "22.5"),
        ("chain", "the set {A, B} and {C}", "the set {A, B} and {C}"),
        ("chain", "{P(Q=1)}", "[There is no variable Q.]"),
    ],
)
def test_numbers_are_computed(name, form, value):
    assert computed(form, example_scene(name)) == value


def test_stars_in_names_are_not_bold():
    words = worded("a*b_c and a*b_c are *bold*", example_scene("chain"))
    assert words == [("a*b_c and a*b_c are ", False), ("bold", True)]


def test_the_shipped_lessons_compute_every_number():
    assert len(catalogue()) == 9
    for lesson in catalogue().values():
        assert 5 <= len(lesson.steps) <= 10
        for step in lesson.steps:
            for words in (step.caption, step.answer):
                assert not re.search(r"\d\.\d|%", words)
                assert not re.search(r"[{\[]", computed(words, step.scene))


def test_what_the_class_changes_stays_in_an_autosave_of_its_own():
    workspace = Workspace(example_scene("chain"))
    apply(workspace, op("lesson", name="explaining-away"))
    played = workspace.history.now.document
    apply(workspace, op("step", to=2))
    assert workspace.history.now.document == played
    apply(workspace, op("add_node", at=[0, 0]))
    apply(workspace, op("step", to=3))
    assert workspace.history.now.document != played


def test_a_caption_shows_its_words_while_its_numbers_are_worked_out(monkeypatch):
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 0)
    scene = example_scene("student")
    workspace = opened(scene.replace(network=Network(scene.network.values())))
    words = "{A} is *{edges(Letter, SAT, Grade, Intelligence, Difficulty)}*"
    do(workspace, "add_step", caption=words, answer="")
    shown = []
    while not shown or workspace.jobs.running:
        with workspace.jobs.slice():
            shown.append(caption(workspace.scene, workspace.jobs)["lesson"]["words"])
    assert shown[0] == [("{A} is ", False), ("…", True)]
    assert shown[-1] == [("{A} is ", False), ("7", True)]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("P(גשם | *ענן*)", "P(\u2067גשם\u2069 | \u2067ענן\u2069)"),
        ("*גשם* יורד היום.", "\u2067גשם יורד היום.\u2069"),
    ],
)
def test_right_to_left_names_keep_their_places(written, shown):
    workspace = opened("chain")
    do(workspace, "add_step", caption=written, answer="")
    assert "".join(run for run, _ in caption(workspace.scene)["lesson"]["words"]) == shown
