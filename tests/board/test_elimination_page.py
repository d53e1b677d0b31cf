"""Every tool of the Elimination page answers, whatever its stored settings say."""

import numpy as np
import pytest
import streamlit as st

from board.pages.elimination import cliques, compare, order, steps
from board.pages.elimination.controls import query_row
from board.pages.elimination.question import EliminationQuery
from board.pages.elimination.settings import EliminationSettings
from board.view import numerals, op
from board.workspace import Situation, Workspace, apply
from engine import Graph, Network, Scene, posteriors
from engine.inference.elimination import HEURISTICS
from tests.support import example_scene, random_graph, random_network


@pytest.fixture
def shown(monkeypatch):
    """Gives what a tool writes for a scene, with some settings changed."""
    written = []
    for element in "html", "markdown":
        monkeypatch.setattr(st, element, written.append)
    for module in order, cliques:
        monkeypatch.setattr(module, "diagram", lambda *arguments, **options: None)

    def show(tool, scene, **settings):
        workspace = Workspace(
            scene.with_settings(EliminationSettings.of(scene).replace(**settings))
        )
        situation = Situation(workspace.scene)
        question = EliminationQuery.of(workspace, situation)
        written.clear()
        tool.drawing(situation, question)
        tool.panel(workspace, situation, question, query_row(situation, question))
        return "".join(written)

    return show


@pytest.mark.parametrize("seed", range(25))
def test_any_settings_lead_to_the_posterior(shown, seed):
    rng = np.random.default_rng(seed)
    net = random_network(rng, random_graph(rng, 6), max_states=8 if seed % 5 == 0 else 3)
    evidence = {"V1": "0", "V2": tuple(rng.random(len(net["V2"].states)).tolist())}
    target, do = f"V{seed % 6}", {"V3": "1"}
    scene = Scene(net, evidence=evidence, interventions=do, target=target)
    stored = {
        "order": tuple(rng.choice([*net, "gone"], 3).tolist()),
        "rival": tuple(rng.choice([*net, "gone"], 3).tolist()),
        "heuristic": HEURISTICS[seed % len(HEURISTICS)],
        "prune": bool(seed % 2),
    }
    for tool in order, compare, cliques:
        assert "bb-callout" in shown(tool, scene, also=("V4", "gone"), **stored)
    for step in range(-1, 6):
        assert "bb-callout" in shown(steps, scene, step=step, also=("V4",), **stored)
    answer = numerals.percent(posteriors(net, evidence, do)[target]["1"])
    assert f">{answer}</b>." in shown(steps, scene, step=10**9, **stored)


@pytest.mark.parametrize(
    ("spokes", "words"), [(30, "2,147,483,648"), (120, "too large even to count")]
)
def test_a_terrible_order_is_shown_without_being_run(shown, spokes, words):
    graph = Graph.parse("; ".join(f"Z -> X{i} -> Y{i}" for i in range(spokes)))
    evidence = {f"Y{i}": "1" for i in range(spokes)}
    scene = Scene(Network.uniform(graph), evidence=evidence, target="X0")
    assert words in shown(compare, scene)
    for tool in steps, order, cliques:
        assert "<table" not in shown(tool, scene, order=("Z",), step=2)


def test_an_order_keeps_what_it_names_until_pruning_is_switched_on_again():
    workspace = Workspace(example_scene("extended-student"))

    def pruned():
        return EliminationQuery.of(workspace, Situation(workspace.scene)).problem.pruned

    assert pruned() == {"H": "barren"}
    for name in "HC":
        apply(workspace, op("eliminate_next", node=name))
    assert pruned() == {}
    apply(workspace, op("prune"))
    apply(workspace, op("prune"))
    assert (pruned(), EliminationSettings.of(workspace.scene).order) == ({"H": "barren"}, ("C",))
