"""What the Independence and Structure pages say and keep, as their questions change."""

import numpy as np
import pytest

from board.pages.structure.settings import StructureSettings
from board.shared.separation.settings import IndependenceSettings
from board.view import op
from board.workspace import Workspace, apply
from engine import Scene
from engine.formats import native
from engine.model import recipes
from engine.model.nodes import Recipe
from tests.board.support import enter, opened, panel, press, said
from tests.board.test_independence_tools import drawn, scene_of, subject_of, words
from tests.engine.independence.test_precision import chain, typed
from tests.support import example_scene, random_graph, random_network


def asking(scene, **settings):
    return scene.with_settings(IndependenceSettings.of(scene).replace(**settings))


def after(workspace, *operations):
    for operation in operations:
        apply(workspace, operation)
    return workspace.scene


def noises(scene):
    return {name: scene.network[name].table.flat[1] for name in "CD"}


def test_noise_varies_one_gate_when_they_differ():
    scene = example_scene("portfolio")
    network = scene.network.replace(recipes.filled(scene.network, "D", Recipe("and", 0.3)))
    workspace = opened(scene.replace(network=network), "independence", "noise")
    assert "C: ε = 0.1" in said(workspace) and "D: ε = 0.3" in said(workspace)
    assert "ε, the chance that C errs" in said(workspace)
    enter(workspace, "noise", 0.3)
    enter(workspace, "noise", 0.4)
    assert noises(workspace.scene) == {"C": 0.4, "D": 0.3}
    press(workspace, "D: ε = 0.3")
    assert panel(workspace).fields["noise"]["value"] == "0.3"
    enter(workspace, "noise", 0.05)
    assert noises(workspace.scene) == {"C": 0.4, "D": 0.05}


def test_noise_varies_gates_together_while_they_agree_and_says_which():
    workspace = Workspace(example_scene("portfolio"))
    assert noises(after(workspace, op("noise", epsilon=0.2))) == {"C": 0.2, "D": 0.2}
    assert "ε is now 0.2 in the tables of C and D." in workspace.notice.text


@pytest.mark.parametrize(
    ("tool", "settings"),
    [
        ("trails", {}),
        ("numbers", {}),
        ("algebra", {"x": ("Grade",)}),
        ("search", {"step": 99}),
        ("search", {"search": "moral"}),
        *(
            ("find", {"find": kind})
            for kind in ["separators", "separated", "blanket", "local", "all"]
        ),
    ],
)
def test_every_tool_names_an_intervention_and_none_calls_it_given(tool, settings):
    scene = example_scene("student").replace(interventions={"Grade": "g3"})
    if tool == "algebra":
        scene = scene.replace(interventions={"Letter": "l0"})
    text = words(asking(scene, **{"x": ("Difficulty",), "y": ("SAT",)} | settings), tool)
    [(name, state)] = scene.interventions.items()
    assert f"after do({name} = {state})" in text
    assert f"given {name}" not in text


def test_a_node_that_is_set_is_not_shown_as_observed():
    scene = scene_of("A <- M -> B", x=("A",), y=("B",)).replace(interventions={"M": "1"})
    mark, text = drawn(scene, "trails").nodes["M"], words(scene, "trails")
    assert "M is a fork and is set by do()" in text
    assert "observed" not in text
    assert (mark.tone, mark.badge) == ("intervened", "do")
    assert "do(M) ×" in text
    assert "set by do() but left out of Z" in words(asking(scene, z=()), "trails")


def test_separators_name_the_soft_finding_that_opens_the_collider():
    scene = example_scene("portfolio").replace(evidence={"D": (0.2, 0.9)})
    text = words(scene, "find")
    assert "Nothing separates A and B given the soft finding on D" in text


def test_a_long_chain_is_too_weak_to_tell():
    text = words(asking(Scene(chain(13)), x=("V0",), y=("V12",)), "numbers")
    assert "too weak to tell" in text
    assert "independent" not in text and "0 bits" not in text


def test_no_node_on_a_lit_trail_is_grey():
    rng, both = np.random.default_rng(0), 0
    for _ in range(60):
        scene = Scene(random_network(rng, random_graph(rng, 6, 0.5), 2))
        drawing = drawn(asking(scene, x=("V0",), y=("V1",), z=("V2",)), "trails")
        lit = {n for edge, mark in drawing.edges.items() if mark.tone == "active" for n in edge}
        marks = [drawing.nodes[name] for name in lit if name in drawing.nodes]
        assert all(mark.tone != "blocked" for mark in marks)
        both += any("blocks another trail" in mark.note for mark in marks)
    assert both > 5


