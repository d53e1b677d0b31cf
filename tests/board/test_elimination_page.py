"""Every tool of the Elimination page answers, whatever its stored settings say."""

import numpy as np
import pytest

from board.pages.elimination import question
from board.pages.elimination.question import EliminationQuery
from board.pages.elimination.settings import EliminationSettings
from board.screen import screen
from board.view import Diagram, numerals
from board.workspace import jobs
from engine import Graph, Network, Scene, posteriors
from engine.inference.elimination import HEURISTICS
from engine.work import Progress
from tests.support import random_graph, random_network

from .support import do, finished, opened, panel, press, said


def at(tool, scene, **settings):
    return opened(scene.with_settings(EliminationSettings(tool=tool, **settings)), "elimination")


def diagram(workspace):
    return next(block for block in finished(workspace).panel if isinstance(block, Diagram))


@pytest.mark.parametrize("seed", range(25))
def test_any_settings_lead_to_the_posterior(seed):
    rng = np.random.default_rng(seed)
    net = random_network(rng, random_graph(rng, 6), max_states=8 if seed % 5 == 0 else 3)
    evidence = {"V1": "0", "V2": tuple(rng.random(len(net["V2"].states)).tolist())}
    target, forced = f"V{seed % 6}", {"V3": "1"}
    scene = Scene(net, evidence=evidence, interventions=forced, target=target)
    stored = {
        "order": tuple(rng.choice([*net, "gone"], 3).tolist()),
        "rival": tuple(rng.choice([*net, "gone"], 3).tolist()),
        "heuristic": HEURISTICS[seed % len(HEURISTICS)],
        "prune": bool(seed % 2),
    }
    for tool, words in ("order", "width"), ("compare", "largest factor"), ("cliques", "width"):
        shown = said(at(tool, scene, also=("V4", "gone"), **stored))
        assert words in shown or "No variable is left" in shown
    for step in range(-1, 6):
        shown = "".join(finished(at("steps", scene, step=step, also=("V4",), **stored)).panel)
        assert 'role="status"' in shown and 'role="alert"' not in shown
    answer = numerals.probability(posteriors(net, evidence, forced)[target]["1"])
    assert f"has probability {answer}." in said(at("steps", scene, step=10**9, **stored))


@pytest.mark.parametrize(
    ("spokes", "words"), [(30, "2,147,483,648"), (120, "too large even to count")]
)
def test_a_terrible_order_is_shown_without_being_run(spokes, words):
    graph = Graph.parse("; ".join(f"Z -> X{i} -> Y{i}" for i in range(spokes)))
    evidence = {f"Y{i}": "1" for i in range(spokes)}
    scene = Scene(Network.uniform(graph), evidence=evidence, target="X0")
    assert words in said(at("compare", scene))
    for tool in "steps", "order", "cliques":
        assert "table" not in panel(at(tool, scene, order=("Z",), step=2)).tags


def test_an_order_keeps_what_it_names_until_pruning_is_switched_on_again():
    workspace = opened("extended-student", "elimination")

    def pruned():
        return EliminationQuery.of(workspace).problem.pruned

    assert pruned() == {"H": "barren"}
    for name in "HC":
        do(workspace, "eliminate_next", node=name)
    assert pruned() == {}
    press(workspace, "Prune")
    press(workspace, "Prune")
    assert (pruned(), EliminationSettings.of(workspace.scene).order) == ({"H": "barren"}, ("C",))


def test_the_induced_graph_has_the_textbook_fill_edge_and_takes_clicks():
    workspace = opened("extended-student", "elimination", "order")
    for name in "CDIHGSL":  # Koller and Friedman, figure 9.11.
        do(workspace, diagram(workspace).click["op"], node=name)
    links = diagram(workspace).links
    edges = {
        dashed: {"".join(sorted(k.ends)) for k in links if k.dashed == dashed} for dashed in (0, 1)
    }
    assert edges[True] == {"GS"}
    assert " ".join(sorted(edges[False])) == "CD DG DI GH GI GJ GL HJ IS JL JS LS"
    assert "is in the query" in do(workspace, "eliminate_next", node="J")


@pytest.mark.parametrize("tool", ["order", "cliques"])
def test_right_to_left_names_keep_their_places_in_a_diagram(tool):
    scene = Scene(Network.uniform(Graph.parse("גשם -> רטוב")), target="רטוב")
    labels = " ".join(vertex.label for vertex in diagram(at(tool, scene)).vertices.values())
    assert "\u2067גשם\u2069" in labels and "\u2067רטוב\u2069" in labels


def test_an_empty_network_offers_to_draw_one():
    assert said(at("compare", Scene(Network([])))) == "The network is empty. Draw it"


@pytest.mark.parametrize("slow", ["make_plan_work", "carry_out_work"])
def test_long_work_leaves_the_cards_and_the_stepper_and_can_be_stopped(monkeypatch, slow):
    quick = getattr(question, slow)

    def paused(*arguments):
        yield from [Progress(0)] * 5
        return (yield from quick(*arguments))

    monkeypatch.setattr(question, slow, paused)
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 0)
    workspace = opened("burglary", "elimination")
    do(workspace, "observe", node="JohnCalls", state="true")
    do(workspace, "elimination_step", by=99)
    assert screen(workspace).view.drawings[0].bars
    do(workspace, "stop", stopped=True)
    assert "Back" in said(workspace) and "stopped" in said(workspace)
    press(workspace, "Continue")
    assert "Burglary = true has probability 1.6%" in said(workspace)


def test_a_factor_names_the_variable_that_runs_across():
    workspace = opened("chain", "elimination")
    do(workspace, "elimination_step", by=2)
    assert "P(B | A) B \\ A 0 1" in said(workspace)
