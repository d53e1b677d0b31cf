"""The operations of the Hidden causes page, and the constraint that they keep on screen."""

import numpy as np
import pytest
from tests.ui.reading import after, plain

from board.pages.hidden_causes import constraints, effects, flatness, formulas
from board.pages.hidden_causes.settings import HiddenCausesSettings, Pinned
from board.pages.hidden_causes.shown import shown
from board.pages.hidden_causes.study import Study
from board.view import op
from board.workspace import Situation
from engine import Network, Scene
from engine.causal import Hedge
from engine.formats import native
from tests.support import binary, enumerate_joint, enumerate_posterior, example_scene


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
    assert workspace.scene == example_scene("verma")


def test_identify_leaves_out_an_intervention_on_the_cause():
    workspace = after("simpson", op("intervene", node="Drug", state="yes"))
    study, net = effects.asking(Study(workspace.scene)), workspace.scene.network
    effect = study.analysis.effect("Recovery", "Drug")
    assert plain(effects.how(study, effect)).startswith("Adjusting for Severe")
    rows = plain(effects.numbers(study, effect, "Drug", "Recovery"))
    for state in "yes", "no":
        doing = enumerate_posterior(net, ["Recovery"], do={"Drug": state})[0]
        seeing = enumerate_posterior(net, ["Recovery"], {"Drug": state})[0]
        assert f"Drug = {state} {doing:.4f} {doing:.4f} {seeing:.4f}" in rows
    assert "do(Drug = yes) is left out here" in plain(study.premises())
    assert not any(mark.cut for mark in effects.drawings(study)[0].edges.values())


def test_setting_the_cause_does_not_make_the_bow_identifiable():
    bow = [binary("U", [0.3], hidden=True), binary("X", [0.2, 0.9], ["U"])]
    scene = Scene(Network([*bow, binary("Y", [0.1, 0.3, 0.6, 0.8], ["X", "U"])]))
    choices = op("cast", node="X"), op("cast", node="Y"), op("intervene", node="X", state="1")
    study = effects.asking(Study(after(scene, *choices).scene))
    assert isinstance(study.analysis.effect("Y", "X"), Hedge)


def test_other_interventions_stay_in_force_and_are_named():
    forced = [op("intervene", node=name, state="yes") for name in ("Drug", "Severe")]
    study = effects.asking(Study(after("simpson", *forced).scene))
    assert study.scene.interventions == {"Severe": "yes"}
    assert "the distribution after do(Severe = yes)" in plain(study.premises())


def test_only_a_constraint_that_holds_says_that_a_variable_drops_out():
    def fate(*operations):
        study = Study(after("verma", *operations).scene)
        note = constraints.drawings(study)[0].nodes["A"].note
        return note, "must drop out" in constraints.conclusion(study, shown(study))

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
    [("Districts", "D"), ("Identify", "D"), ("Projection", "D"), ("Constraints", "C")],
)
def test_any_other_edge_leaves_the_distribution_as_it_was(tool, child):
    scene = example_scene("verma")
    scene = scene.with_settings(HiddenCausesSettings.of(scene).replace(tool=tool))
    edited = after(scene, op("add_effect", parent="A", child=child)).scene.network
    assert edited.graph.has_edge("A", child)
    assert enumerate_joint(edited) == pytest.approx(enumerate_joint(scene.network))


def test_the_size_of_a_break_is_the_one_in_the_chart():
    study = Study(after("verma", op("lesson", name="verma"), op("step", to=6)).scene)
    net = study.network
    at_c = [[enumerate_posterior(net, ["D"], do={"A": a, "C": c})[1] for a in "01"] for c in "01"]
    assert np.ptp(at_c, axis=1) == pytest.approx([0.2, 0.14])
    words, _ = flatness.verdict(study, shown(study), at_c[1])
    assert "by 0.14 here and by up to 0.2 at other states" in plain(words)


def test_only_certainty_reads_as_one():
    assert [formulas.number(p) for p in (0.99999, 1 - 1e-16)] == [">0.9999", "1.0000"]
