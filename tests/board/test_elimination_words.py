"""The Elimination page after an intervention, and with two orders."""

import numpy as np
import pytest

from board.pages.elimination import cliques, compare
from board.pages.elimination.controls import query_row
from board.pages.elimination.formulas import Notation
from board.pages.elimination.settings import EliminationSettings
from board.view import op
from board.workspace import Situation, Workspace, apply
from engine import Scene, most_probable
from tests.support import example_scene, random_graph, random_network

from .screens import plain, posed, stage


def sprinkling(target, evidence=None, **settings):
    scene = example_scene("sprinkler").replace(
        target=target, evidence=evidence or {}, interventions={"Sprinkler": "true"}
    )
    return scene.with_settings(EliminationSettings.of(scene).replace(**settings))


def factors(scene):
    question = posed(scene)
    return {Notation(question).source(source) for source in question.problem.sources}


@pytest.mark.parametrize("prune", [True, False])
def test_the_sum_is_the_truncated_product(prune):
    scene = sprinkling("WetGrass", prune=prune)
    assert factors(scene) == {"P(Cloudy)", "P(Rain | Cloudy)", "P(WetGrass | Sprinkler=true, Rain)"}
    assert Notation(posed(scene)).asked() == "P(WetGrass | do(Sprinkler=true))"
    first = stage(scene)
    assert first.sentence.startswith("Multiply 3 factors")
    assert r"\propto" not in first.formula
    assert plain(first.details).startswith("Sprinkler is set by do()")


def test_a_set_variable_is_neither_pruned_nor_counted_as_a_finding():
    assert posed(sprinkling("Rain")).problem.pruned == {"WetGrass": "barren"}
    scene = sprinkling("Rain", {"WetGrass": "true", "Cloudy": "true"})
    row = plain(query_row(Situation(scene), posed(scene)))
    assert row.startswith("P(Rain | 2 findings, do(Sprinkler = true))")


def test_a_set_variable_in_the_query_has_no_table():
    assert factors(sprinkling("Sprinkler")) == {"1[Sprinkler=true]"}


def test_the_total_and_the_shape_name_the_intervention():
    scene = sprinkling("Rain", {"WetGrass": "true"}, step=99)
    assert "P(e | do(Sprinkler = true)) = 0.945." in plain(stage(scene).sentence)
    assert cliques.shape(Situation(scene), posed(scene)).startswith("Without the edges that do()")


def test_with_everything_set_no_factor_is_left():
    net = example_scene("sprinkler").network
    assert most_probable(net, do=dict.fromkeys(net, "true")).probability == 1


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(("side", "other"), [("rival", "order"), ("order", "rival")])
def test_picking_for_one_order_leaves_the_other_alone(seed, side, other):
    rng = np.random.default_rng(seed)
    net = random_network(rng, random_graph(rng, 8, 0.3))
    workspace = Workspace(Scene(net, evidence={"V1": "0"}, target="V0"))
    before, picks = posed(workspace.scene).side(other), []
    for number in rng.permutation(range(2, 8)):
        picks.append(f"V{number}")
        apply(workspace, op("eliminate_next", node=picks[-1], side=side))
        question = posed(workspace.scene)
        assert question.side(other).plan.steps == before.plan.steps
        assert question.side(side).plan.order[: len(picks)] == tuple(picks)
        assert question.side(side).run["V0"] == pytest.approx(before.run["V0"])


def test_compare_says_what_only_one_order_sums_out():
    workspace = Workspace(example_scene("extended-student"))
    apply(workspace, op("eliminate_next", node="H", side="rival"))
    question = posed(workspace.scene)
    assert plain(compare.verdict(question)).endswith("Only B sums out Happy, which can be pruned.")
    assert compare.drawing(Situation(workspace.scene), question).nodes["H"].badge == "1"


def test_picks_are_not_dropped_in_silence():
    workspace = Workspace(example_scene("extended-student"))
    for name in "HC":
        apply(workspace, op("eliminate_next", node=name))
    apply(workspace, op("prune"))
    apply(workspace, op("prune"))
    assert workspace.notice.text == "Pruning took Happy out of the picked orders."
    apply(workspace, op("query", node="L"))
    assert "cleared" in workspace.notice.text
