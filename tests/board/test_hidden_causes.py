"""The operations of the Hidden causes page, and the constraint that they keep on screen."""

import numpy as np
import pytest

from board.pages.hidden_causes.settings import HiddenCausesSettings, Pinned
from board.pages.hidden_causes.shown import shown
from board.pages.hidden_causes.study import Study
from board.screen import screen
from board.view import Chart, op
from board.workspace import Situation, apply, jobs
from board.workspace.typed_rows import TypedRow, TypedRows
from engine import Graph, Network, Scene
from engine.formats import native
from tests.support import (
    binary,
    enumerate_joint,
    enumerate_posterior,
    example_scene,
    random_network,
)

from .support import do, finished, opened, press, said


def after(scene, *operations):
    workspace = opened(scene, "hidden_causes")
    for operation in operations:
        apply(workspace, operation)
    return workspace


def drawn(workspace):
    return finished(workspace).view.drawings[0]


def lines(workspace):
    chart = next(block for block in finished(workspace).panel if isinstance(block, Chart))
    return {trace["name"]: trace["y"] for trace in chart.traces}


def test_a_kept_constraint_follows_a_rename_and_a_save_and_comes_back_on_undo():
    workspace = after(
        "verma", op("add_effect", parent="A", child="D"), op("rename", node="A", name="Age")
    )
    scene = native.loads(native.dumps(workspace.scene))
    kept = shown(Study(scene))
    assert (kept.position, kept.constraint.free_of) == (None, ("Age",))
    assert kept.constraint.deviation(scene.network) > 0.1
    workspace.undo()
    workspace.undo()
    assert workspace.scene.network == example_scene("verma").network
    assert shown(Study(workspace.scene)).position == 0


def test_any_stored_choice_is_safe():
    scene = example_scene("five-chain")
    cycle = Pinned(("A", "B"), (("A", "B"), ("B", "A")), ())
    settings = HiddenCausesSettings.of(scene).replace(
        pinned=cycle, constraint=99, values={"V1": "gone"}
    )
    study = Study(scene.with_settings(settings))
    assert (shown(study).position, study.values(["V1"])) == (2, {"V1": "1"})


def test_interventions_combine_and_replace_findings():
    workspace = after(
        "sprinkler",
        op("observe", node="Rain", state="true"),
        op("intervene", node="Sprinkler", state="true"),
        op("intervene", node="Rain", state="false"),
    )
    beliefs = Situation(workspace.scene).posteriors
    assert not workspace.scene.evidence
    assert (beliefs["Cloudy"]["true"], beliefs["WetGrass"]["true"]) == pytest.approx((0.5, 0.9))


@pytest.mark.parametrize(
    "operation",
    [op("intervene", node="U", state="1"), op("cast", node="U"), op("district", node="U")],
)
def test_a_hidden_node_is_refused_by_name(operation):
    workspace = after("verma", operation)
    assert workspace.notice.text.startswith("U is")
    assert workspace.scene == after("verma").scene


def test_identify_leaves_out_an_intervention_on_the_cause():
    workspace = after("simpson", op("intervene", node="Drug", state="yes"))
    rows, net = said(workspace), workspace.scene.network
    assert "Adjusting for Severe" in rows
    for state in "yes", "no":
        doing = enumerate_posterior(net, ["Recovery"], do={"Drug": state})[0]
        seeing = enumerate_posterior(net, ["Recovery"], {"Drug": state})[0]
        assert f"Drug = {state} {doing:.4f} {doing:.4f} {seeing:.4f}" in rows
    assert "do(Drug = yes) is left out here" in rows
    assert not any(mark.cut for mark in drawn(workspace).edges.values())


def test_setting_the_cause_does_not_make_the_bow_identifiable():
    bow = [binary("U", [0.3], hidden=True), binary("X", [0.2, 0.9], ["U"])]
    scene = Scene(Network([*bow, binary("Y", [0.1, 0.3, 0.6, 0.8], ["X", "U"])]))
    choices = op("cast", node="X"), op("cast", node="Y"), op("intervene", node="X", state="1")
    workspace = after(scene, *choices)
    press(workspace, tool="identify")
    assert "Not identifiable." in said(workspace)


def test_other_interventions_stay_in_force_and_are_named():
    forced = [op("intervene", node=name, state="yes") for name in ("Drug", "Severe")]
    words = said(after("simpson", *forced))
    assert "do(Drug = yes) is left out here" in words
    assert "the distribution after do(Severe = yes)." in words


