"""Work that yields, and the curves and counts that the pages draw."""

from itertools import combinations

import numpy as np
import pytest

from engine import Graph, Network
from engine.independence.chain_rule import parameter_counts, partly_simplified
from engine.independence.counting import class_size_work
from engine.independence.explanation import explain_work
from engine.independence.imaps import judge_map_work, minimal_imap_work, perfect_map_work
from engine.independence.joint_table import format_joint, parse_joint_work
from engine.independence.noise import gap_curves, with_noise
from engine.independence.numeric import independent_work
from engine.independence.query import Query
from engine.independence.searching import first
from engine.independence.statements import independence_search, minimal_independence_search
from engine.work import finish
from tests.support import enumerate_posterior, example, random_graph, random_network

LADDER = Graph.parse("A -> B, C; B -> C, D; C -> D, E; D -> E")


@pytest.mark.parametrize(
    "start",
    [
        lambda net: minimal_imap_work(net, list("EDCBA")),
        lambda net: judge_map_work(net, LADDER),
        perfect_map_work,
        lambda net: class_size_work(LADDER),
        lambda net: explain_work(Query.of(net, "A", "E")),
        lambda net: independent_work(Network.uniform(LADDER), "A", "E", "C", {}),
        lambda net: parse_joint_work(format_joint(net)),
    ],
)
def test_progress_is_reported_and_never_falls(start):
    shares = [progress.done for progress in start(random_network(np.random.default_rng(0), LADDER))]
    assert len(shares) >= 3
    assert shares == sorted(shares) and shares[0] >= 0 and shares[-1] <= 1


@pytest.mark.parametrize("search", [independence_search, minimal_independence_search])
def test_a_search_that_finds_nothing_still_pauses(search):
    graph = Graph.parse("; ".join(f"{a} <-> {b}" for a, b in combinations("ABCD", 2)))
    assert finish(first(search(graph), 5)) == []
    assert len(list(first(search(graph), 5))) >= 6


def test_work_that_is_dropped_leaves_nothing_half_done():
    net = random_network(np.random.default_rng(1), LADDER)
    dropped = perfect_map_work(net)
    while next(dropped).done < 0.4:
        pass
    dropped.close()
    assert sorted(map(sorted, finish(perfect_map_work(net)).skeleton)) == sorted(
        map(sorted, LADDER.edges)
    )


def test_gap_curves_match_enumeration():
    net, epsilons = example("portfolio"), [0.03, 0.2, 0.45]
    net = net.replace(net["A"].replace(table=[0.3, 0.7]))

    def check_at(epsilon):
        return independent_work(with_noise(net, ["C"], epsilon), "A", "B", "D", {})

    curves = finish(gap_curves(check_at, epsilons, 2))
    for state, curve in zip(net["D"].states, curves, strict=True):
        for epsilon, gap in zip(epsilons, curve, strict=True):
            table = [[[1 - epsilon, epsilon]] * 2, [[1 - epsilon, epsilon], [epsilon, 1 - epsilon]]]
            noisy = net.replace(net["C"].replace(table=table))
            joint = enumerate_posterior(noisy, ["A", "B"], {"D": state})
            assert gap == pytest.approx(abs(joint - np.outer(joint.sum(1), joint.sum(0))).max())


def test_an_epsilon_that_makes_the_findings_impossible_leaves_a_break_in_the_curve():
    net, seen = example("portfolio"), {"C": "0", "D": "1"}
    [curve] = finish(
        gap_curves(
            lambda e: independent_work(with_noise(net, ["C", "D"], e), "A", "B", (), seen),
            [0, 0.1],
            1,
        )
    )
    assert curve[0] is None and curve[1] > 0


def test_parameters_run_from_the_full_joint_down_to_the_network():
    rng = np.random.default_rng(2)
    for _ in range(20):
        net = random_network(rng, random_graph(rng, 5, 0.4))
        graph = Graph(net.graph.topological_order, net.graph.edges)
        totals = [
            sum(parameter_counts(net, partly_simplified(graph, done)).values()) for done in range(6)
        ]
        assert totals[0] == np.prod(net.shape(net)) - 1
        assert totals[-1] == sum(node.table[..., 1:].size for node in net.values())
        assert totals == sorted(totals, reverse=True)
