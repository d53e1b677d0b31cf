"""Worked solutions say what the panels say, whole, and compile."""

import re

import numpy as np
import pytest

from board.pages.elimination.settings import EliminationSettings
from board.pages.hidden_causes.settings import HiddenCausesSettings
from board.pages.sampling.settings import SamplingSettings
from board.shared.separation.settings import IndependenceSettings
from board.shared.solutions import mathematics
from board.view import numerals, text
from engine import Graph, Network, Scene, Variable
from tests.support import (
    AWKWARD_NAMES,
    compiles,
    enumerate_joint,
    example_scene,
    random_network,
)

from .support import Html, do, finished, opened, panel, press

TOOLS = {"elimination": "steps", "independence": "search", "sampling": "watch"}
TOOLS |= {"hidden_causes": "identify"}
NAMES = [*AWKWARD_NAMES[:4], r"[\input{x}] ^~#--é" + "VeryLongName" * 6]


def scene_of(names, states=("yes", "no")):
    a, b, x, y, e = names
    graph = Graph(names, [(a, b), (a, x), (b, y), (x, y), (y, e)])
    rng, size = np.random.default_rng(0), len(states)
    net = Network(
        Variable(n, states, ps, rng.dirichlet(np.ones(size), [size] * len(ps)))
        for n, ps in graph.parents_of.items()
    )
    return Scene(net, evidence={e: states[0]}, target=a, title=e).with_settings(
        IndependenceSettings(x=(x,), y=(b,)),
        HiddenCausesSettings(cause=x, outcome=y),
        SamplingSettings(method="likelihood"),
    )


def exported(scene, page, label):
    workspace = opened(scene, page, TOOLS[page])
    assert press(workspace, label) == ""
    return workspace.download[2]


@pytest.mark.parametrize("page", TOOLS)
def test_awkward_names_compile_stay_on_the_paper_and_stay_text(page, tmp_path):
    scene = scene_of(NAMES, ["[a] 100%", "*" + "long state " * 5, "}{"])
    assert compiles(exported(scene, page, "LaTeX"), tmp_path)
    log = (tmp_path / "figure.log").read_text("latin-1")
    assert not re.findall(r"Overfull \\hbox \(\d\d+", log)
    html = exported(scene, page, "Page")
    read = Html([html])
    assert "svg" in read.tags
    assert not read.tags & {"script", "link", "img", "button", "iframe"}
    assert not re.search(r"url\(|@import|src=|href=|<b>x</b>|\\text", html)
    assert all(name in read.text for name in NAMES)


@pytest.mark.parametrize("page", TOOLS)
def test_every_sentence_of_every_step_is_on_the_page(page):
    scene = scene_of(list("ABXYE"))
    printed, workspace = (
        Html([exported(scene, page, "Page")]).text,
        opened(scene, page, TOOLS[page]),
    )
    while True:
        shown = "".join(block for block in finished(workspace).panel if isinstance(block, str))
        callouts = re.findall('<div class="bb-callout".*?</div>', shown)
        assert callouts
        assert all(Html([callout]).text in printed for callout in callouts)
        more = any(b["label"] == "Next" and "data-op" in b for b in panel(workspace).buttons)
        if not more or "The sample is complete" in shown:
            break
        press(workspace, "Next")


def test_a_factor_too_large_for_the_panel_is_printed_whole(tmp_path):
    net = random_network(np.random.default_rng(2), Graph.parse("A, B, C, D, E -> F"), 2)
    table = np.random.default_rng(3).dirichlet(np.ones(9), [2] * 5)
    net = net.replace(Variable("F", list("abcdefghi"), net["F"].parents, table))
    scene = Scene(net, target="A").with_settings(EliminationSettings(order=("F",)))
    printed = Html([exported(scene, "elimination", "Page")]).text
    figures = np.array(re.findall(r" (0\.\d+)(?= )", printed), float)
    assert all(np.isclose(figures, p, rtol=5e-3, atol=0).any() for p in table.flat)
    assert numerals.from_log(np.log(enumerate_joint(net)[0].sum())) in printed
    assert compiles(exported(scene, "elimination", "LaTeX"), tmp_path)


@pytest.mark.parametrize(
    ("name", "step"), [("napkin", "Sum out W, on which"), ("front-door", "Multiply the two")]
)
def test_a_formula_without_a_back_door_is_derived_in_both_forms(name, step, tmp_path):
    page = exported(example_scene(name), "hidden_causes", "Page")
    assert "\\" not in page
    assert step in Html([page]).text
    assert compiles(exported(example_scene(name), "hidden_causes", "LaTeX"), tmp_path)


@pytest.mark.parametrize("name", [*NAMES, 'a "b" {c} | \\ d', "}{", "\\text{ x}"])
def test_a_name_in_a_formula_comes_back_as_it_was(name):
    assert Html([mathematics.as_html(text.math_name(name) + "7")]).text == name + "7"


@pytest.mark.parametrize("kind", ["elimination_solution", "ball_solution", "sample_solution"])
def test_a_long_solution_is_refused_by_name(kind):
    graph = Graph.parse(" -> ".join(f"V{i}" for i in range(220)))
    scene = Scene(random_network(np.random.default_rng(0), graph, 2), target="V219")
    workspace = opened(scene.with_settings(IndependenceSettings(x=("V0",))), "sampling", "watch")
    finished(workspace)
    assert re.search(r"have 2\d\d steps; the limit is 200", do(workspace, kind, form="page"))
    assert workspace.download is None
