"""The long work of the Evidence page shows progress, stops, and ends with the same words."""

import numpy as np
import pytest

from benchmarks.networks import grid
from board.pages.evidence.settings import EvidenceSettings
from board.screen import screen
from board.view import Unfinished
from board.workspace import Workspace, jobs
from engine import Decision, Network, Scene, Utility
from tests.board.support import Html, do, finished, said
from tests.support import binary, example_scene

SIDE = 12
LAST = f"V{SIDE**2 - 1}"


@pytest.fixture
def one_step_a_screen(monkeypatch):
    return lambda: monkeypatch.setattr(jobs, "SLICE_SECONDS", 0)


def on_a_grid(tool, deciding):
    """A new network each time, so that nothing is remembered."""
    net = grid(SIDE**2)
    if deciding:
        worth = np.random.default_rng(0).normal(size=(2, len(net[LAST].states)))
        net = Network([*net.values(), Decision("D", ["a", "b"]), Utility("U", ["D", LAST], worth)])
    evidence = {f"V{SIDE**2 - 2}": "s1", "V70": "s0", f"V{SIDE**2 - 3}": "s1"}
    positions = {name: (300 * i, 0) for i, name in enumerate(net)}
    scene = Scene(net, evidence=evidence, positions=positions, target=LAST)
    return Workspace(scene.with_settings(EvidenceSettings(tool=tool)))


def job_called(workspace, label):
    while True:
        screen(workspace)
        assert workspace.jobs.running, f"{label} never paused."
        if found := [job for job in workspace.jobs.running if job.label == label]:
            return found[0]


@pytest.mark.parametrize(
    ("tool", "deciding", "label"),
    [
        ("follow", False, "Following the findings"),
        ("findings", False, "Weighing the findings"),
        ("joint", False, "Working out the joint"),
        ("best", False, "Finding the best explanation"),
        ("ask", False, "Ranking what to observe"),
        ("ask", True, "Ranking what to observe"),
        ("sensitivity", False, "Ranking the entries"),
        ("sensitivity", True, "Tracing the curve"),
        ("decide", True, "Finding the best policy"),
        ("decide", True, "Writing out the sums"),
    ],
)
def test_it_stops_stays_stopped_and_goes_on(one_step_a_screen, tool, deciding, label):
    at_once = said(on_a_grid(tool, deciding))
    one_step_a_screen()
    workspace = on_a_grid(tool, deciding)
    job = job_called(workspace, label)
    do(workspace, "stop")
    paused = job.progress
    for _ in range(3):
        shown = screen(workspace)
        assert job.progress == paused and not workspace.jobs.running
    assert ": stopped" in Html(shown.panel).text
    assert shown.tool.id == tool and shown.view.drawings[0].bars
    do(workspace, "stop", stopped=False)
    seen = [paused]
    while screen(workspace) and job in workspace.jobs.running:
        seen.append(job.progress)
    shares = [progress.done for progress in seen]
    assert shares == sorted(shares) and shares[0] < shares[-1] <= 1
    assert max(progress.memory for progress in seen) > 8 * 2**SIDE
    assert said(workspace) == at_once


def test_no_network_stands_in_while_the_policy_is_being_found(one_step_a_screen):
    workspace = on_a_grid("follow", deciding=True)
    one_step_a_screen()
    with workspace.jobs.slice():
        situation = workspace.situation
        assert situation.working
        assert (situation.policy, situation.flaw, situation.problem) == (None, None, None)
        with pytest.raises(Unfinished):
            _ = situation.network


def test_more_conflicts_than_are_remembered_still_come_to_an_end(one_step_a_screen):
    net = Network([binary(f"X{i}", [0.0]) for i in range(40)])
    workspace = Workspace(Scene(net, evidence=dict.fromkeys(net, "1")))
    one_step_a_screen()
    finished(workspace)
    assert workspace.situation.set_aside == list(net)


def test_a_second_intervention_is_compared_with_the_first(one_step_a_screen):
    one_step_a_screen()
    workspace = on_a_grid("follow", deciding=False)
    do(workspace, "intervene", node="V130", state="s0")
    earlier = workspace.situation.posteriors.vector(LAST).tolist()
    do(workspace, "intervene", node="V131", state="s1")
    assert finished(workspace).view.drawings[0].bars[LAST].before == earlier


def test_the_latest_of_a_conflict_is_set_aside_in_either_order():
    scene, findings = example_scene("asia"), [("tub", "yes"), ("either", "no")]
    for order in findings, findings[::-1]:
        workspace = Workspace(scene.replace(evidence=dict(order)))
        assert workspace.situation.set_aside == [order[-1][0]]
