import json
import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.networks import NAMES
from engine import (
    Decision,
    ImpossibleEvidence,
    InvalidQuery,
    Network,
    Variable,
    joint_posterior,
    log_evidence,
    posteriors,
)
from engine.formats import load
from engine.inference.exact import circuit, contraction, joint_table, layout, planner, stretches
from engine.work import Progress, finish
from tests.support import (
    SHARED,
    binary,
    enumerate_joint,
    enumerate_posterior,
    example,
    needs_shared,
    random_graph,
    random_network,
)


def random_query(rng, net):
    """Hard findings, soft findings with zeros, and interventions, which may overlap them."""
    evidence, do = {}, {}
    for name, node in net.items():
        draw = rng.random()
        if draw < 0.2:
            evidence[name] = str(rng.choice(node.states))
        elif draw < 0.35:
            evidence[name] = rng.choice([0, 0.3, 1, 7], len(node.states)).tolist()
        if rng.random() < 0.1:
            do[name] = str(rng.choice(node.states))
    return evidence, do


def one_part_a_leaf(leaves, planned, *_):
    yield Progress(0)
    return [finish(planned((leaf,))) for leaf in leaves]


def no_whole_part(net):
    yield Progress(0)


@pytest.fixture(
    params=[
        "joint table",
        "batches",
        "matrices",
        "parts",
        "logarithms",
        "log matrices",
        "matrices in pieces",
        "log matrices in pieces",
    ]
)
def route(request, monkeypatch):
    """Send small networks down the routes that are meant for large or extreme ones."""
    if request.param != "joint table":
        monkeypatch.setattr(joint_table, "MOST_VARIABLES", 0)
    if "matrices" in request.param:
        monkeypatch.setattr(layout, "BATCHED_TERMS", 6)
        monkeypatch.setattr(contraction, "SMALL_ENTRIES", 0)
    if "log" in request.param:
        monkeypatch.setattr(circuit, "safe_to_multiply", lambda values: False)
    if "pieces" in request.param:
        for name in "PLAIN", "LOGARITHMS":
            monkeypatch.setattr(circuit, name, replace(getattr(circuit, name), stretch=7))
        monkeypatch.setattr(stretches, "PLAIN", circuit.PLAIN)
        monkeypatch.setattr(stretches, "safe_to_multiply", circuit.safe_to_multiply)
        monkeypatch.setattr(layout, "BATCHED_AT_ONCE", 2)
    if request.param == "parts":
        monkeypatch.setattr(planner, "AFRESH_COST", 0)
        monkeypatch.setattr(planner, "whole_part", no_whole_part)
        monkeypatch.setattr(planner, "_split", one_part_a_leaf)


@pytest.mark.parametrize("seed", range(24))
def test_agrees_with_enumeration(seed, route):
    rng = np.random.default_rng(seed)
    net = random_network(rng, random_graph(rng, 1 + seed % 8), zeros=0.3 * (seed % 3))
    for _ in range(4):
        evidence, do = random_query(rng, net)
        total = enumerate_joint(net, evidence, do).sum()
        if total == 0:
            assert log_evidence(net, evidence, do) == -math.inf
            with pytest.raises(ImpossibleEvidence) as caught:
                posteriors(net, evidence, do)
            conflict = {name: evidence[name] for name in caught.value.findings}
            assert not enumerate_joint(net, conflict, do).any()
            for name in conflict:
                assert enumerate_joint(
                    net, {n: conflict[n] for n in conflict if n != name}, do
                ).any()
            continue
        result = posteriors(net, evidence, do)
        assert result.log_evidence == pytest.approx(math.log(total))
        assert log_evidence(net, evidence, do) == pytest.approx(math.log(total))
        for name in net:
            expected = enumerate_posterior(net, [name], evidence, do)
            np.testing.assert_allclose(result.vector(name), expected, rtol=1e-9)
            assert np.array_equal(result.vector(name) == 1, expected == 1)
        names = rng.permutation(list(net))[:3].tolist()
        joint = joint_posterior(net, names, evidence, do)
        assert joint.scope == tuple(names)
        np.testing.assert_allclose(joint.values, enumerate_posterior(net, names, evidence, do))


@pytest.mark.parametrize(
    ("name", "evidence", "do", "asked", "expected"),
    [
        ("burglary", {"JohnCalls": "true", "MaryCalls": "true"}, {}, "Burglary", 0.284172),
        ("burglary", {"Alarm": "true"}, {}, "Burglary", 0.373551),
        ("burglary", {"Alarm": "true", "Earthquake": "true"}, {}, "Burglary", 0.003268),
        ("sprinkler", {"WetGrass": "true"}, {}, "Sprinkler", 0.429764),
        ("sprinkler", {"Sprinkler": "true"}, {}, "WetGrass", 0.927),
        ("sprinkler", {}, {"Sprinkler": "true"}, "WetGrass", 0.945),
    ],
)
def test_textbook_values(name, evidence, do, asked, expected):
    assert posteriors(example(name), evidence, do)[asked]["true"] == pytest.approx(
        expected, abs=1e-6
    )


