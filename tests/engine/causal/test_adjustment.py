"""Adjustment sets, against networkx and against the effect itself."""

from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pytest

from engine import Graph
from engine.causal.adjustment import adjustment_work, back_door_sets
from engine.work import finish
from tests.support import enumerate_posterior, random_graph, random_network


def case(seed):
    rng = np.random.default_rng(seed)
    graph = random_graph(rng, 6, 0.5)
    y = graph.topological_order[-1 - seed % 2]
    others = [name for name in graph.nodes if name != y]
    x, rest = others[: 1 + seed % 3 // 2], others[1 + seed % 3 // 2 :]
    graph = Graph(graph.nodes, graph.edges, rest[: seed % 4 // 3])
    subsets = [z for size in range(len(rest) + 1) for z in combinations(rest, size)]
    return rng, graph, x, y, subsets


def meets_back_door(graph, x, y, z):
    whole = nx.DiGraph(graph.edges)
    whole.add_nodes_from(graph.nodes)
    barred = graph.hidden.union(*(nx.descendants(whole, name) for name in x))
    whole.remove_edges_from(list(whole.out_edges(x)))
    return barred.isdisjoint(z) and nx.is_d_separator(whole, set(x), {y}, set(z))


@pytest.mark.parametrize("seed", range(60))
def test_a_set_is_valid_just_when_its_formula_gives_the_effect(seed):
    rng, graph, x, y, subsets = case(seed)
    net = random_network(rng, graph, max_states=2)
    truth = enumerate_posterior(net, [y], do=dict.fromkeys(x, "1"))[0]
    for z in subsets:
        found = finish(adjustment_work(graph, [y], x, z))
        joint = enumerate_posterior(net, [y, *z], dict.fromkeys(x, "1"))
        value = (joint[0] / joint.sum(0) * enumerate_posterior(net, z)).sum()
        assert found.valid == (abs(value - truth) < 1e-12 and graph.hidden.isdisjoint(z)), z
        assert (found.valid and not found.descendants) == meets_back_door(graph, x, y, z), z
        for name, path in found.descendants.items():
            assert (path[0] in x, path[-1]) == (True, name)
            assert set(pairwise(path)) <= set(graph.edges)
        if (trail := found.trails.witness) and not found.descendants:
            assert trail.edges[0][1] in x


@pytest.mark.parametrize("seed", range(120))
def test_every_minimal_set_is_listed_once(seed):
    _, graph, x, y, subsets = case(seed)
    good = [set(z) for z in subsets if meets_back_door(graph, x, y, z)]
    minimal = [sorted(z) for z in good if not any(other < z for other in good)]
    assert sorted(map(sorted, back_door_sets(graph, frozenset(x), frozenset([y])))) == sorted(
        minimal
    )
