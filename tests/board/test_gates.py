import itertools
import math
import random

import numpy as np
import pytest

from board.pages.build.settings import BuildSettings
from board.view import op
from board.workspace import Workspace, apply
from engine import Graph, Network, Scene
from engine.formats import native
from engine.model import recipes
from engine.model.nodes import Recipe
from tests.board.support import do, enter, opened, panel, press
from tests.support import example_scene

STRENGTHS = {"Burglary": 0.9, "Earthquake": 0.3}
AGAIN = op("fill", node="Alarm", recipe={"gate": "noisy-or", "noise": 0.1})


def burglary():
    workspace = Workspace(example_scene("burglary"))
    apply(workspace, AGAIN | {"recipe": AGAIN["recipe"] | {"strengths": [0.9, 0.3]}})
    return workspace


def check(net, off):
    """Alarm is off only if the leak and every cause that is on fail."""
    alarm = net["Alarm"]
    for states in itertools.product(*(net[parent].states for parent in alarm.parents)):
        given = dict(zip(alarm.parents, states, strict=True))
        fails = math.prod(1 - STRENGTHS[p] for p in given if given[p] != off[p])
        row = alarm.table[tuple(net[p].index(state) for p, state in given.items())]
        assert row[alarm.index(off["Alarm"])] == pytest.approx(0.9 * fails)


def test_a_new_state_is_not_taken_for_the_off_state():
    workspace = Workspace(example_scene("burglary"))
    apply(workspace, op("add_state", node="Burglary"))
    apply(workspace, op("fill", node="Alarm", recipe={"gate": "noisy-or"}))
    net = workspace.scene.network
    assert net["Alarm"].table[1, 1].tolist() == [0, 1]
    workspace.go("build")
    do(workspace, "select", nodes=["Alarm"])
    pressed = [b["label"] for b in panel(workspace).buttons if b.get("aria-pressed") == "true"]
    assert pressed == ["Table", "Noisy-OR", "false", "false", "false"]


@pytest.mark.parametrize("seed", range(8))
def test_strengths_and_off_states_follow_every_reordering(seed):
    rng, workspace = random.Random(seed), burglary()
    off = dict.fromkeys(["Burglary", "Earthquake", "Alarm"], "false")
    for step in range(12):
        net, name = workspace.scene.network, rng.choice(list(off))
        edit = rng.choice(["move_state", "move_parent", "choose_off", "rename_state"])
        if edit == "choose_off":
            off[name] = rng.choice(net[name].states)
            apply(workspace, op(edit, node="Alarm", member=name, state=off[name]))
        elif edit == "rename_state":
            index, off[name] = net[name].index(off[name]), f"s{step}"
            apply(workspace, op(edit, node=name, index=index, name=off[name]))
        else:
            apply(
                workspace, op(edit, node=name if edit == "move_state" else "Alarm", index=1, to=0)
            )
        check(workspace.scene.network, off)
        workspace = Workspace(native.loads(native.dumps(workspace.scene)))
        apply(workspace, AGAIN)
        check(workspace.scene.network, off)


def test_a_new_parent_has_no_strength_and_the_others_keep_theirs():
    workspace = burglary()
    apply(workspace, op("add_node", at=[0, 0]))
    apply(
        workspace,
        op("add_edge", parent=BuildSettings.of(workspace.scene).selected[0], child="Alarm"),
    )
    assert workspace.scene.network["Alarm"].recipe.strengths == (0.9, 0.3, 0)


def test_noisy_max_keeps_its_ranks_when_states_move():
    grades = ["none", "mild", "severe"]
    workspace = Workspace(Scene(Network.uniform(Graph.parse("A -> B"), {"A": grades, "B": grades})))
    fill = op("fill", node="B", recipe={"gate": "noisy-max"})
    for each in (fill, op("move_state", node="A", index=2, to=0), fill):
        apply(workspace, each)
    expected = [[0.2, 0, 0.8], [1, 0, 0], [0.2, 0.8, 0]]
    assert np.allclose(workspace.scene.network["B"].table, expected)


def test_a_stored_gate_without_levels_refills_to_its_own_numbers():
    net = Network.uniform(Graph.parse("A -> B"), {"A": ["true", "false", "new"]})
    table = [[0.2, 0.8], [0.2, 0.8], [1, 0]]
    net = net.replace(net["B"].replace(table=table, recipe=Recipe("noisy-or", 0, (0.8,))))
    refilled = recipes.filled(net, "B", net["B"].recipe)
    assert np.allclose(refilled.table, table)
    assert refilled.recipe == net["B"].recipe


def test_each_slider_changes_its_own_number():
    workspace = opened("burglary", "build")
    do(workspace, "select", nodes=["Alarm"])
    press(workspace, "Noisy-OR")
    for key, value in {"strength0": 0.9, "noise": 0.1, "strength1": 0.3}.items():
        enter(workspace, key, value)
    check(workspace.scene.network, dict.fromkeys(workspace.scene.network, "false"))


@pytest.mark.parametrize("count", [7, 101])
def test_an_off_state_is_chosen_among_many(count):
    net = Network.uniform(Graph.parse("A -> B"), {"A": [f"s{i}" for i in range(count)]})
    workspace = opened(Scene(net), "build")
    do(workspace, "select", nodes=["B"])
    press(workspace, "OR")
    enter(workspace, next(k for k in panel(workspace).fields if "choose_off" in k), "s5")
    assert workspace.scene.network["B"].table[:, 1].tolist() == [i != 5 for i in range(count)]
