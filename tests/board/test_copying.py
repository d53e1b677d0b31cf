"""Copying tables and nodes, and pasting them back or elsewhere."""

import csv
import io
import random

import numpy as np
import pytest

from board.pages.build.sheet import Sheet
from engine import Decision, Network, Scene, Utility, Variable
from engine.names import next_name
from tests.board.support import do, opened
from tests.support import example_scene

AWKWARD = ["0", "1", "true", "false", "1-2", "=A1", "-5", "+x", "@x", "007", "Mar 5", "a;=b"]
AWKWARD += ['"q"', "a = b", "a,b", "'a", "a", " pad ", "50%", "下雨", "P(x | y)", "```", "|"]


def copied(workspace, kind, **arguments):
    do(workspace, kind, **arguments)
    _, filename, text = workspace.download
    assert not filename
    return text


def through_a_spreadsheet(text):
    """No cell is a formula or a date there. It drops an apostrophe, and keeps 15 digits."""

    def shown(cell):
        if cell.startswith("'"):
            return cell[1:] if cell[1:2] != "'" else cell
        if cell in ("true", "false"):
            return cell.upper()
        return cell if cell.isalpha() else f"{float(cell):.15g}"

    written = io.StringIO()
    rows = csv.reader(io.StringIO(text), "excel-tab")
    csv.writer(written, "excel-tab").writerows(map(shown, row) for row in rows)
    return written.getvalue()


@pytest.mark.parametrize("seed", range(60))
def test_a_table_comes_back_whatever_its_names(seed):
    rng, numbers = random.Random(seed), np.random.default_rng(seed)
    name, *parents = rng.sample(AWKWARD, rng.randint(1, 4))
    given = [Decision(parent, rng.sample(AWKWARD, rng.randint(1, 3))) for parent in parents]
    shape, states = [len(node.states) for node in given], rng.sample(AWKWARD, rng.randint(2, 3))
    node = Variable(name, states, parents, numbers.dirichlet(np.ones(len(states)), shape))
    if seed % 4 == 0:
        node = Utility(name, parents, numbers.normal(size=shape) * 1000)
    workspace = opened(Scene(Network([*given, node])), "build")
    text = copied(workspace, "copy_table", node=name)
    for pasted, error in (text, 0), (through_a_spreadsheet(text), 1e-13):
        do(workspace, "paste", node=name, row=0, column=0, text="0")
        do(workspace, "mend", node=name, how="uniform")
        assert do(workspace, "paste", node=name, row=0, column=0, text=pasted) == ""
        assert np.allclose(workspace.scene.network[name].table, node.table, rtol=error, atol=0)


def test_sorted_rows_come_back_by_their_labels():
    workspace = opened("student", "build")
    do(workspace, "name_states", nodes=["Grade"], states="1-2, 3-4, =5")
    table = workspace.scene.network["Letter"].table
    header, *rows = copied(workspace, "copy_table", node="Letter").splitlines()
    assert (header, rows[0]) == ("Grade\tl0\tl1", "'1-2\t0.1\t0.9")
    do(workspace, "mend", node="Letter", how="uniform")
    do(workspace, "paste", node="Letter", row=0, column=0, text="\n".join([header, *rows[::-1]]))
    assert np.array_equal(workspace.scene.network["Letter"].table, table)


def test_a_half_typed_formula_stays_text():
    scene = Sheet(example_scene("student"), "Letter").typed(0, 0, [["=A1", "-A1"]])
    assert "g1\t'=A1\t'-A1\n" in copied(opened(scene), "copy_table", node="Letter")


def test_a_table_goes_to_the_next_node_of_a_chain():
    workspace = opened("burglary", "build")
    text = copied(workspace, "copy_table", node="JohnCalls")
    do(workspace, "redraw", text="Alarm -> JohnCalls -> Next; Burglary, Earthquake, MaryCalls")
    do(workspace, "name_states", nodes=["Next"], states="true, false")
    do(workspace, "select", nodes=["Next"])
    assert "Alarm as JohnCalls" in do(workspace, "paste_nodes", text=text, at=[0, 0])
    assert workspace.scene.network["Next"].table[:, 0].tolist() == [0.9, 0.05]


def test_nodes_go_to_another_network_with_their_tables_and_edges():
    source, target = opened("burglary", "build"), opened("student", "build")
    text = copied(source, "copy_nodes", nodes=["JohnCalls", "Alarm", "Burglary"])
    assert "In the copy of Alarm, parents" in source.notice.text
    before = target.scene
    assert do(target, "paste_nodes", text=text, at=before.positions["Grade"]) == ""
    net = target.scene.network
    assert set(net.graph.edges) - set(before.network.graph.edges) == {
        ("Burglary", "Alarm"),
        ("Alarm", "JohnCalls"),
    }
    assert net["JohnCalls"] == source.scene.network["JohnCalls"]
    expected = [0.002 * 0.29 + 0.998 * 0.001, 0.002 * 0.95 + 0.998 * 0.94]
    assert net["Alarm"].table[::-1, 0] == pytest.approx(expected)
    assert before.positions.items() <= target.scene.positions.items()
    assert "Alarm as Alarm_2" in do(target, "paste_nodes", text=text, at=[0, 0])
    assert target.scene.network["JohnCalls_2"].parents == ("Alarm_2",)


@pytest.mark.parametrize("text", ["", "hello", '{"format":"bayesboard"', "0.1\t0.9"])
def test_other_text_is_refused(text):
    workspace = opened("chain", "build")
    before = workspace.scene
    do(workspace, "paste_nodes", text=text, at=[0, 0])
    assert (workspace.scene, workspace.notice.tone) == (before, "error")


def test_copies_count_on():
    workspace = opened(Scene(Network([Variable("X1", ["a", "b"], table=[0.2, 0.8])])), "build")
    for nodes in ["X1"], ["X1"], ["X3", "X2"]:
        do(workspace, "duplicate", nodes=nodes)
    assert list(workspace.scene.network) == ["X1", "X2", "X3", "X4", "X5"]
    for old, new in ("t09", "t10"), ("A", "A_2"), ("A_2", "A_3"), ("Rain[0]", "Rain[1]"):
        assert next_name(old, {old}) == new
