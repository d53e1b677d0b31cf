"""The Tables and EM tools, and the lesson that runs on them."""

import itertools
import re

import numpy as np
import pytest

from board.pages.lessons.shelf import catalogue
from board.view.plots import LinePlot
from board.workspace import Workspace
from engine import Decision, Network, Scene, Utility, Variable
from engine.learning import fit
from tests.board.captions import read
from tests.board.support import do, enter, finished, opened, press, said
from tests.engine.learning.test_em import BAGS, SWEETS
from tests.support import binary

STEPS = catalogue()["learning-tables"].steps


def at(number):
    return Workspace(STEPS[number - 1].scene)


def with_file(net, text, tool):
    workspace = opened(Scene(net), "learn")
    do(workspace, "open_data", name="a.csv", content=text.encode())
    finished(workspace)
    press(workspace, tool=tool)
    return workspace


def lines(workspace):
    (plot,) = (block for block in finished(workspace).view.blocks if isinstance(block, LinePlot))
    return {series.name: series for series in plot.series}


@pytest.mark.parametrize(
    ("number", "claims"),
    [
        (1, ["100.0%"]),
        (2, ["70.0%"]),
        (3, ["66.7%", "Beta(8, 4)", "39.0% to 89.1%"]),
        (4, ["25 of 70", "35.7%"]),
        (5, ["47.5%"]),
        (6, ["83.5%", "273"]),
        (7, ["1,000", "612.43"]),
        (8, ["66.8%", "−2,044.26 to −2,021.03"]),
        (9, ["−1,982.02", "80.6%", "24.7%"]),
        (10, ["56.0%"]),
    ],
)
def test_the_lessons_numbers_are_on_screen(number, claims):
    step = STEPS[number - 1]
    caption, shown = read(f"{step.caption} {step.answer}", step.scene), said(at(number))
    assert [claim for claim in claims if claim not in caption or claim not in shown] == []


def test_the_posterior_follows_the_cases_and_the_prior():
    workspace = at(3)
    curve, shaded = (lines(workspace)[name] for name in ("Posterior", "Interval"))
    assert curve.x[np.argmax(curve.y)] == pytest.approx(0.7, abs=0.01)
    assert np.trapezoid(shaded.y, shaded.x) == pytest.approx(0.95, abs=1e-3)
    press(workspace, "None")
    assert "Beta(1, 1): mean 50.0%, and 95% between 2.5% and 97.5%" in said(workspace)
    press(workspace, "+1")
    press(workspace, "+1")
    assert "2 of 2 cases" in said(workspace)
    enter(workspace, "strength", 0.5)
    assert "Beta(2.5, 0.5)" in said(workspace)
    press(workspace, "BDeu")
    press(workspace, "All")
    enter(workspace, "state", "tails")
    assert "Beta(3.25, 7.25)" in said(workspace)


@pytest.mark.parametrize("number", [3, 5, 9])
def test_fitted_tables_go_in_as_one_step(number):
    workspace = at(number)
    press(workspace, tool="tables")
    before = workspace.scene.network
    press(workspace, "Use these tables")
    after = workspace.scene.network
    assert after != before
    assert "These tables are in use" in said(workspace)
    do(workspace, "use_fitted_tables")  # A double click.
    assert workspace.scene.network == after
    do(workspace, "undo")
    assert workspace.scene.network == before


def test_a_row_is_shown_against_the_truth_through_a_rename():
    workspace = opened("sprinkler", "learn")
    truth = workspace.scene.network["WetGrass"].table.reshape(4, 2)
    do(workspace, "draw_cases", count=300, seed=0, missing=0, hide=False)
    press(workspace, tool="tables")
    do(workspace, "show_table", node="WetGrass")
    do(workspace, "show_row", row=1)
    do(workspace, "rename", node="WetGrass", name="Lawn")
    assert "P(Lawn = " in said(workspace)
    assert lines(workspace)["Truth"].x[0] == truth[1, 0]


def test_what_the_cases_leave_open_is_said():
    net = Network([binary("A", 0.2), binary("B", [0.3, 0.9], "A"), binary("C", [0.1, 0.6], "B")])
    workspace = with_file(net, "A,B\n0,0\n0,1\n", "tables")
    press(workspace, "No prior")
    do(workspace, "show_row", row=1)
    assert "no case falls in this row, so it stays" in said(workspace)
    press(workspace, "Laplace")
    press(workspace, "Use these tables")
    press(workspace, "No prior")
    do(workspace, "use_fitted_tables")
    assert workspace.scene.network["B"].table[1].tolist() == [0.5, 0.5]
    do(workspace, "show_table", node="C")
    assert "say nothing about the table of C" in said(workspace)
    press(workspace, tool="em")
    assert "nothing to fill in" in said(workspace)


def test_stepping_runs_to_the_end_and_back():
    workspace = at(6)
    for _ in range(5):
        press(workspace, "Next")
    expected = fit(BAGS, SWEETS, "none", iterations=2).log_likelihoods
    assert lines(workspace)["Log-likelihood"].y == pytest.approx(expected)
    press(workspace, "End")
    last = re.search(r"Iteration \d+", said(workspace))[0]
    assert "EM has settled" in said(workspace)
    press(workspace, "Back")
    assert f"{last}, E-step" in said(workspace)
    press(workspace, "Start")
    press(workspace, "Previous case")
    assert "Case 8, which counts 167 times" in said(workspace)


def test_a_random_start_beats_a_symmetric_one_and_can_be_used():
    workspace = at(10)
    press(workspace, "Random start")
    press(workspace, "End")
    curves = lines(workspace)
    assert curves["Log-likelihood"].y[-1] > curves["Earlier starts"].y[-1] + 50
    press(workspace, "Use these tables")
    assert lines(workspace)["Log-likelihood"].y == curves["Log-likelihood"].y[-1:]


def test_a_start_that_rules_a_case_out_leaves_a_way_on():
    net = Network([Decision("D", ["0", "1"]), binary("A", 0.5), Utility("U", ["D"], [0, 1])])
    net = net.replace(binary("B", [0, 0, 0, 0], "AD"))
    workspace = with_file(net, "D,A,B\n0,,1\n1,0,0\n,1,1\n", "em")
    assert "probability 0 to the case" in said(workspace)
    press(workspace, "Random start")
    assert "lacks A" in said(workspace)
    press(workspace, "Use these tables")
    assert workspace.scene.network["D"] == net["D"]
    assert "Iteration 1" in said(workspace)


@pytest.mark.parametrize("strength", [0, 1e-300, 1e-6, 1e9])
def test_extreme_priors_weights_and_names_still_draw(strength):
    odd = "<b>x</b>"
    net = Network([Variable("One", ["only"], [], [1]), Variable("X", [odd, "y"], [], [0.5, 0.5])])
    net = net.replace(binary("<i>", [0.2, 0.6], ["X"]))
    rows = f"One,X,<i>,NumCases\nonly,{odd},0,1e15\nonly,y,1,0.001\nonly,,0,1\n"
    workspace = with_file(net, rows, "tables")
    enter(workspace, "strength", strength)
    for tool, name in itertools.product(("tables", "em"), net):
        press(workspace, tool=tool)
        do(workspace, "show_table", node=name)
        blocks = finished(workspace).panel
        assert not re.search(r'role="alert"|<i>|<b>x|\bnan\b|\binf\b', repr(blocks))
