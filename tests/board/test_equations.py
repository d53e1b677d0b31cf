"""Continuous nodes on the Build page."""

import pytest

from board.channel.payload import payload
from board.menus.figures.tables import latex_tables
from board.pages.build.kinds import _read_cuts
from board.view import op
from board.workspace import Workspace, apply
from board.workspace.display import CanvasSettings
from board.workspace.typed_rows import TypedRows
from engine import Gaussian, InvalidQuery, Network, Scene, posteriors
from engine.formats import native
from engine.work import finish
from tests.board.support import do, enter, finished, opened, panel, press, said
from tests.engine.test_editing_continuous import AWAY, FEVER


def building(net, selected=None, **fields):
    workspace = opened(Scene(net, **fields), "build")
    do(workspace, "select", nodes=[selected] if selected else [])
    return workspace


def typed(workspace, node, text, row=0, part="equation"):
    return do(workspace, "type_line", node=node, row=row, part=part, text=text)


def value(workspace, key):
    return panel(workspace).fields[key]["value"]


def pane(workspace):
    return payload(workspace, finished(workspace), [], frozenset())["panes"][0]


def weights(workspace):
    return {(a, b): mark.label for a, b, mark in pane(workspace)["edges"] if mark.label}


def accept(workspace):
    label, offered = workspace.notice.offer
    workspace.notice = None
    apply(workspace, offered)
    return label


def test_typing_equations_builds_explaining_away():
    workspace = building(Network())
    press(workspace, "Continuous")
    for name in "XYZ":
        do(workspace, "add_node", at=(0, 0))
        do(workspace, "rename", node="A", name=name)
    assert enter(workspace, "equation Z 0", "2 + x + 2Y") == "Drew X → Z and Y → Z."
    typed(workspace, "X", "X ~ N(10, sd 2)")
    typed(workspace, "Y", "5")
    assert workspace.scene.network == AWAY
    assert value(workspace, "equation Z 0") == "2 + X + 2 Y"
    for page in "build", "evidence", "independence":
        workspace.go(page)
        assert weights(workspace) == {("X", "Z"): "1", ("Y", "Z"): "2"}


def test_an_edge_goes_with_its_last_weight_but_not_before_it_had_one():
    workspace = building(AWAY, "Z")
    assert typed(workspace, "Z", "3 X") == "Removed Y → Z, which the equation no longer uses."
    do(workspace, "add_edge", parent="Y", child="Z")
    assert typed(workspace, "Z", "4 X") == ""
    assert value(workspace, "equation Z 0") == "4 X + 0 Y"


@pytest.mark.parametrize(
    ("node", "part", "text", "fault"),
    [
        ("Z", "equation", "2 + X +", "ends in “+”"),
        ("Z", "equation", "X Y", "not linear"),
        ("Z", "equation", "2 W", "no continuous variable W"),
        ("Z", "equation", "", "empty"),
        ("X", "equation", "Z", "cycle"),
        ("Z", "sd", "-1", "cannot be negative"),
        ("Z", "sd", "<b>", "“<b>” is not a number"),
    ],
)
def test_wrong_text_is_kept_with_its_fault_through_edits_and_reloads(node, part, text, fault):
    workspace = building(AWAY.replace(*FEVER.values()), node)
    old = workspace.scene.network
    typed(workspace, node, text, part=part)
    assert workspace.scene.network == old
    assert do(workspace, "add_edge", parent="Flu", child=node) == ""
    assert do(workspace, "rename_state", node="Flu", index=0, name="none") == ""
    workspace = Workspace(native.loads(native.dumps(workspace.scene)))
    assert value(workspace, f"{part} {node} 0") == text and fault in said(workspace)
    press(workspace, "Revert")
    assert not TypedRows.of(workspace.scene).rows and fault not in said(workspace)


def test_a_discrete_name_in_an_equation_offers_to_make_it_continuous():
    workspace = building(FEVER, "T")
    do(workspace, "remove", nodes=[], edges=[["Flu", "T"]])
    typed(workspace, "T", "3 Flu")
    assert "now holds" in press(workspace, "Make Flu continuous")
    assert workspace.scene.network["T"].weights.tolist() == [3]


def test_digits_that_are_not_shown_outlast_an_edit_of_another_term():
    workspace = building(AWAY.replace(Gaussian("Z", ["X", "Y"], 1 / 3, [1234567.891, 2])), "Z")
    assert value(workspace, "equation Z 0") == "0.333333 + 1234567.891 X + 2 Y"
    typed(workspace, "Z", "0.333333 + X + 2 Y")
    assert workspace.scene.network["Z"].intercept == 1 / 3


def test_lines_show_beside_nodes_on_edges_and_in_latex():
    workspace = building(FEVER.replace(Gaussian("Dose", label="Dose_%")), "T")
    typed(workspace, "T", "38.5 - 0.5 Dose_%", row=1)
    assert "If Flu = yes" in said(workspace)
    assert weights(workspace) == {("Dose", "T"): "−0.5 or 0"}
    workspace.amend(workspace.scene.with_settings(CanvasSettings(tables=True)))
    assert pane(workspace)["tables"]["T"].rows[1] == ["yes", '38.5 − 0.5 "Dose_%"', "0.8"]
    assert r"Dose\_\%" in finish(latex_tables(workspace.scene.network, ["T"]))
    workspace.amend(workspace.scene.replace(interventions={"T": 0.0}))
    assert not weights(workspace) and "do(T = 0)" in pane(workspace)["tables"]["T"].caption


