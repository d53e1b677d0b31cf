"""Each step of the lessons on elimination and samplers, against what its panel shows."""

from itertools import combinations

import numpy as np
import pytest

from board.pages.elimination import compare as orders
from board.pages.elimination.question import EliminationQuery
from board.pages.lessons.shelf import catalogue
from board.pages.sampling import chains, compare, cost, narration, verdict, watch
from board.pages.sampling.controls import LOOKS
from board.pages.sampling.settings import SamplingSettings
from board.workspace import Situation, Workspace
from engine.inference.sampling import events as ev
from engine.inference.sampling.measures import weight_histogram
from tests.board.captions import read

from .samplers import plain, sampled, watched
from .support import said


def step(lesson, number, claim):
    """The scene of a step whose words make `claim`."""
    found = catalogue()[lesson].steps[number - 1]
    assert claim in read(f"{found.caption} {found.answer}", found.scene)
    return found.scene


def shown(scene):
    return said(Workspace(scene))


def posed(scene):
    return EliminationQuery.of(Workspace(scene))


def narrated(scene):
    return plain(
        narration.sentence(Situation(scene), watched(scene)[1], SamplingSettings.of(scene).method)
    )


def test_the_joint_is_summed_and_the_sums_move_inward():
    flat = shown(step("elimination", 1, "sum the joint over everything else"))
    assert "sum out Earthquake and Alarm. That is 8 products." in flat
    nested = shown(step("elimination", 2, "move each sum inward"))
    assert nested.index(r"P(\text{Burglary})") < nested.index(r"\sum")


def test_a_new_factor_need_not_sum_to_one():
    scene = step("elimination", 3, "need not sum to one")
    assert "Multiply the 2 factors that mention" in shown(scene)
    assert posed(scene).order.run.steps[0].result.values.sum() == pytest.approx(2)


def test_the_total_is_the_chance_of_the_evidence():
    scene = step("elimination", 4, "the evidence, 0.2%, and the answer is 28.4%")
    assert "P(e) = 0.002084. Burglary = true has probability 28.4%" in shown(scene)


def test_a_barren_node_drops_out():
    words = shown(step("elimination", 5, "is barren, and drops out"))
    assert "MaryCalls is barren" in words
    assert r"\text{JohnCalls}" in words
    assert r"\text{MaryCalls}" not in words


@pytest.mark.parametrize(
    ("number", "claim", "first", "sizes"),
    [
        (6, "24 entries. Starting with Grade, which has many neighbours, needs 96", "G", (24, 96)),
        (
            8,
            "64 entries, doubling with each child. Taking it last never needs more than 4",
            "Z",
            (4, 64),
        ),
    ],
)
def test_the_orders_compared_are_those_of_the_caption(number, claim, first, sizes):
    question = posed(step("elimination", number, claim))
    assert question.rival.plan.order[0] == first
    expected = "The largest factor has {} entries in order A and {} in order B.".format(*sizes)
    assert plain(orders.verdict(question)) == expected


def test_grade_adds_the_most_fill_edges():
    scene = step("elimination", 7, "Grade, taken first here, adds the most")
    families = [set(node.family) for node in scene.network.values()]

    def fill(name):
        neighbours = set().union(*(family for family in families if name in family)) - {name}
        pairs = combinations(neighbours, 2)
        return sum(not any(family.issuperset(pair) for family in families) for pair in pairs)

    plan = posed(scene).order.plan
    assert plan.order[0] == max(scene.network, key=fill) == "G"
    assert sum(len(each.fill) for each in plan.induced) == fill("G")


def test_a_node_is_drawn_after_its_parents():
    scene = step("samplers", 1, "from its table once its parents are drawn")
    assert narrated(scene).startswith("Draw Sprinkler from its table, given Cloudy")


def test_the_error_follows_the_square_root():
    question, (run,) = sampled(step("samplers", 2, "falls with the square root"))
    for found in run.history:
        assert question.error(found) < 3 * question.error_of_one_sample / found.kept**0.5


def test_the_share_kept_is_on_screen():
    scene = step("samplers", 3, "About 0.2%, the chance of the evidence")
    question, runs = sampled(scene)
    (bar,) = cost.bars(runs)
    assert (SamplingSettings.of(scene).tool, bar.label) == ("cost", "Rejection")
    assert bar.words.startswith("0.2")
    assert cost.share_kept(question).endswith("P(e) = 0.002084.")


def test_the_weight_is_a_row_of_the_table_and_can_be_zero():
    scene = step("samplers", 4, "given its parents. The weight can be zero.")
    assert narrated(scene).startswith("The finding on WetGrass has likelihood 0.9 given")
    table = plain(narration.table(scene.network, watched(scene)[1][-1]))
    assert "false, false 0.0%" in table


def test_the_few_alarms_carry_most_of_the_weight():
    _, (run,) = sampled(step("samplers", 5, "carry most of the weight"))
    bars = weight_histogram(run.answer)
    (rang,) = (place for place, log in bars.ticks.items() if np.isclose(log, np.log(0.9 * 0.7)))
    assert bars.samples[rang] < 0.01
    assert bars.weight[rang] > 0.5
    assert run.answer.effective_size < run.answer.samples / 100


def test_gibbs_redraws_one_variable():
    scene = step("samplers", 6, "Gibbs sampling keeps one state and redraws a variable at a time")
    assert LOOKS[watch.method_of(Situation(scene))].label == "Gibbs"
    assert isinstance(watched(scene)[1][-1], ev.Resampled)
    assert narrated(scene).startswith("Redraw Cloudy given the Markov blanket")


def test_each_chain_is_stuck_where_it_began():
    question, (run,) = sampled(step("samplers", 7, "each chain is stuck where it began"))
    assert "stuck" in chains.diagnosis(question, run)
    assert {lane.mean() for lane in chains.lanes(question, run.answer).values()} == {0, 1}


def test_the_block_cures_it():
    scene = step("samplers", 8, "Blocked Gibbs draws exact samples and comes near 22.2%")
    question, runs = sampled(scene)
    shares = {bar.label: bar.share for bar in compare.bars(question, runs)}
    assert shares["Blocked Gibbs"] == pytest.approx(2 / 9, abs=0.01)
    assert shares["Gibbs"] in (0, 1)
    assert "its one block gives exact" in verdict.no_chain(runs)
