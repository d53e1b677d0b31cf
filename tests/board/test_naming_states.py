"""Naming states in one go, the states of new nodes, and gates that cannot follow an edit."""

import random

import numpy as np
import pytest

from board.pages.build.sheet import Sheet
from engine import InvalidNetwork, TooLarge, posteriors
from engine.editing.state_lists import format_states, parse_states, successors
from engine.formats import native
from tests.board.support import do, enter, opened, press
from tests.support import example_scene


def selected(scene, *nodes):
    workspace = opened(scene, "build")
    do(workspace, "select", nodes=nodes)
    return workspace


@pytest.mark.parametrize(
    ("text", "states"),
    [
        (" low,mid , very high, ", ("low", "mid", "very high")),
        ("低，中、高", ("低", "中", "高")),
        ("[0, 5), [5, 10]; (x", ("[0, 5)", "[5, 10]", "(x")),
        ('"a, b", 5" nail', ("a, b", '5" nail')),
    ],
)
def test_a_list_of_states(text, states):
    assert parse_states(text) == states


def test_bad_lists_are_refused():
    for text, why in ("low mid", "commas"), ("", "two"), ("a, b, a", "a appears twice"):
        with pytest.raises(InvalidNetwork, match=why):
            parse_states(text)
    with pytest.raises(TooLarge):
        parse_states(",".join(map(str, range(1001))))


def test_any_states_are_read_as_they_are_shown():
    rng = random.Random(0)
    for _ in range(500):
        names = {"".join(rng.choices('a ,;"([)]，', k=rng.randint(1, 4))) for _ in range(4)}
        states = ("x", "y", *sorted(filter(str.strip, names)))
        assert parse_states(format_states(states)) == states


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        ("low high", "Low mid high", "Low high"),
        ("false true", "yes no", "no yes"),
        ("0 1", "true false", "false true"),
        ("true false", "absent present", "present absent"),
        ("yes no", "rain dry", "rain dry"),
        ("a b c", "c x a", "a x c"),
        ("0 1", "low mid high", "low mid"),
    ],
)
def test_states_are_matched_by_spelling_then_truth_then_order(old, new, kept):
    assert list(successors(old.split(), new.split()).values()) == kept.split()


def test_numbers_findings_and_half_typed_rows_follow_and_one_undo_returns():
    scene = example_scene("burglary").replace(evidence={"JohnCalls": "true", "MaryCalls": "true"})
    workspace = selected(Sheet(scene, "JohnCalls").typed(0, 0, [["7"]]), "Alarm", "JohnCalls")
    before = workspace.scene
    assert enter(workspace, "name_states", "no, yes") == (
        "Alarm and JohnCalls: Renamed true to yes and false to no."
    )
    after = workspace.scene
    assert after.evidence["JohnCalls"] == "yes"
    burglary = posteriors(after.network, after.evidence)["Burglary"]["true"]
    assert burglary == pytest.approx(0.284, abs=5e-4)  # Russell and Norvig.
    assert Sheet(after, "JohnCalls").texts(1)[1] == "7"
    do(workspace, "undo")
    assert workspace.scene == before


def test_what_comes_and_goes_is_told():
    workspace = selected(example_scene("student").replace(evidence={"Grade": "g2"}), "Grade")
    assert enter(workspace, "name_states", "g3, g1") == (
        "Grade: Removed g2; the others keep their proportions. "
        "In Letter, the rows for g2 went too.\nGrade = g2 no longer holds."
    )
    old, new = example_scene("student").network["Grade"].table, workspace.scene.network["Grade"]
    assert np.allclose(new.table[..., 1], old[..., 0] / (1 - old[..., 1]))
    assert press(workspace, "low, mid, high") == (
        "Grade: Renamed g3 to low and g1 to mid. Added high, with probability 0. "
        "In Letter, the new rows copy those for mid."
    )
    assert workspace.scene.network["Letter"].table[:, 0].tolist() == [0.99, 0.1, 0.1]


def test_a_new_node_stays_uniform():
    workspace = selected("chain")
    do(workspace, "add_node", at=[0, 0])
    press(workspace, "low, mid, high")
    assert workspace.scene.network["D"].table.tolist() == [1 / 3] * 3


def test_new_nodes_get_the_default_however_they_are_made():
    workspace = selected("chain")
    enter(workspace, "default_states", "a, b, c")
    do(workspace, "new")
    workspace = opened(native.loads(native.dumps(workspace.scene)), "build")
    do(workspace, "add_node", at=[0, 0])
    do(workspace, "redraw", text="A -> B")
    net = workspace.scene.network
    assert net["A"].states == net["B"].states == ("a", "b", "c")
    assert net["B"].table.tolist() == [[1 / 3] * 3] * 3


@pytest.mark.parametrize(
    ("kind", "arguments"),
    [
        ("add_state", {"node": "Alarm"}),
        ("name_states", {"nodes": ["Alarm"], "states": "a, b, c"}),
        ("remove_state", {"node": "Alarm", "index": 0}),
        ("remove", {"nodes": ["Burglary"], "edges": []}),
        ("reverse", {"parent": "Alarm", "child": "JohnCalls"}),
        ("redraw", {"text": "Earthquake -> Alarm"}),
    ],
)
def test_a_gate_that_cannot_follow_is_told_with_its_numbers(kind, arguments):
    workspace = selected("burglary")
    recipe = {"gate": "noisy-or", "noise": 0.1, "strengths": [0.9, 0.3]}
    do(workspace, "fill", node="Alarm", recipe=recipe)
    assert "gate" not in do(workspace, "name_states", nodes=["Alarm"], states="yes, no")
    assert "Alarm (noisy-OR, leak 0.1, strengths 0.9 and 0.3)" in do(workspace, kind, **arguments)


def test_false_and_true_become_the_two_ends_of_a_scale():
    workspace = selected("burglary", "Burglary")
    press(workspace, "low, mid, high")
    assert workspace.scene.network["Burglary"].table.tolist() == [0.999, 0, 0.001]