def test_edits_say_what_they_did_to_equations():
    assert do(building(AWAY), "remove", nodes=["Y"], edges=[]) == (
        "Z lost a parent, so its equation changed."
    )
    assert "one bell" in do(building(FEVER), "remove", nodes=[], edges=[["Flu", "T"]])
    workspace = building(AWAY, evidence={"Z": 0.0})
    assert do(workspace, "rename", node="X", name="W") == ""
    assert do(workspace, "duplicate", nodes=["Z"]) == ""
    assert do(workspace, "hide", node="Z", hidden=True) == "Z = 0 no longer holds."
    assert "averaged out" in do(workspace, "copy_nodes", nodes=["Y", "Z"])
    assert native.loads(workspace.download[2]).network["Z"].table == pytest.approx([12, 2, 5**0.5])
    assert "has an equation" in do(workspace, "mend", node="Z", how="random")
    assert "has an equation" in do(workspace, "fill", node="Z", recipe={"gate": "or"})


def test_deleting_the_last_node_in_time_says_what_its_children_lost():
    workspace = building(AWAY)
    typed(workspace, "X", "X[t-1]")
    assert "Z lost a parent" in do(workspace, "remove", nodes=["X[1]"], edges=[])


def test_new_names_in_graph_text_are_continuous_where_they_must_or_may_be():
    workspace = building(FEVER)
    do(workspace, "redraw", text="Flu -> T -> A -> B\nC -> Flu\nD")
    assert workspace.scene.network.continuous == ("T", "A", "B")
    do(workspace, "new_nodes", continuous=True)
    do(workspace, "redraw", text="Flu -> T -> A -> B\nC -> Flu <- E\nD\nF[t-1] -> F")
    assert workspace.scene.dynamic.first.continuous == ("T", "A", "B", "F")


@pytest.mark.parametrize(
    ("edit", "label", "edge"),
    [
        (op("add_edge", parent="Z", child="Flu"), "Z and draw the edge", ("Z", "Flu")),
        (op("reverse", parent="Flu", child="T"), "T and reverse the edge", ("T", "Flu")),
        (op("redraw", text="X -> Flu -> T\nX -> Z <- Y"), "X and draw the graph", ("X", "Flu")),
        (
            op("add_edge_in_time", parent="T", child="Flu"),
            "T and draw the edge",
            ("T[0]", "Flu[1]"),
        ),
        (op("convert", node="Z", kind="utility"), "X and go on", ("X", "Z")),
    ],
)
def test_a_discrete_child_is_refused_with_an_offer_that_is_one_step(edit, label, edge):
    workspace = building(net := AWAY.replace(*FEVER.values()))
    apply(workspace, edit)
    assert workspace.scene.network == net and workspace.notice.tone == "error"
    assert accept(workspace) == f"Discretise {label}"
    assert workspace.scene.network.graph.has_edge(*edge)
    workspace.undo()
    assert workspace.scene.network == net


def test_a_node_with_discrete_descendants_offers_to_take_them_along():
    workspace = opened("chain", "build")
    do(workspace, "convert", node="A", kind="continuous")
    accept(workspace)
    assert workspace.scene.network.continuous == ("A", "B", "C")


def test_the_table_tool_discretises_at_the_users_cuts():
    workspace = building(FEVER, "T", evidence={"T": 38.0})
    told = press(workspace, "Discretise", bins=4, cuts="38, 37")
    assert "Discretised T into 3 bins." in told and "T = 38 or more now holds" in told
    assert posteriors(workspace.scene.network, workspace.scene.evidence)["Flu"]["yes"] > 0.99


def test_cuts_are_read_as_people_type_them():
    for text in "1.5, 2, −3", "1.5,2,-3", "1,5; 2; -3", "1,5 2 -3", " 1.5\t2\t-3, ":
        assert _read_cuts(text) == [1.5, 2, -3]
    with pytest.raises(InvalidQuery, match="one cut or two"):
        _read_cuts("1,5")


def test_a_kalman_model_is_typed():
    workspace = building(Network([Gaussian("X"), Gaussian("Sensor")]), "X")
    typed(workspace, "X", "2", part="sd")
    assert typed(workspace, "X", "X[t-1] + N(0, sd 1)") == "Drew X[t−1] → X."
    assert (value(workspace, "sd X[0] 0"), value(workspace, "equation X[1] 0")) == ("2", "X[t−1]")
    typed(workspace, "Sensor[1]", "X")
    typed(workspace, "Sensor[1]", "1,5", part="sd")
    typed(workspace, "X[0]", "X[t-1]")
    assert "no step before" in said(workspace)
    assert weights(workspace) == {("X[0]", "X[1]"): "1", ("X[1]", "Sensor[1]"): "1"}
    model = workspace.scene.dynamic
    assert model.changing == ("X",)
    seen = {f"Sensor[{t}]": x for t, x in enumerate([2.5, 1, 3])}
    assert posteriors(model.unroll(3), seen)["X[2]"].mean == pytest.approx(2.128542)
