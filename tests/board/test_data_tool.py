import json

import numpy as np
import pytest

from board.screen import screen
from board.view import op
from board.workspace import apply
from board.workspace.typed_rows import TypedRows
from engine import Graph, Network, Scene, load, prior_samples
from tests.board import support
from tests.board.support import do, enter, finished, panel, said
from tests.engine.learning.test_other_programs import FILES
from tests.support import example, example_scene

CODED = b"Burglary,Earthquake,Alarm\n0,0,0\n0,0,0\n0,1,1\n1,0,1\n0,0,0\n"


def opened(scene, content):
    workspace = support.opened(scene, "build", "data")
    do(workspace, "open_data", name="cases", content=content)
    do(workspace, "choose_prior", prior="none")
    return workspace


def press(workspace, label, nth=0):
    button = [button for button in panel(workspace).buttons if button["label"] == label][nth]
    apply(workspace, json.loads(button["data-op"]))


def used(workspace):
    apply(workspace, op("use_fitted_tables"))
    return workspace.scene.network


@pytest.mark.parametrize(
    ("button", "states"),
    [("Read the values as below", ("true", "false")), ("Take states from the data", ("1", "0"))],
)
def test_codes_change_no_table_and_no_finding(button, states):
    scene = example_scene("burglary").replace(evidence={"Alarm": "true"})
    press(workspace := opened(scene, CODED), button)
    for name, node in workspace.scene.network.items():
        assert np.array_equal(node.table, scene.network[name].table)
    assert workspace.scene.evidence == {"Alarm": states[0]}
    net = used(workspace)
    assert (net["Burglary"].states, net["Burglary"].table.tolist()) == (states, [0.2, 0.8])
    assert net["JohnCalls"] == scene.network["JohnCalls"]


def test_one_is_proposed_for_true_beside_a_third_state():
    workspace = opened(example_scene("burglary"), CODED)
    apply(workspace, op("add_state", node="Burglary"))
    press(workspace, "Read the values as below")
    assert used(workspace)["Burglary"].table.tolist() == [0.2, 0.8, 0]


def test_a_value_can_be_given_any_meaning_and_changed_again():
    workspace = opened(example_scene("burglary"), b"Burglary\n1\n1\n1\n2\n9\n")
    press(workspace, "false", 0), press(workspace, "true", 1), press(workspace, "Missing", 2)
    press(workspace, "Read the values as below")
    net = used(workspace)
    assert net["Burglary"].table.tolist() == [0.25, 0.75]
    assert "For Burglary, 1 is false and 2 is true." in said(workspace)
    apply(workspace, op("match_again", what="values"))
    press(workspace, "true", 2), press(workspace, "Read the values as below")
    assert used(workspace)["Burglary"].table.tolist() == [0.4, 0.6]


@pytest.mark.parametrize("values", ["0\n1\n1", "wet\nfair\nfog"])
def test_utilities_stay(values):
    scene = example_scene("umbrella")
    utility = next(node for node in scene.network.values() if node.kind == "utility")
    for parent in utility.parents:
        workspace = opened(scene, f"{parent}\n{values}".encode())
        press(workspace, "Take states from the data")
        table = workspace.scene.network[utility.name].table
        assert np.array_equal(table[tuple(map(slice, utility.table.shape))], utility.table)
        assert f"{scene.network[parent].title} now has" in workspace.notice.text


@pytest.mark.parametrize(
    ("file", "button"),
    [
        ("no-header.dat", "Read the columns as below"),
        ("state-numbers.csv", "Read the values as below"),
    ],
)
def test_a_proposal_counts_once_confirmed(file, button):
    workspace = opened(Scene(load(FILES / "orchard.net")), (FILES / file).read_bytes())
    assert used(workspace)["Frost"].table.tolist() == [0.5, 0.5]
    press(workspace, button)
    assert used(workspace)["Frost"].table.tolist() == [0.75, 0.25]


def test_columns_can_be_named_otherwise():
    workspace = opened(example_scene("burglary"), b"T,F\nF,F\nF,F\nF,F\n")
    press(workspace, "Earthquake", 0), press(workspace, "Read the columns as below")
    net = used(workspace)
    assert net["Earthquake"].table.tolist() == [0.25, 0.75]
    assert net["Burglary"] == example_scene("burglary").network["Burglary"]