def test_only_a_constraint_that_holds_says_that_a_variable_drops_out():
    def fate(*operations):
        workspace = after("verma", *operations)
        press(workspace, "Derivation")
        return drawn(workspace).nodes["A"].note, "must drop out" in said(workspace)

    assert fate() == ("drops out", True)
    assert fate(op("add_effect", parent="A", child="D")) == ("no longer drops out", False)
    hidden = op("set_hidden", node="B", hidden=True)
    assert fate(hidden) == ("dropped out before the edit", False)


def test_an_edge_that_breaks_the_constraint_says_how_the_table_changed():
    workspace = after("verma", op("add_effect", parent="A", child="D"))
    assert "for A = 0 stay, and the others move 40% of the way to D = 1" in workspace.notice.text
    old, new = example_scene("verma").network["D"], workspace.scene.network["D"]
    by_a = np.moveaxis(new.table, new.parents.index("A"), 0)
    assert by_a == pytest.approx(np.array([old.table, 0.6 * old.table + [0, 0.4]]))


@pytest.mark.parametrize(
    ("tool", "child"),
    [("districts", "D"), ("identify", "D"), ("projection", "D"), ("constraints", "C")],
)
def test_any_other_edge_leaves_the_distribution_as_it_was(tool, child):
    scene = example_scene("verma")
    scene = scene.with_settings(HiddenCausesSettings.of(scene).replace(tool=tool))
    edited = after(scene, op("add_effect", parent="A", child=child)).scene.network
    assert edited.graph.has_edge("A", child)
    assert enumerate_joint(edited) == pytest.approx(enumerate_joint(scene.network))


def test_the_size_of_a_break_is_the_one_in_the_chart():
    workspace = after("verma", op("lesson", name="verma"), op("step", to=6))
    net = workspace.scene.network
    at_c = [[enumerate_posterior(net, ["D"], do={"A": a, "C": c})[1] for a in "01"] for c in "01"]
    assert np.ptp(at_c, axis=1) == pytest.approx([0.2, 0.14])
    assert lines(workspace)["Formula"] == pytest.approx(at_c[1])
    assert "by 0.14 here and by up to 0.2 at other states" in said(workspace)


def test_only_certainty_reads_as_one():
    net = Network([binary("X", [0.5]), binary("Y", [0.99999, 1], ["X"])])
    workspace = after(Scene(net), op("cast", node="X"), op("cast", node="Y"))
    press(workspace, tool="identify")
    assert "X = 0 0.99999 0.99999 0.99999 X = 1 1.0000 1.0000 1.0000" in said(workspace)


def test_a_summed_variable_that_is_in_use_is_primed():
    assert r"\sum_{x'}" in said(
        after(
            Scene(Network.uniform(Graph.parse("X -> M -> Y; X <-> Y"))).with_settings(
                HiddenCausesSettings(tool="identify", cause="X", outcome="Y")
            )
        )
    )


def test_a_district_has_one_value_three_ways():
    workspace = opened("verma", "hidden_causes", "districts")
    do(workspace, "district", node="B")
    truth = enumerate_posterior(workspace.scene.network, ["B", "D"], do={"A": "1", "C": "1"})[1, 1]
    assert said(workspace).count(f": {truth:.4f}") == 3


def test_samples_estimate_the_formula():
    workspace = after("verma")
    press(workspace, "100,000")
    assert lines(workspace)["Estimate"] == pytest.approx([0.54, 0.54], abs=0.02)


def test_new_tables_replace_a_half_typed_row_with_one_notice():
    typed = TypedRows(rows=(TypedRow("A", {}, {"0": "0.9", "1": "0.9"}),))
    workspace = after(example_scene("verma").with_settings(typed))
    notice = press(workspace, "New tables")
    assert notice == "Every probability table has been refilled at random. Undo brings them back."
    assert not TypedRows.of(workspace.scene).rows


def test_a_long_search_can_be_stopped_and_is_not_repeated_for_new_tables(monkeypatch):
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 0)
    edges = [f"L{i} -> L{i + 1}; L{i} <-> L{i + 2}" for i in range(30)]
    scene = Scene(random_network(np.random.default_rng(0), Graph.parse("; ".join(edges)), 2))
    workspace = after(scene.with_settings(HiddenCausesSettings(tool="constraints")))
    assert "add_edge" in screen(workspace).view.drawings[0].gestures
    do(workspace, "stop", stopped=True)
    do(workspace, "pin")
    assert said(workspace) == "Searching for constraints: stopped Continue"
    press(workspace, "Continue")
    assert "Flat." in said(workspace)
    press(workspace, "New tables")
    screen(workspace)
    assert "Searching for constraints" not in [job.label for job in workspace.jobs.running]
