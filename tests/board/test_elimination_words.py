"""The Elimination page after an intervention, and with two orders."""

import numpy as np
import pytest

from board.pages.elimination.formulas import FactorWriter
from board.pages.elimination.question import EliminationQuery
from board.pages.elimination.settings import EliminationSettings
from engine import Scene, most_probable
from tests.support import example_scene, random_graph, random_network

from .support import do, finished, opened, said


def posed(scene):
    return EliminationQuery.of(opened(scene, "elimination"))


def sprinkling(target, evidence=None, **settings):
    scene = example_scene("sprinkler").replace(
        target=target, evidence=evidence or {}, interventions={"Sprinkler": "true"}
    )
    return scene.with_settings(EliminationSettings.of(scene).replace(**settings))


def factors(scene):
    question = posed(scene)
    return {FactorWriter(question).source(source) for source in question.problem.sources}


@pytest.mark.parametrize("prune", [True, False])
def test_the_sum_is_the_truncated_product(prune):
    scene = sprinkling("WetGrass", prune=prune)
    assert factors(scene) == {"P(Cloudy)", "P(Rain | Cloudy)", "P(WetGrass | Sprinkler=true, Rain)"}
    assert FactorWriter(posed(scene)).asked() == "P(WetGrass | do(Sprinkler=true))"
    first = said(opened(scene, "elimination"))
    assert "Multiply 3 factors" in first
    assert r"\propto" not in first
    assert "Sprinkler is set by do()" in first


def test_a_set_variable_is_neither_pruned_nor_counted_as_a_finding():
    assert posed(sprinkling("Rain")).problem.pruned == {"WetGrass": "barren"}
    scene = sprinkling("Rain", {"WetGrass": "true", "Cloudy": "true"})
    assert "P(Rain | 2 findings, do(Sprinkler = true))" in said(opened(scene, "elimination"))


def test_a_set_variable_in_the_query_has_no_table():
    assert factors(sprinkling("Sprinkler")) == {"1[Sprinkler=true]"}


def test_the_total_and_the_shape_name_the_intervention():
    scene = sprinkling("Rain", {"WetGrass": "true"}, step=99)
    assert "P(e | do(Sprinkler = true)) = 0.945." in said(opened(scene, "elimination"))
    assert "Without the edges that do()" in said(opened(scene, "elimination", "cliques"))


def test_with_everything_set_no_factor_is_left():
    net = example_scene("sprinkler").network
    assert most_probable(net, do=dict.fromkeys(net, "true")).probability == 1


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(("side", "other"), [("rival", "order"), ("order", "rival")])
def test_picking_for_one_order_leaves_the_other_alone(seed, side, other):
    rng = np.random.default_rng(seed)
    net = random_network(rng, random_graph(rng, 8, 0.3))
    workspace = opened(Scene(net, evidence={"V1": "0"}, target="V0"), "elimination")
    before, picks = posed(workspace.scene).side(other), []
    for number in rng.permutation(range(2, 8)):
        picks.append(f"V{number}")
        do(workspace, "eliminate_next", node=picks[-1], side=side)
        question = posed(workspace.scene)
        assert question.side(other).plan.steps == before.plan.steps
        assert question.side(side).plan.order[: len(picks)] == tuple(picks)
        assert question.side(side).run["V0"] == pytest.approx(before.run["V0"])


def test_compare_says_what_only_one_order_sums_out():
    workspace = opened("extended-student", "elimination", "compare")
    do(workspace, "eliminate_next", node="H", side="rival")
    assert "Only B sums out Happy, which can be pruned." in said(workspace)
    assert finished(workspace).view.drawings[0].nodes["H"].badge == "1"


def test_picks_are_not_dropped_in_silence():
    workspace = opened("extended-student", "elimination")
    for name in "HC":
        do(workspace, "eliminate_next", node=name)
    do(workspace, "prune")
    assert do(workspace, "prune") == "Pruning took Happy out of the picked orders."
    assert "cleared" in do(workspace, "query", node="L")
