"""The Sampling page's tools: on scenes that leave them little to show, and during a long run."""

import pytest

from board.pages.sampling import PAGE
from board.pages.sampling.settings import SamplingSettings
from board.screen import screen
from board.view import Chart
from board.view.plots import BarPlot, LinePlot
from board.workspace import Situation, jobs
from engine import Network, Scene
from engine.inference.sampling import METHODS
from tests.support import binary, example, example_scene

from .samplers import shown_runs
from .support import Html, do, finished, opened, press, said

RARE = Network([binary("A", 0.5), binary("B", [1e-9, 2e-9], "A")])
TOOLS = [tool.id for tool in PAGE.tools]


def sampling(net, evidence, **settings):
    scene = Scene(net, evidence=evidence).with_settings(SamplingSettings(**settings))
    return opened(scene, "sampling")


def drawn(workspace):
    """The samples of each run, after one more view."""
    screen(workspace)
    return [run.drawn for run in shown_runs(workspace)]


@pytest.fixture
def step_by_step(monkeypatch):
    """Each view takes one step of its work, however quick the machine."""
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 0)


@pytest.mark.parametrize("tool", [tool for tool in TOOLS if tool != "watch"])
@pytest.mark.parametrize(
    ("evidence", "settings"),
    [
        ({}, {"methods": ()}),
        ({"B": "1"}, {"methods": ("prior",), "samples": 100}),
        ({"A": "1", "B": "0"}, {"methods": METHODS, "samples": 1, "state": "gone"}),
    ],
)
def test_every_tool_ends_with_its_caption(tool, evidence, settings):
    *_, chart, caption = finished(sampling(RARE, evidence, tool=tool, **settings)).view.blocks
    assert isinstance(chart, Chart | LinePlot)
    assert "bb-text" in caption


@pytest.mark.parametrize("tool", TOOLS)
def test_an_empty_network_is_said_to_be_empty(tool):
    assert said(sampling(Network(), {}, tool=tool)).startswith("The network is empty.")


@pytest.mark.parametrize("method", METHODS)
def test_stepping_forward_and_back_shows_the_same_events(method):
    evidence = {"dysp": "yes", "smoke": (0.2, 0.9)}
    workspace = sampling(example("asia"), evidence, tool="watch", method=method)

    def step(label):
        press(workspace, label)
        return said(workspace), finished(workspace).view.drawings[0].nodes

    forward = [step("Next") for _ in range(25)]
    assert SamplingSettings.of(workspace.scene).sample > 0
    assert [step("Back") for _ in range(24)] == forward[-2::-1]


@pytest.mark.parametrize("tool", ["compare", "chains", "watch"])
def test_work_in_slices_ends_as_work_in_one_go_does(tool, request):
    def ending():
        settings = {"tool": tool, "samples": 100, "method": "metropolis", "sample": 1, "step": 2}
        workspace = sampling(example("sprinkler"), {"WetGrass": "true"}, **settings)
        return finished(workspace).panel

    whole = ending()
    request.getfixturevalue("step_by_step")
    assert ending() == whole


@pytest.mark.usefixtures("step_by_step")
def test_charts_fill_in_and_keep_their_places_while_it_runs():
    workspace = sampling(example("sprinkler"), {}, samples=100, methods=("prior", "likelihood"))
    shapes, points = set(), set()
    while shown := screen(workspace):
        shapes.add(tuple(getattr(block, "height", None) for block in shown.view.blocks))
        points.add(len(shown.view.blocks[-2].series[0].x))
        if not workspace.jobs.running:
            break
        assert " of 200 samples Sampling… Stop" in Html(shown.panel).text
    assert len(shapes) == 1
    assert points == set(range(7))


def test_a_stopped_run_stays_stopped_in_every_tool_until_it_is_continued(monkeypatch):
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 0)
    workspace = sampling(example("sprinkler"), {}, samples=10**6, methods=("likelihood",))
    before = drawn(workspace)
    do(workspace, "stop")
    for tool in "converge", "weights", "watch", "cost":
        press(workspace, tool=tool)
        assert drawn(workspace) == before
    press(workspace, tool="chains")
    assert drawn(workspace) == [0]
    press(workspace, tool="compare")
    press(workspace, "Continue")
    assert any(drawn(workspace) > before for _ in range(9))
    do(workspace, "stop")
    press(workspace, "1k")
    assert "Whiskers" in said(workspace)


@pytest.mark.usefixtures("step_by_step")
def test_an_exact_answer_that_is_unfinished_is_not_called_too_costly():
    chain = [binary(f"V{i}", [0.2, 0.7], [f"V{i - 1}"]) for i in range(1, 600)]
    workspace = sampling(Network([binary("V0", 0.3), *chain]), {}, methods=(), state="1")
    assert "has not yet been worked out exactly" in Html(screen(workspace).panel).text
    assert "P(V0 = 1) = 30.0%" in said(workspace)


@pytest.mark.parametrize("name", ["sprinkler", "burglary", "student", "asia"])
def test_the_default_samplers_are_near_the_truth_or_said_to_be_stuck(name):
    workspace = opened(example_scene(name).replace(settings={}), "sampling")
    words, exact = said(workspace), Situation(workspace.scene).posteriors
    assert ("Gibbs chains are stuck. Try Blocked Gibbs" in words) == (name == "asia")
    for run in shown_runs(workspace):
        for variable in run.answer:
            low, high = run.answer.bounds(variable)
            assert (abs(run.answer.vector(variable) - exact.vector(variable)) <= high - low).all()


def test_a_stuck_chain_does_not_flatten_the_other_bars():
    workspace = opened(example_scene("asia").replace(settings={}), "sampling")
    bars = next(b for b in finished(workspace).view.blocks if isinstance(b, BarPlot))
    assert 0.0104 < bars.x.axis.high < 0.02  # P(tub = yes) is 0.0104.
