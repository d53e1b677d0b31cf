import re

import pytest

from board.pages.lessons.captions import caption
from board.pages.lessons.shelf import catalogue
from board.view import op
from board.workspace import Workspace, apply, jobs
from engine import Network
from tests.board.captions import read, written
from tests.board.support import do, opened, said
from tests.support import ROOT, example_scene


@pytest.mark.parametrize(
    ("name", "form", "value"),
    [
        ("burglary", "{P(Burglary=true | JohnCalls=true, MaryCalls=true)}", "28.4%"),
        ("sprinkler", "{P(WetGrass=true | do(Sprinkler=true))}", "94.5%"),
        ("portfolio", "{P(A=1, B=1 | C=1)} {noise(C)}", "75.0% 0.1"),
        ("student", "{parameters} of {joint parameters}", "15 of 47"),
        ("student", "{edges(Letter, SAT, Grade, Intelligence, Difficulty)}", "7"),
        ("chain", "{equivalent graphs}", "3"),
        ("linear-sum", "{belief(X | Z=28)} {correlation(X, Y | Z=28)}", "12.67 ± 1.49 −0.8"),
        ("fever", "{P(Flu=yes | Temperature=38)}", "94.1%"),
        ("fever", "{belief(Flu)}", "[Name 1 continuous variable before the bar.]"),
        ("hub", "{largest factor(Z)}", "64"),
        ("wildcatter", "{EU}", "22.5"),
        ("chain", "the set {A, B} and {C}", "the set {A, B} and {C}"),
        ("chain", "{P(Q=1)}", "[There is no variable Q.]"),
    ],
)
def test_numbers_are_read(name, form, value):
    assert read(form, example_scene(name)) == value


def test_stars_in_names_are_not_bold():
    words = written("a*b_c and a*b_c are *bold*", example_scene("chain"))
    assert words == "a*b_c and a*b_c are <b>bold</b>"


@pytest.mark.parametrize(
    "words",
    [
        "$5 and $10",
        "from $5-$10",
        "5$/10$",
        "$10, or 5$",
        "$2.50 each (in US$)",
        "$10 o 5$",
        "US$5 or CA$ 6",
        "a lone $ sign, and $x",
        "$ x $",
        "rated $$ or $$$",
        "$x\ny$",
    ],
)
def test_prices_and_lone_dollar_signs_stay_text(words):
    assert written(words, example_scene("chain")) == words


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("$2xy$ or $1, 2, 3$ or $2 - p$ of them", "⟦2xy⟧ or ⟦1, 2, 3⟧ or ⟦2 - p⟧ of them"),
        ("$5 buys $x^2$.", "$5 buys ⟦x^2⟧."),
        ("$$a$$ and $b$", "⟦a⟧ and ⟦b⟧"),
        (r"\$x\$ but $\$5$", r"$x$ but ⟦\$5⟧"),
        ("*so $a * b$*, $c *d* e$", "<b>so ⟦a * b⟧</b>, ⟦c *d* e⟧"),
        ("${parameters}/${edges}", "$10/$4"),
        ("$p = {P(Burglary=true)}$", r"⟦p = \text{0.1\%}⟧"),
        (r"$\frac{P(A=1, B=1)}{P(B=1)}$", r"⟦\frac{P(A=1, B=1)}{P(B=1)}⟧"),
        (r"$\frac{{edges}}{ {parameters} }$", r"⟦\frac{4}{ \text{10} }⟧"),
        (r"$\mathbb{P} n_{edges} \{P(A)\} \le {edges}$", r"⟦\mathbb{P} n_{edges} \{P(A)\} \le 4⟧"),
        (r"${P(A) \over P(B)}$", r"⟦{P(A) \over P(B)}⟧"),
        ("{f(x) + 1} is {P(Burglary=true)}", "{f(x) + 1} is 0.1%"),
        ('$a"><b>$ <b>', "⟦a&quot;&gt;&lt;b&gt;⟧ &lt;b&gt;"),
    ],
)
def test_mathematics_lives_with_bold_and_computed_numbers(words, shown):
    html = written(words, example_scene("burglary"))
    assert re.sub('<span data-latex="(.*?)"></span>', r"⟦\1⟧", html) == shown


def test_the_shipped_lessons_compute_every_number():
    assert len(catalogue()) == len([*(ROOT / "examples/lessons").glob("*.json")]) > 10
    for lesson in catalogue().values():
        assert 5 <= len(lesson.steps) <= 10
        for step in lesson.steps:
            for words in (step.caption, step.answer):
                assert not re.search(r"\d\.\d|%", words)
                assert not re.search(r"[{\[]", read(words, step.scene))


def test_a_column_of_a_factor_is_written_one_way():
    words = said(Workspace(catalogue()["elimination"].steps[2].scene))
    # 0.002 × 0.05 and 0.998 × 0.06, from the book's tables.
    assert "true false 0.0001 0.05988 0.05998" in words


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
    assert shown[0] == "{A} is <b>…</b>"
    assert shown[-1] == "{A} is <b>7</b>"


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
    assert re.sub("</?b>", "", caption(workspace.scene)["lesson"]["words"]) == shown
