"""Identify: proposed adjustment sets, and several causes."""

import numpy as np
import pytest

from board.pages.hidden_causes.settings import HiddenCausesSettings
from engine import Graph, Scene
from engine.formats import native
from tests.support import enumerate_posterior, random_network

from .support import do, finished, opened, panel, press, said

GRAPH = Graph.parse("A -> X; A -> B -> Y; X -> M -> Y; X -> D; X -> C <- Y; U -> Y; X -> K <- B")
NET = random_network(np.random.default_rng(1), Graph(GRAPH.nodes, GRAPH.edges, ["U"]), 2)


def asking(*proposal, net=NET):
    workspace = opened(Scene(net), "hidden_causes", "identify")
    do(workspace, "cast", node="X")
    do(workspace, "cast", node="Y")
    for node in proposal:
        do(workspace, "propose", node=node)
    return workspace


def lit(workspace, tone="active"):
    edges = finished(workspace).view.drawings[0].edges
    return {parent + child for (parent, child), mark in edges.items() if mark.tone == tone}


def test_a_minimal_set_shows_where_it_blocks_and_without_it_the_trail_is_lit():
    workspace = asking()
    press(workspace, "{B}")
    assert "Adjusting for B works: it blocks every back-door trail from X to Y" in said(workspace)
    assert "2 minimal back-door sets" in said(workspace)
    assert "B is in a chain and is adjusted for: blocks" in said(workspace)
    assert not lit(workspace)
    do(workspace, "propose", node="B")
    assert "leaves the back-door trail X ← A → B → Y open" in said(workspace)
    assert lit(workspace) == {"AX", "AB", "BY"}
    press(workspace, "Back to the formula")
    assert "closes every back door" in said(workspace)


@pytest.mark.parametrize(
    ("proposal", "words", "wrong"),
    [
        ("AM", "fails: M is a descendant of X, at or below a node on a directed path", {"XM"}),
        ("AC", "fails: C is a descendant of X", {"XC"}),
        ("AK", "does not allow, and the trail X → K ← B → Y is open", set()),
        ("AD", "works. D is a descendant of X, which the back-door criterion does not", set()),
        ("AU", "is not possible: U is hidden", set()),
    ],
)
def test_descendants_and_hidden_nodes_have_their_own_reasons(proposal, words, wrong):
    workspace = asking(*proposal)
    assert words in said(workspace)
    assert lit(workspace, "error") == wrong
    if "U" not in proposal:
        adjusted, doing = said(workspace).split("X = 0 ")[1].split()[:2]
        assert (adjusted == doing) == ("works" in words)


def test_a_node_that_is_set_leaves_no_trail_open():
    workspace = asking("B", "B")
    do(workspace, "intervene", node="A", state="1")
    assert "Adjusting for nothing works" in said(workspace)


def test_several_causes_are_set_together_and_follow_edits():
    workspace = asking()
    press(workspace, "+")
    do(workspace, "cast", node="B")
    do(workspace, "intervene", node="B", state="0")
    assert "is the outcome" in do(workspace, "cast", node="Y")
    assert "is a cause" in do(workspace, "propose", node="B")
    for x, b in "00", "01", "10", "11":
        truth = enumerate_posterior(NET, ["Y"], do={"X": x, "B": b})[1]
        assert f"X = {x}, B = {b} {truth:.4f} {truth:.4f}" in said(workspace)
    do(workspace, "rename", node="B", name="Bee")
    scene = native.loads(native.dumps(workspace.scene))
    assert HiddenCausesSettings.of(scene).other_causes == ("Bee",)
    do(workspace, "remove", nodes=["X"], edges=[])
    assert "Cause: Bee" in said(workspace)


def test_all_minimal_sets_are_offered():
    graph = Graph.parse("; ".join(f"X <- A{i} -> B{i} -> Y" for i in range(4)) + "; X -> Y")
    workspace = asking(net=random_network(np.random.default_rng(0), graph, 2))
    press(workspace, "All sets, or your own")
    assert len({b["label"] for b in panel(workspace).buttons if b["label"][0] == "{"}) == 2**4


def test_no_formula_is_spoken_of_where_there_is_none():
    graph = Graph(["U", "X", "Y"], [("U", "X"), ("U", "Y"), ("X", "Y")], ["U"])
    words = said(asking(net=random_network(np.random.default_rng(0), graph, 2)))
    assert "Not identifiable" in words
    assert "The formula uses" not in words
