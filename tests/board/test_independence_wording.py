"""What the Independence and Structure pages say and keep, as their questions change."""

import numpy as np
import pytest
from tests.ui.test_independence_tools import scene_of, words

from board.pages.independence import algebra, find, noise, numbers, search, trails
from board.pages.structure import tools
from board.pages.structure.settings import StructureSettings
from board.pages.structure.subject import Subject
from board.shared.separation.question import SeparationQuery
from board.shared.separation.settings import IndependenceSettings
from board.view import op
from board.workspace import Workspace, apply, set_op
from engine import Scene
from engine.formats import native
from engine.model import recipes
from engine.model.nodes import Recipe
from tests.engine.independence.test_precision import chain, typed
from tests.support import example_scene, random_graph, random_network


def asking(scene, **settings):
    return SeparationQuery.of(
        scene.with_settings(IndependenceSettings.of(scene).replace(**settings))
    )


def after(workspace, *operations):
    for operation in operations:
        apply(workspace, operation)
    return workspace.scene


def noises(scene):
    return {name: scene.network[name].table.flat[1] for name in "CD"}


def test_noise_varies_one_gate_when_they_differ():
    scene = example_scene("portfolio")
    network = scene.network.replace(recipes.filled(scene.network, "D", Recipe("and", 0.3)))
    workspace = Workspace(scene.replace(network=network))
    panel = words(noise.view(SeparationQuery.of(workspace.scene)))
    assert "C: ε = 0.1" in panel and "D: ε = 0.3" in panel
    assert noise.slider_label(workspace.scene) == "ε, the chance that C errs"
    passing = after(workspace, op("noise", epsilon=0.3), op("noise", epsilon=0.4))
    assert noises(passing) == {"C": 0.4, "D": 0.3}
    chosen = after(workspace, set_op(IndependenceSettings.of(scene), gate="D"))
    assert noise.epsilon_of(chosen) == 0.3
    assert noises(after(workspace, op("noise", epsilon=0.05))) == {"C": 0.4, "D": 0.05}


def test_noise_varies_gates_together_while_they_agree_and_says_which():
    workspace = Workspace(example_scene("portfolio"))
    assert noises(after(workspace, op("noise", epsilon=0.2))) == {"C": 0.2, "D": 0.2}
    assert "ε is now 0.2 in the tables of C and D." in workspace.notice.text


@pytest.mark.parametrize(
    ("tool", "settings"),
    [
        (trails, {}),
        (numbers, {}),
        (algebra, {"x": ("Grade",)}),
        (search, {"step": 99}),
        (search, {"search": "moral"}),
        *(
            (find, {"find": kind})
            for kind in ["separators", "separated", "blanket", "local", "all"]
        ),
    ],
)
def test_every_tool_names_an_intervention_and_none_calls_it_given(tool, settings):
    scene = example_scene("student").replace(interventions={"Grade": "g3"})
    if tool is algebra:
        scene = scene.replace(interventions={"Letter": "l0"})
    said = words(tool.view(asking(scene, **{"x": ("Difficulty",), "y": ("SAT",)} | settings)))
    [(name, state)] = scene.interventions.items()
    assert f"after do({name} = {state})" in said
    assert f"given {name}" not in said


def test_a_node_that_is_set_is_not_shown_as_observed():
    scene = scene_of("A <- M -> B", x=("A",), y=("B",)).replace(interventions={"M": "1"})
    view = trails.view(SeparationQuery.of(scene))
    assert "M is a fork and is set by do()" in words(view)
    assert "observed" not in words(view)
    assert (view.drawing.nodes["M"].tone, view.drawing.nodes["M"].badge) == ("intervened", "do")
    assert "do(M) ×" in view.controls
    assert "set by do() but left out of Z" in words(trails.view(asking(scene, z=())))


def test_separators_name_the_soft_finding_that_opens_the_collider():
    scene = example_scene("portfolio").replace(evidence={"D": (0.2, 0.9)})
    said = words(find.view(SeparationQuery.of(scene)))
    assert "Nothing separates A and B given the soft finding on D" in said


def test_a_long_chain_is_too_weak_to_tell():
    said = words(numbers.view(asking(Scene(chain(13)), x=("V0",), y=("V12",))))
    assert "too weak to tell" in said
    assert "independent" not in said and "0 bits" not in said


def test_no_node_on_a_lit_trail_is_grey():
    rng, both = np.random.default_rng(0), 0
    for _ in range(60):
        scene = Scene(random_network(rng, random_graph(rng, 6, 0.5), 2))
        drawing = trails.view(asking(scene, x=("V0",), y=("V1",), z=("V2",))).drawing
        lit = {n for edge, mark in drawing.edges.items() if mark.tone == "active" for n in edge}
        marks = [drawing.nodes[name] for name in lit if name in drawing.nodes]
        assert all(mark.tone != "blocked" for mark in marks)
        both += any("blocks another trail" in mark.note for mark in marks)
    assert both > 5


def test_the_shortest_trail_is_given_its_own_reason():
    middles = ", ".join(f"M{i}" for i in range(9))
    scene = scene_of(f"Z -> X; Z -> Y; {middles} -> X; {middles} -> K -> Z")
    said = words(trails.view(asking(scene, x=("X",), y=("Y",), z=("Z",))))
    assert "the shortest, because Z is a fork and is observed" in said


def rolled():
    scene = asking(example_scene("student"), x=("Difficulty",), y=("SAT",), z=None).scene
    workspace = Workspace(scene)
    apply(workspace, op("roll", by=2))
    return workspace


def place(scene):
    return search.view(SeparationQuery.of(scene)).controls.split("Step ")[1].split(" ")[0]


@pytest.mark.parametrize(
    "change",
    [
        lambda s: s.replace(evidence={"Letter": "l0"}),
        lambda s: s.replace(evidence={"Letter": (0.2, 0.7)}),
        lambda s: s.replace(interventions={"Letter": "l0"}),
        lambda s: asking(s, y=("Letter",)).scene,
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
    assert not Subject.of(workspace.scene).candidate.edges
    scene = after(workspace, op("candidate_add", parent="Y", child="X"), op("reorder", node="X"))
    renamed = scene.with_network(scene_of("Q -> B; C").network, {"A": "Q"})
    workspace = Workspace(native.loads(native.dumps(renamed)))
    network = Subject.of(after(workspace, op("use_network")))
    assert (set(network.candidate.edges), network.order[-1]) == ({("Q", "B"), ("C", "Q")}, "Q")
    table = Subject.of(after(workspace, op("use_table")))
    assert (table.candidate.edges, table.order) == ((("Y", "X"),), ("Y", "X"))
    adopted = Subject.of(after(workspace, op("adopt", graph="order")))
    assert not adopted.typed
    assert (adopted.candidate.edges, adopted.order) == ((("Y", "X"),), ("Y", "X"))


@pytest.mark.parametrize("tool", ["I-map", "Order", "Perfect map", "Equivalence"])
def test_structure_says_when_it_is_about_a_typed_table(tool):
    scene = example_scene("burglary")

    def shown(**settings):
        return tools.view(
            scene.with_settings(StructureSettings.of(scene).replace(tool=tool, **settings))
        )

    book = shown(source="table", table=typed([".111", ".222", ".222", ".444"]))
    assert "typed table" in book.controls and "use_network" in book.controls
    assert (
        "sum to 0.999, and are scaled to 1. Independence is judged to the digits" in book.controls
    )
    assert "typed table" in shown(source="table", table="unreadable").controls
    network = shown(table=typed([".4", ".3", ".2", ".1"]))
    assert network.controls == ""