def test_the_shortest_trail_is_given_its_own_reason():
    middles = ", ".join(f"M{i}" for i in range(9))
    scene = scene_of(f"Z -> X; Z -> Y; {middles} -> X; {middles} -> K -> Z")
    text = words(asking(scene, x=("X",), y=("Y",), z=("Z",)), "trails")
    assert "the shortest, because Z is a fork and is observed" in text


def rolled():
    scene = asking(example_scene("student"), x=("Difficulty",), y=("SAT",), z=None)
    workspace = Workspace(scene)
    apply(workspace, op("roll", by=2))
    return workspace


def place(scene):
    return words(scene, "search").split("Step ")[1].split(" ")[0]


@pytest.mark.parametrize(
    "change",
    [
        lambda s: s.replace(evidence={"Letter": "l0"}),
        lambda s: s.replace(evidence={"Letter": (0.2, 0.7)}),
        lambda s: s.replace(interventions={"Letter": "l0"}),
        lambda s: asking(s, y=("Letter",)),
        lambda s: s.with_network(
            s.network.replace(s.network["SAT"].replace(parents=(), table=[1, 0]))
        ),
        lambda s: after(Workspace(s), op("pick", node="Grade")),
    ],
)
def test_the_ball_starts_again_for_a_new_question(change):
    scene = native.loads(native.dumps(rolled().scene))
    assert place(scene) == "2"
    assert place(change(scene)) == "0"
    assert place(after(Workspace(change(scene)), op("roll", by=1))) == "1"


def test_the_ball_goes_on_after_a_change_of_numbers():
    scene = rolled().scene
    network = scene.network.replace(scene.network["Difficulty"].replace(table=[0.1, 0.9]))
    assert place(scene.with_network(network)) == "2"


def test_each_source_keeps_its_graph_and_order():
    workspace = Workspace(scene_of("A -> B; C"))
    apply(workspace, op("candidate_add", parent="C", child="A"))
    after(workspace, op("reorder", node="A"), op("use_table"))
    assert not subject_of(workspace.scene).candidate.edges
    scene = after(workspace, op("candidate_add", parent="Y", child="X"), op("reorder", node="X"))
    renamed = scene.with_network(scene_of("Q -> B; C").network, {"A": "Q"})
    workspace = Workspace(native.loads(native.dumps(renamed)))
    network = subject_of(after(workspace, op("use_network")))
    assert (set(network.candidate.edges), network.order[-1]) == ({("Q", "B"), ("C", "Q")}, "Q")
    table = subject_of(after(workspace, op("use_table")))
    assert (table.candidate.edges, table.order) == ((("Y", "X"),), ("Y", "X"))
    adopted = subject_of(after(workspace, op("adopt", graph="order")))
    assert not adopted.typed
    assert (adopted.candidate.edges, adopted.order) == ((("Y", "X"),), ("Y", "X"))


@pytest.mark.parametrize("tool", ["i-map", "order", "perfect-map", "equivalence"])
def test_structure_says_when_it_is_about_a_typed_table(tool):
    def shown(**settings):
        scene = example_scene("burglary").with_settings(StructureSettings(**settings))
        return words(scene, tool, "structure")

    book = shown(source="table", table=typed([".111", ".222", ".222", ".444"]))
    assert "typed table" in book and "Use the network" in book
    assert "sum to 0.999, and are scaled to 1. Independence is judged to the digits" in book
    assert "typed table" in shown(source="table", table="unreadable")
    assert shown(table=typed([".4", ".3", ".2", ".1"])) == shown()
    assert "typed table" not in shown() and "is judged" not in shown()


@pytest.mark.parametrize(
    ("name", "constant"),
    [("collider", True), ("fork", True), ("collider", False)],
)
def test_what_is_set_is_a_constant_and_no_coincidence(name, constant):
    scene = example_scene(name)
    graph = scene.network.graph
    (middle,) = (n for n in graph if len(graph.parents_of[n]) + len(graph.children_of[n]) > 1)
    x, y = graph.parents_of[middle] or graph.children_of[middle]
    forced = constant and (x if name == "collider" else middle)
    scene = scene.replace(
        evidence={}, interventions={forced: scene.network[forced].states[1]} if forced else {}
    )
    scene = asking(scene, x=(x,), y=(y,), z=(middle,) * (name == "collider"))
    for tool in "trails", "numbers":
        shown = said(opened(scene, "independence", tool))
        assert ("do() makes a constant" in shown) == constant
        assert not constant or ("coincidence" not in shown and "may be dependent" not in shown)
