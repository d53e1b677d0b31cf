"""Variables that are predicted from their parents, outside the circuit."""

import math
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.networks import chain
from engine import Graph, ImpossibleEvidence, Network, posteriors
from engine.factors.logs import ALMOST_ONE, SMALLEST, log
from engine.inference.exact import joint_table, planner, posteriors_work
from engine.inference.exact.barren import unpredictable
from engine.work import Progress, finish
from tests.support import binary, random_graph, random_network


def one_part_a_leaf(leaves, planned, *_):
    yield Progress(0)
    return [finish(planned((leaf,))) for leaf in leaves]


def no_whole_part(net):
    yield Progress(0)


@pytest.fixture(params=["first findings", "all findings", "several parts"])
def pruning(request, monkeypatch):
    """Prune small networks as if they were large or heavy."""
    monkeypatch.setattr(joint_table, "MOST_VARIABLES", 0)
    monkeypatch.setattr(planner, "TEXTBOOK_VARIABLES", 0)
    if request.param != "first findings":
        monkeypatch.setattr(planner, "whole_part", no_whole_part)
    if request.param == "several parts":
        monkeypatch.setattr(planner, "AFRESH_COST", 0)
        monkeypatch.setattr(planner, "_split", one_part_a_leaf)


def with_tiny_entries(rng, node):
    small = node.table < node.table.max(-1, keepdims=True)
    table = node.table * np.where(small, rng.choice([1, 1e-120, 1e-250], small.shape), 1)
    return replace(node, table=table / table.sum(-1, keepdims=True))


def random_query(rng, net, observed):
    evidence, do = {name: str(rng.choice(net[name].states)) for name in observed}, {}
    for name, node in net.items():
        if name not in evidence and rng.random() < 0.08:
            evidence[name] = rng.choice([0, 1e-200, 0.3, 1, 7], len(node.states)).tolist()
        if rng.random() < 0.08:
            do[name] = str(rng.choice(node.states))
    return evidence, do


def log_joint(net, evidence, do):
    """Enumeration on logarithms, so that only what is impossible is -inf."""
    at = dict(zip(net, np.indices(net.shape(net)), strict=True))
    logs = 0
    for name, node in net.items():
        states, finding = np.array(node.states), evidence.get(name, np.ones(len(node.states)))
        likelihood = states == finding if isinstance(finding, str) else np.array(finding)
        entries = node.table[tuple(at[member] for member in node.family)]
        chance = states[at[name]] == do[name] if name in do else entries
        logs = logs + log(1.0 * chance) + log(1.0 * likelihood[at[name]])
    return logs


def assert_right(net, evidence, do):
    logs = log_joint(net, evidence, do)
    total = np.logaddexp.reduce(logs.ravel())
    if total == -math.inf:
        with pytest.raises(ImpossibleEvidence):
            posteriors(net, evidence, do)
        return
    result = posteriors(net, evidence, do)
    assert result.log_evidence == pytest.approx(total, abs=1e-9)
    for axis, name in enumerate(net):
        found = result.vector(name)
        expected = np.logaddexp.reduce(np.moveaxis(logs, axis, 0).reshape(len(found), -1), axis=1)
        np.testing.assert_allclose(found, np.exp(expected - total), rtol=1e-9, atol=1e-300)
        possible = expected > -math.inf
        assert np.array_equal(found > 0, possible)
        assert np.array_equal(found == 1, possible & (possible.sum() == 1))


@pytest.mark.parametrize("seed", range(30))
def test_agrees_with_enumeration_query_after_query(seed, pruning):
    rng = np.random.default_rng(seed)
    graph = random_graph(rng, int(rng.integers(2, 10)), density=rng.uniform(0.1, 0.5))
    net = random_network(rng, graph, zeros=0.25 * (seed % 3))
    if seed % 2:
        net = Network([with_tiny_entries(rng, node) for node in net.values()])
    observed = rng.permutation(list(net))[: rng.integers(1, 4)].tolist()
    evidence, do = random_query(rng, net, observed)
    assert_right(net, evidence, do)
    other_states = {name: str(rng.choice(net[name].states)) for name in observed}
    assert_right(net, evidence | other_states, {})
    node = net[str(rng.choice(list(net)))]
    edited = net.replace(replace(node, table=node.table[..., ::-1]))
    assert_right(edited, evidence, do)
    assert_right(edited, *random_query(rng, net, observed[1:]))
    assert_right(net, evidence, do)


@pytest.mark.parametrize(
    ("edges", "hard", "soft", "expected"),
    [
        ("A -> C <- B; C -> D", "", "", ""),
        ("A -> B -> D; A -> C -> D", "", "A", "AD"),
        ("A -> C <- B; A -> D <- B", "C", "", "ABCD"),
        ("A -> B -> D; A -> C -> D", "B", "", "AB"),
        ("A -> B -> C -> E; B -> D -> E", "A", "", "AE"),
    ],
    ids=["polytree", "soft fork", "explaining away", "observed parent", "fork below a finding"],
)
def test_what_cannot_be_predicted(edges, hard, soft, expected):
    assert unpredictable(Graph.parse(edges), list(hard), list(soft)) == set(expected)


def test_a_prediction_that_underflows_is_not_zero():
    links = (binary(f"X{i}", [0, 1e-30], [f"X{i - 1}"]) for i in range(1, 40))
    net = Network([binary("X0", 0.5), *links])
    assert posteriors(net, {"X0": "1"})["X39"] == {"0": ALMOST_ONE, "1": SMALLEST}
    assert posteriors(net, {"X0": "0"})["X39"] == {"0": 1, "1": 0}
    assert not planner.ready_for_posteriors(net)


def test_a_long_prediction_yields():
    net, evidence = chain(5000), {"V0": "s1"}
    posteriors(net, evidence)
    assert len(list(posteriors_work(net, evidence))) > 5
    assert not planner.ready_for_posteriors(net)
