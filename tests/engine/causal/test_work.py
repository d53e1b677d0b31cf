"""The causal work that yields, against enumeration and the functions that do not pause."""

import math
from itertools import islice, product

import numpy as np
import pytest

from engine import Graph, Network, verma_constraints
from engine.causal import Probability, identification, ordinary_independences, search, values
from engine.causal.constraints import Gap, constraints_work, movement, moves
from engine.causal.identification import general_formula_work, identify_work
from engine.causal.independences import independences_work
from engine.causal.values import chance_work, table_work, values_work
from engine.work import finish
from tests.support import binary, enumerate_posterior, random_network

NAPKIN = Graph.parse("W -> Z -> X -> Y; W <-> X; W <-> Y")


def ladder(length):
    steps = " -> ".join(f"V{i}" for i in range(length))
    return Graph.parse(steps + "".join(f"; V{i} <-> V{i + 2}" for i in range(length - 2)))


def long_napkin(length):
    between = " -> ".join(f"M{i}" for i in range(length))
    return Graph.parse(f"W -> Z -> X -> {between} -> Y; X -> Y; W <-> X; W <-> Y")


@pytest.mark.parametrize(
    "start",
    [
        lambda: constraints_work(ladder(10)),
        lambda: independences_work(ladder(20), 1000),
        lambda: identify_work(long_napkin(60), "Y", "X"),
        lambda: table_work(
            finish(identify_work(NAPKIN, "Y", "X")).formula, Network.uniform(NAPKIN)
        ),
    ],
)
def test_progress_is_reported_and_never_falls(monkeypatch, start):
    monkeypatch.setattr(search, "_STEPS_PER_PAUSE", 10)
    done = [progress.done for progress in start()]
    assert len(done) > 3 and done == sorted(done) and 0 <= done[0] < done[-1] <= 1


@pytest.mark.parametrize("most", [1, 3, 1000])
def test_the_first_independences_are_those_of_the_whole_list(most):
    graph = Graph.parse("A -> B -> C -> D -> E -> F; B <-> D; A <-> F; C <-> F")
    first = list(islice(ordinary_independences(graph), most))
    assert first and finish(independences_work(graph, most)) == first


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("graph", [long_napkin(3), ladder(6)])
def test_a_sum_taken_a_variable_at_a_time_gives_the_effect(monkeypatch, graph, seed):
    monkeypatch.setattr(identification, "_SHORT_SUM", 0)
    x, y = ("X", "Y") if "X" in graph else ("V2", "V5")
    net = random_network(np.random.default_rng(seed), graph, 2)
    formula = finish(general_formula_work(graph, frozenset([y]), frozenset([x])))
    found = finish(values_work(formula, net, [{x: "1", y: state} for state in net[y].states]))
    assert found == pytest.approx(enumerate_posterior(net, [y], do={x: "1"}))


@pytest.mark.parametrize("seed", range(5))
def test_the_gap_is_the_largest_direct_effect(seed):
    (constraint,) = verma_constraints(Graph.parse("A -> B -> C -> D; B <-> D"))
    edited = Graph.parse("A -> B -> C -> D; B <-> D; A -> D")
    net = random_network(np.random.default_rng(seed), edited, 3)
    gaps = {
        (c, d): np.ptp(
            [enumerate_posterior(net, ["D"], do={"A": a, "C": c})[i] for a in net["A"].states]
        )
        for c, (i, d) in product(net["C"].states, enumerate(net["D"].states))
    }
    size, at = finish(constraint.gap_work(net))
    assert size == pytest.approx(max(gaps.values())) == gaps[at["C"], at["D"]]
    assert not constraint.follows_from(edited)
    assert constraint.follows_from(Graph.parse("A -> B -> C -> D; B <-> D; A -> C"))


def test_rounding_and_undefined_values_are_no_movement():
    assert movement([0.25, math.nan, 0.75, 0.5]) == 0.5
    assert movement([math.nan]) == 0
    assert moves([0.3, 0.300001]) and not moves([0.3, 0.1 + 0.2, math.nan])
    assert Gap(1e-6, {}).broken and not Gap(1e-15, {}).broken
    assert Gap(0.2, {}).exceeds([0.1, 0.25]) and not Gap(0.2, {}).exceeds([0.1, 0.3])


def test_batches_of_samples_add_up_and_differ(monkeypatch):
    monkeypatch.setattr(values, "_STATES_PER_BATCH", 140)
    net = Network([binary("X", [0.3]), binary("Y", [0.1, 0.8], ["X"])])
    (estimate,) = finish(values_work(Probability(("Y",)), net, [{"Y": "1"}], samples=20_000))
    assert estimate == pytest.approx(0.31, abs=0.008)


def test_an_impossible_condition_gives_no_number_but_an_intervention_does():
    net = Network([binary("X", [0]), binary("Y", [0.1, 0.8], ["X"])])
    x, y = {"X": "1"}, {"Y": "1"}
    assert math.isnan(*finish(values_work(Probability(("Y",), ("X",)), net, [x | y])))
    assert math.isnan(finish(chance_work(net, y, x, {})))
    assert finish(chance_work(net, y, {}, x)) == pytest.approx(0.8)
