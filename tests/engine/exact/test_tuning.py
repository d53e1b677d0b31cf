"""A network that is asked again and again gets a quicker circuit, with the same answers."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.networks import chain, grid
from engine import ImpossibleEvidence, Network, Variable, posteriors
from engine.inference.exact import (
    annealing,
    joint_table,
    layout,
    posteriors_work,
    recorder,
    recording,
    sparse,
    tuning,
)
from engine.inference.exact.contraction import Pairing, cheapest_plan
from engine.work import finish
from tests.engine.exact.test_queries import random_query
from tests.engine.exact.test_work import assert_rising, watched
from tests.support import binary, enumerate_joint, random_graph, random_network


def tuned(net):
    assert finish(tuning.tune_work(net))
    return net


@pytest.fixture(params=["same plan", "new plan", "matrices", "listed", "pieces", "no tape"])
def route(request, monkeypatch):
    """Send small networks down the routes that are meant for large ones."""
    monkeypatch.setattr(joint_table, "MOST_VARIABLES", 0)
    if request.param != "same plan":
        monkeypatch.setattr(tuning, "LIGHT_COST", 0)
        monkeypatch.setattr(tuning, "LIGHT_VARIABLE_COST", 0)
        monkeypatch.setattr(annealing, "PRODUCT_COST", 0)
    if request.param in ("matrices", "listed", "pieces"):
        monkeypatch.setattr(layout, "BATCHED_TERMS", 6)
        monkeypatch.setattr(recorder, "CACHED_ENTRIES", 0)
    if request.param == "listed":  # Only the sparser products, so that both kinds meet.
        monkeypatch.setattr(sparse, "LISTING_COST", 0)
    if request.param == "pieces":
        monkeypatch.setattr(recording, "PLAIN", replace(recording.PLAIN, stretch=7))
    if request.param == "no tape":
        monkeypatch.setattr(recording, "TAPES_BYTES", 0)


@pytest.mark.parametrize("seed", range(9))
def test_agrees_with_enumeration(seed, route):
    rng = np.random.default_rng(seed)
    net = tuned(random_network(rng, random_graph(rng, 1 + seed), zeros=0.3 * (seed % 3)))
    for _ in range(6):
        evidence, do = random_query(rng, net)
        joint = enumerate_joint(net, evidence, do)
        if not joint.any():
            with pytest.raises(ImpossibleEvidence):
                posteriors(net, evidence, do)
            continue
        result = posteriors(net, evidence, do)
        assert result.log_evidence == pytest.approx(math.log(joint.sum()))
        for axis, name in enumerate(net):
            expected = np.einsum(joint, range(joint.ndim), [axis])
            np.testing.assert_allclose(result.vector(name), expected / joint.sum(), rtol=1e-9)
            assert (1 in result.vector(name)) == (np.count_nonzero(expected) == 1)


def test_an_impossible_state_is_possible_again_after_an_edit_or_an_intervention(route):
    a = Variable("A", ["x", "y", "z"], table=[0.25, 0, 0.75])
    b = Variable("B", ["0", "1"], ["A"], [[1, 0], [0.1, 0.9], [1, 0]])
    net = tuned(Network([a, b, binary("C", [0.2, 0.7], ["B"])]))
    assert posteriors(net, {"C": "1"})["B"] == {"0": 1, "1": 0}
    with pytest.raises(ImpossibleEvidence, match=r"^A = y is impossible"):
        posteriors(net, {"C": "0", "A": "y"})
    assert posteriors(net, do={"A": "y"})["C"]["1"] == pytest.approx(0.65)
    assert posteriors(net.replace(a.replace(table=[0.5, 0.5, 0])))["B"]["1"] == pytest.approx(0.45)


def test_underflow_and_overflow_are_caught_and_leave_the_next_answer_right(route):
    seen = [binary(f"S{i}", [1e-100, 2e-100], ["A"]) for i in range(4)]
    net = tuned(Network([binary("A", 0.5), *seen]))
    result = posteriors(net, {node.name: "1" for node in seen})
    assert result["A"]["1"] == pytest.approx(16 / 17)
    assert result.log_evidence == pytest.approx(math.log(8.5) - 400 * math.log(10))
    net = tuned(Network([binary("A", 0.5), binary("B", [0, 1], ["A"])]))
    for scale in 1e-200, 1e200:
        result = posteriors(net, {"A": [scale, 3 * scale], "B": [scale, scale]})
        assert result["B"]["1"] == pytest.approx(0.75)
        assert posteriors(net, {"B": "0"})["A"] == {"0": 1, "1": 0}


@pytest.mark.parametrize("together", [False, True])
def test_the_check_for_underflow_stays_only_if_rare_entries_can_meet(together):
    rare = [[1e-80, 0.3], [1e-80, 0.6], *([[1e-80, 0.2] if together else [0.2, 1e-80]] * 2)]
    signs = [binary(f"S{i}", chances, ["A"]) for i, chances in enumerate(rare)]
    net = tuned(Network([binary("A", 0.4), *signs]))
    assert tuning.history_of(net).tuned.borrow_tape().bounded != together


def test_a_small_network_keeps_every_digit():
    net, evidence = chain(30), {"V29": "s1", "V4": [1, 2, 4]}
    first, *later = (posteriors(net, evidence) for _ in range(tuning.UNTUNED_QUERIES + 2))
    assert tuning.history_of(net).tuned
    assert all(result == first for result in later)


def test_tuning_yields_and_a_run_can_be_closed_or_overtaken():
    net, cases = grid(81, 3), [{"V80": "s1"}, {"V80": "s0", "V5": [1, 2, 4]}]
    expected = [posteriors(net, case).vector("V70") for case in cases]
    for _ in range(tuning.UNTUNED_QUERIES - len(cases)):
        posteriors(net)
    assert not tuning.history_of(net).tuned
    assert_rising(watched(posteriors_work(net))[0])
    assert tuning.history_of(net).tuned
    paused, closed = (posteriors_work(net, cases[0]) for _ in range(2))
    next(closed), next(closed), closed.close()
    next(paused), next(paused)
    np.testing.assert_allclose(posteriors(net, cases[1]).vector("V70"), expected[1])
    np.testing.assert_allclose(finish(paused).vector("V70"), expected[0])
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(lambda case: posteriors(net, case).vector("V70"), 3 * cases))
    np.testing.assert_allclose(together, 3 * expected)


def test_tuning_that_is_stopped_or_declined_does_not_hold_up_the_next_query(monkeypatch):
    net = grid(49, 3)
    for _ in range(tuning.UNTUNED_QUERIES):
        expected = posteriors(net)
    work = posteriors_work(net)
    next(work)
    work.close()
    assert posteriors(net) == expected
    assert not tuning.history_of(net).tuned
    assert not finish(tuning.tune_work(net, cost_to_beat=1))
    monkeypatch.delattr(tuning, "annealed")
    assert all(posteriors(net) == expected for _ in range(2 * tuning.UNTUNED_QUERIES))


def test_tapes_share_a_limit_and_leave_room_when_their_network_goes(monkeypatch):
    def has_tape(net):
        return bool(finish(tuning.tune_work(net))._idle)

    monkeypatch.setattr(recording, "_held", {})
    first = chain(30)
    assert has_tape(first)
    monkeypatch.setattr(recording, "TAPES_BYTES", 1.5 * sum(recording._held.values()))
    assert not has_tape(chain(30))
    first.release(Network())
    assert has_tape(chain(30))


def test_annealing_mends_a_bad_order_of_matrix_products():
    sizes = [2, 300, 2, 300]
    scopes = [(0, 1), (1, 2), (2, 3), (3, 0)]
    pairing = Pairing(scopes, sizes)
    pairing.contract(pairing.contract(1, 2), pairing.contract(3, 0))
    assert max(pairing.entries) == 300 * 300
    better = finish(annealing.annealed(pairing.plan(), moves=200))
    assert better.cost == finish(cheapest_plan(scopes, sizes, quick=False)).cost
    assert max(better.entries) == 600
