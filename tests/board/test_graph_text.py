import random

import numpy as np
import pytest

from board.pages.build.graph import shown_text
from board.view import op
from board.workspace import Workspace, apply
from engine import Graph, Network, Scene
from engine.editing import find_renaming
from engine.formats import native
from engine.model.graph_text import format_graph
from tests.board.support import do, enter, opened, said
from tests.support import example_scene, random_graph, random_network


def retyped(workspace, names, more=""):
    text = shown_text(workspace.scene)
    for old, new in names.items():
        text = text.replace(old, new)
    apply(workspace, op("redraw", text=text + more))
    return workspace.scene.network


@pytest.mark.parametrize(
    ("names", "more"),
    [
        ({"Burglary": "Theft", "Earthquake": "Quake"}, ""),
        ({"JohnCalls": "Y", "MaryCalls": "X"}, ""),
        ({"Alarm": "Bell", "MaryCalls": "Phone"}, ""),
        ({"Alarm": "Bell"}, "; Burglary -> JohnCalls"),
        ({"Burglary": "X", "Earthquake": "Y"}, "; X -> JohnCalls"),
        ({"JohnCalls": "X", "MaryCalls": "Y"}, "; Earthquake -> Radio"),
        (
            {
                "Burglary": "盗窃",
                "Earthquake": "地震",
                "Alarm": "警报",
                "JohnCalls": "甲",
                "MaryCalls": "乙",
            },
            "",
        ),
    ],
)
def test_renamed_nodes_keep_their_states_tables_and_findings(names, more):
    scene = example_scene("burglary").replace(evidence={"MaryCalls": "true"})
    workspace = Workspace(scene)
    new = retyped(workspace, names, more)
    for name, old in scene.network.items():
        node = new[names.get(name, name)]
        assert node.states == old.states
        scope = [names.get(member, member) for member in old.family]
        added = {parent: 1 for parent in node.parents if parent not in scope}
        assert np.array_equal(new.factor(node.name).restrict(added).aligned(scope), old.table)
    assert workspace.scene.evidence == {names.get("MaryCalls", "MaryCalls"): "true"}
    assert all(f"{old} to {name}" in workspace.notice.text for old, name in names.items())
    assert "\n" not in workspace.notice.text


@pytest.mark.parametrize("seed", range(40))
def test_any_names_replaced_in_the_text_are_renamings(seed):
    rng = np.random.default_rng(seed)
    graph = random_graph(rng, 7, 0.35)
    names = {name: f"new {i}" for i, name in enumerate(random.Random(seed).sample(graph.nodes, 4))}
    net = random_network(rng, graph)
    edges = [(names.get(a, a), names.get(b, b)) for a, b in net.graph.edges]
    workspace = Workspace(Scene(net))
    apply(workspace, op("redraw", text=format_graph([names.get(n, n) for n in net], edges)))
    for name, node in net.items():
        assert np.array_equal(workspace.scene.network[names.get(name, name)].table, node.table)


def test_the_order_of_the_text_as_it_was_typed_settles_a_tie():
    workspace = Workspace(example_scene("burglary"))
    apply(workspace, op("redraw", text="Earthquake, Burglary -> Alarm -> JohnCalls, MaryCalls"))
    assert retyped(workspace, {"Earthquake": "X", "Burglary": "Y"})["X"].table[0] == 0.002


def test_a_renamed_node_whose_table_changes_has_both_told():
    workspace = Workspace(example_scene("burglary"))
    text = "Burglary, Earthquake -> Alarm -> JohnCalls, MaryCalls"
    apply(workspace, op("redraw", text=text.replace("Burglary, Earthquake", "X -> Earthquake; X")))
    assert (
        workspace.notice.text
        == "Renamed Burglary to X.\nAlarm lost a parent, so its table changed."
    )
    apply(
        workspace, op("redraw", text="X -> Earthquake, Bell; Bell -> JohnCalls; MaryCalls -> Bell")
    )
    assert "Renamed Alarm to Bell.\nThe table of Bell changed." in workspace.notice.text


def test_a_name_that_could_be_either_of_two_is_not_guessed():
    workspace = Workspace(example_scene("burglary"))
    apply(workspace, op("redraw", text="Burglary, Earthquake -> Alarm -> Phone"))
    assert workspace.scene.network["Phone"].states == ("0", "1")
    assert "whether Phone took the place of any of JohnCalls and MaryCalls" in workspace.notice.text
    assert workspace.notice.text.endswith("JohnCalls and MaryCalls were removed.")


@pytest.mark.parametrize(
    ("old", "new", "names"),
    [
        (
            "Rain -> Wet <- Hose",
            "Hosepipe -> Wet <- Rainfall",
            {"Rain": "Rainfall", "Hose": "Hosepipe"},
        ),
        ("A -> B -> C", "Z <- Y <- X", {"A": "X", "B": "Y", "C": "Z"}),
        ("A; B", "X -> B", {"A": "X"}),
        ("A -> B -> C", "B -> C -> D", {}),
        ("A -> B -> C", "X -> Y <- Z", {}),
        ("X <- Z -> Y", "X <-> Y", {}),
        ("X <-> Y", "W <-> Y", {"X": "W", "U_X_Y": "U_W_Y"}),
    ],
)
def test_what_counts_as_a_renaming(old, new, names):
    assert find_renaming(Graph.parse(old), Graph.parse(new)).names == names


def test_every_node_of_a_large_graph_can_be_renamed():
    old, new = (Graph.parse(" -> ".join(f"{c}{i}" for i in range(500))) for c in "xy")
    assert find_renaming(old, new).names == dict(zip(old, new, strict=True))


def test_refused_text_stays_in_the_box():
    workspace = Workspace(Scene(Network.uniform(Graph.parse("A -> B"))))
    apply(workspace, op("redraw", text="A -> B ->"))
    assert (shown_text(workspace.scene), workspace.notice.tone) == ("A -> B ->", "error")
    apply(workspace, op("rename", node="A", name="C"))
    assert shown_text(workspace.scene) == "C -> B"


def reloaded(workspace):
    return Workspace(native.loads(native.dumps(workspace.scene)))


def test_the_text_survives_a_reload_as_it_was_typed():
    own = "Earthquake, Burglary -> Alarm -> JohnCalls, MaryCalls"
    workspace = opened("burglary", "build", "graph")
    enter(workspace, "graph", own)
    workspace = reloaded(workspace)
    assert shown_text(workspace.scene) == own
    enter(workspace, "graph", own + " -> Alarm")
    workspace = reloaded(workspace)
    assert f"{own} -> Alarm This text has not been taken" in said(workspace)
    enter(workspace, "graph", own.replace("Earthquake", "X").replace("Burglary", "Y"))
    assert workspace.scene.network["X"].table[0] == 0.002
    assert "not been taken" not in said(workspace)
    workspace.undo()
    assert shown_text(workspace.scene) == own


def test_the_text_outlasts_edits_of_tables_but_not_of_the_graph():
    workspace = opened("collider", "build", "graph")
    enter(workspace, "graph", "B,A->C")
    do(workspace, "add_state", node="A")
    do(workspace, "move_parent", node="C", index=1, to=0)
    assert shown_text(workspace.scene) == "B,A->C"
    do(workspace, "remove", nodes=["A"], edges=[])
    assert shown_text(workspace.scene) == "B -> C"
    assert "B,A" not in native.dumps(workspace.scene)