def test_values_stay_text():
    shown = panel(opened(example_scene("burglary"), b"Alarm\n<img src=x>"))
    assert "img" not in shown.tags
    assert "“<img src=x>” is" in shown.text


@pytest.mark.parametrize("button", ["Take states from the data", "Read the values as below"])
@pytest.mark.parametrize("typed_in", ["A", "B", "C"])
def test_states_that_a_half_typed_row_tells_apart_stay(typed_in, button):
    workspace = opened(Scene(Network.uniform(Graph.parse("A -> B; C"))), b"A\nsun\nrain\nodd\n")
    do(workspace, "type", node=typed_in, row=0, column=0, text="7")
    do(workspace, "map_value", node="A", value="odd", state=None)
    press(workspace, button)
    old = () if typed_in == "C" else ("0", "1")
    assert workspace.scene.network["A"].states == (*old, "sun", "rain")
    assert [row.cells["0"] for row in TypedRows.of(workspace.scene).rows] == ["7"]


def test_fitted_tables_replace_only_their_own_half_typed_rows():
    workspace = opened("burglary", b"Burglary\ntrue\n")
    for node in ("Burglary", "Alarm"):
        do(workspace, "type", node=node, row=0, column=0, text="7")
    used(workspace)
    assert [row.node for row in TypedRows.of(workspace.scene).rows] == ["Alarm"]


def test_weighted_rows_are_counted_as_their_cases():
    words = said(opened("burglary", b"Burglary,NumCases\ntrue,1000\nfalse,2.5\nfalse,0\n"))
    assert "has 1002.5 cases in 3 weighted rows" in words
    assert "from 1002.5 cases" in words
    assert "1,000 → 99.8% 2.5 → 0.2%" in words


def test_the_prior_and_its_strength():
    workspace = opened("burglary", b"Burglary\ntrue\nfalse\nfalse\nfalse\n")
    press(workspace, "BDeu")
    enter(workspace, "strength", 6)
    assert used(workspace)["Burglary"].table.tolist() == [0.4, 0.6]


def test_the_encoding_can_be_overruled():
    net = Network.uniform(Graph.parse("A"), {"A": ["да", "нет"]})
    workspace = opened(Scene(net), "A\nда\nнет\nнет\nнет\n".encode("koi8-r"))
    enter(workspace, "encoding", "KOI8-R")
    assert used(workspace)["A"].table.tolist() == [0.25, 0.75]


@pytest.fixture
def single_steps(monkeypatch):
    monkeypatch.setattr("board.workspace.jobs.SLICE_SECONDS", 0)


def test_a_large_sheet_is_read_in_steps_that_can_be_stopped(single_steps):
    workspace = opened("burglary", b"Burglary\n" + b"true\nfalse\nfalse\nfalse\n" * 10_000)
    for _ in range(3):
        screen(workspace)
    do(workspace, "stop", stopped=True)
    assert "Close the data" in said(workspace)
    assert "40,000" not in said(workspace)
    do(workspace, "stop", stopped=False)
    assert "10,000 → 25.0% 30,000 → 75.0%" in said(workspace)


def test_the_samples_asked_for_are_downloaded_once(single_steps):
    workspace, net = support.opened("burglary", "build", "data"), example("burglary")
    support.press(workspace, "Download .csv", **{"download count": 40_000, "download seed": 3})
    screen(workspace)
    assert workspace.download is None
    finished(workspace)
    _, name, written = workspace.download
    rows = [
        ",".join(node.states[at] for node, at in zip(net.values(), row, strict=True))
        for row in prior_samples(net, 40_000, 3)
    ]
    assert (name, written.splitlines()[1:]) == ("Burglary-samples.csv", rows)
    workspace.download = None
    finished(workspace)
    assert workspace.download is None


def test_samples_of_a_network_that_has_changed_are_not_downloaded(single_steps):
    workspace = support.opened("burglary", "build", "data")
    support.press(workspace, "Download .csv", **{"download count": 9, "download seed": 0})
    screen(workspace)
    do(workspace, "add_state", node="Alarm")
    finished(workspace)
    assert workspace.download is None
