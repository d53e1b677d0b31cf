import html
import json
import re

import numpy as np
import pytest

from board.pages.build.data import matching
from board.pages.build.data.upload import Data
from board.view import op
from board.workspace import Workspace, apply
from engine import EngineError, load
from engine.model.scene import Scene
from tests.engine.learning.test_other_programs import FILES
from tests.support import example_scene

CODED = b"Burglary,Earthquake,Alarm\n0,0,0\n0,0,0\n0,1,1\n1,0,1\n0,0,0\n"


def opened(scene, content):
    workspace = Workspace(scene)
    workspace.scratch["data"] = Data("cases", content, None, prior="none")
    return workspace


def question(workspace):
    net, data = workspace.scene.network, workspace.scratch["data"]
    with pytest.raises(EngineError) as caught:
        data.cases(net)
    return matching.problem(net, data, caught.value)


def press(workspace, label, nth=0):
    ops = re.findall(rf'data-op="([^"]*)"[^>]*>{label}<', question(workspace))
    apply(workspace, json.loads(html.unescape(ops[nth])))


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
    assert matching.readings(net, workspace.scratch["data"]) == [
        "For Burglary, 1 is false and 2 is true."
    ]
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
    assert "<img" not in question(opened(example_scene("burglary"), b"Alarm\n<img src=x>"))
