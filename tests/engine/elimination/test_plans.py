from collections import Counter
from itertools import permutations

import networkx as nx
import numpy as np
import pytest

from engine import Graph, InvalidQuery, Network, TooLarge
from engine.inference.elimination import (
    Cost,
    Problem,
    applicable,
    flat_enumeration,
    make_plan,
    nested_enumeration,
)
from engine.inference.elimination.orders import is_polytree
from tests.support import example, random_graph, random_network


def random_problem(seed, size=7):
    rng = np.random.default_rng(seed)
    net = random_network(rng, random_graph(rng, size), max_states=4)
    return Problem.of(net, ["V0", "V1"][: 1 + seed % 2], {"V2": "0"}, prune=())


def test_the_costs_of_the_burglary_query():
    calls = {"JohnCalls": "true", "MaryCalls": "true"}
    problem = Problem.of(example("burglary"), "Burglary", calls)
    assert flat_enumeration(problem) == Cost(8, 8 * 4, 6)
    assert nested_enumeration(problem) == Cost(2, 8 * 2 + 4 + 2, 6)
    assert make_plan(problem, ["Alarm", "Earthquake"]).cost == Cost(8, 8 * 2 + 4 + 2, 4 + 2)


@pytest.mark.parametrize("seed", range(10))
def test_nested_enumeration_counts_what_the_recursion_does(seed):
    problem, done = random_problem(seed), Counter()

    def visit(assigned, factors, rest):
        waiting = [scope for scope in factors if not assigned.issuperset(scope)]
        done["*"] += len(factors) - len(waiting) + bool(rest) - 1
        if rest:
            done["+"] += problem.sizes[rest[0]] - 1
            for _ in range(problem.sizes[rest[0]]):
                visit(assigned | {rest[0]}, waiting, rest[1:])

    inward = [name for name in problem.net.graph.topological_order if name in problem.summed]
    for _ in range(problem.entries(problem.query)):
        visit(set(problem.query), [source.scope for source in problem.sources], inward)
    assert nested_enumeration(problem)[1:] == (done["*"], done["+"])


@pytest.mark.parametrize("seed", range(16))
def test_no_order_beats_the_optimal_one(seed):
    problem = random_problem(seed)

    def rank(plan):
        return plan.cost.largest, plan.cost.operations

    best = min(rank(make_plan(problem, order)) for order in permutations(problem.summed))
    assert rank(make_plan(problem, heuristic="optimal")) == best


@pytest.mark.parametrize("seed", range(20))
def test_leaves_to_root_makes_nothing_larger_than_a_table(seed):
    rng = np.random.default_rng(seed)
    names = [f"V{i}" for i in range(25)]
    edges = [(names[i], names[rng.integers(i)])[:: rng.choice([1, -1])] for i in range(1, 25)]
    net = random_network(rng, Graph(names, edges))
    problem = Problem.of(net, names[seed], {"V24": "0", "V21": "1"}, prune=())
    plan = make_plan(problem, heuristic="leaves-to-root")
    assert sorted(plan.order) == sorted(problem.summed)
    assert plan.cost.largest <= max(node.table.size for node in net.values())


@pytest.mark.parametrize("seed", range(20))
def test_polytrees_and_cliques_agree_with_networkx(seed):
    graph = random_graph(np.random.default_rng(seed), 8, 0.27)
    assert is_polytree(graph.edges) == (not nx.cycle_basis(nx.Graph(list(graph.edges))))
    plan = make_plan(Problem.of(Network.uniform(graph), "V0", prune=()), graph.nodes[1:])
    directed = nx.DiGraph(list(graph.edges))
    directed.add_nodes_from(graph.nodes)
    induced = nx.moral_graph(directed)
    induced.add_edges_from(edge for step in plan.induced for edge in step.fill)
    cliques = {frozenset(clique.scope) for clique in plan.clique_tree.cliques}
    assert cliques == set(nx.chordal_graph_cliques(induced))
    assert plan.width == nx.chordal_graph_treewidth(induced)


def test_a_heuristic_that_does_not_apply_says_why():
    loop = Problem.of(example("sprinkler"), "WetGrass")
    long = Problem.of(Network.uniform(Graph.parse(" -> ".join("ABCDEFGHIJKLMN"))), "N")
    assert "leaves-to-root" not in applicable(loop)
    assert "optimal" not in applicable(long)
    with pytest.raises(InvalidQuery, match="polytree"):
        make_plan(loop, heuristic="leaves-to-root")
    with pytest.raises(TooLarge, match="at most 12"):
        make_plan(long, heuristic="optimal")