@needs_shared
@pytest.mark.parametrize("name", NAMES)
def test_published_networks(name):
    net = load(SHARED / "networks" / f"{name}.bif.gz")
    for case in json.loads((SHARED / "networks" / "expected.json").read_text())[name]:
        result = posteriors(net, case["evidence"])
        assert log_evidence(net, case["evidence"]) == pytest.approx(result.log_evidence)
        for variable, expected in case["posteriors"].items():
            np.testing.assert_allclose(result.vector(variable), expected, rtol=0, atol=1e-6)
        joint = joint_posterior(net, variable, case["evidence"])
        np.testing.assert_allclose(joint.values, expected, rtol=0, atol=1e-6)


def test_the_result_is_a_read_only_mapping_in_the_networks_order():
    net = Network([binary("B", [0.1, 0.7], ["A"]), binary("A", 0.25)])
    result = posteriors(net)
    assert list(result) == ["B", "A"]
    assert "C" not in result
    assert result["B"] == pytest.approx({"0": 0.75, "1": 0.25})
    assert result.log_evidence == 0
    with pytest.raises(ValueError, match="read-only"):
        result.vector("A")[0] = 1


def test_the_empty_network_and_the_empty_joint():
    assert (dict(posteriors(Network())), log_evidence(Network(), {})) == ({}, 0)
    assert joint_posterior(Network(), []).values == 1
    assert joint_posterior(example("burglary"), [], {"Alarm": "true"}).values == 1


def test_variables_with_one_state(route):
    net = Network(
        [
            Variable("K", ["only"], table=[1]),
            binary("A", 0.3),
            Variable("B", ["0", "1"], ["K", "A"], [[[0.9, 0.1], [0.2, 0.8]]]),
            Variable("L", ["only"], ["B"], [[1], [1]]),
        ]
    )
    for evidence in {"B": "1"}, {"K": "only", "L": [0.5], "B": [1, 3]}:
        result = posteriors(net, evidence)
        assert result["K"] == result["L"] == {"only": 1}
        assert result.log_evidence == pytest.approx(math.log(enumerate_joint(net, evidence).sum()))
        expected = enumerate_posterior(net, "BKA", evidence)
        np.testing.assert_allclose(joint_posterior(net, list("BKA"), evidence).values, expected)


def test_impossible_evidence_names_only_the_findings_in_conflict():
    net = Network([binary("A", 0.3), binary("B", [0, 1], ["A"]), binary("C", 0.5)])
    with pytest.raises(ImpossibleEvidence, match=r"^A = 0 and B = 1 cannot hold together in"):
        joint_posterior(net, "C", {"A": "0", "C": "1", "B": "1"})
    with pytest.raises(ImpossibleEvidence, match=r"^B = 1 is impossible after do\(A = 0\)\.$"):
        posteriors(net, {"B": "1", "C": "0"}, do={"A": "0", "C": "0"})


def test_bad_queries_are_refused():
    net = example("burglary")
    for bad in {"Alarm": "maybe"}, {"Alarms": "true"}, ["Alarm"]:
        with pytest.raises(InvalidQuery, match="Alarm"):
            posteriors(net, do=bad)
        with pytest.raises(InvalidQuery, match="Alarm"):
            posteriors(net, bad)
    with pytest.raises(InvalidQuery, match="policy"):
        posteriors(Network([Decision("D", ["go", "stay"])]))


def test_editing_a_table_or_intervening_plans_nothing_again(monkeypatch):
    monkeypatch.setattr(joint_table, "MOST_VARIABLES", 0)
    net = example("burglary")
    posteriors(net)
    monkeypatch.delattr(contraction, "Pairing")
    edited = net.replace(net["Burglary"].replace(table=[0.4, 0.6]))
    assert posteriors(edited)["Burglary"]["true"] == pytest.approx(0.4)
    assert posteriors(net, do={"Alarm": "true"})["JohnCalls"]["true"] == pytest.approx(0.9)
    assert posteriors(net)["Burglary"]["true"] == pytest.approx(0.001)


def test_threads_can_share_a_network():
    rng = np.random.default_rng(0)
    net = random_network(rng, random_graph(rng, 22, density=0.25))
    cases = [{name: state} for name in net for state in "01"]
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(lambda case: posteriors(net, case), cases))
    for case, result in zip(cases, together, strict=True):
        alone = posteriors(net, case)
        for name in net:
            np.testing.assert_allclose(result.vector(name), alone.vector(name), rtol=1e-12)
