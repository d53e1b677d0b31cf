"""Bayes ball, the moral graph, separators, blankets and lists of statements."""

from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pytest

from engine import Graph, TooLarge
from engine.independence import (
    all_independences,
    bayes_ball,
    local_independence,
    markov_blanket,
    minimal_independences,
    minimal_separators,
    moral_graph,
)
from tests.engine.independence.oracles import digraph, random_query
from tests.support import example, random_graph


def cases(seed, count=150, size=8, density=0.3):
    rng = np.random.default_rng(seed)
    for _ in range(count):
        graph = random_graph(rng, size, density)
        yield graph, digraph(graph), *random_query(rng, graph)


def test_the_ball_misses_exactly_the_separated_nodes():
    for graph, dag, x, _, z in cases(0):
        search = bayes_ball(graph, x, z)
        others = set(graph.nodes) - x - z
        assert set(search.separated) == {n for n in others if nx.is_d_separator(dag, x, n, z)}
        assert set(search.marked) == z.union(*(nx.ancestors(dag, name) for name in z))
        assert len({(v.node, v.from_parent) for v in search.visits}) == len(search.visits)
        assert all(graph.has_edge(*visit.edge) for visit in search.visits[len(x) :])


def test_the_ball_bounces_at_a_collider_with_an_observed_descendant():
    search = bayes_ball(Graph.parse("A -> C <- B; C -> D"), "A", "D")
    steps = [(v.node, v.from_parent, v.to_parents, v.to_children) for v in search.visits]
    assert steps[:4] == [
        ("A", False, True, True),
        ("C", True, True, True),
        ("B", False, True, True),
        ("D", True, True, False),
    ]


def test_the_moral_graph_gives_the_same_verdict():
    for graph, dag, x, y, z in cases(1):
        moral = moral_graph(graph, x, y, z)
        expected = nx.moral_graph(dag.subgraph(graph.ancestors(x | y | z)))
        links = moral.edges + moral.marriages
        assert sorted(map(sorted, links)) == sorted(map(sorted, expected.edges))
        assert (not moral.path) == nx.is_d_separator(dag, x, y, z)
        assert all(expected.has_edge(*step) for step in pairwise(moral.path))
        assert z.isdisjoint(moral.path)


def test_minimal_separators_match_a_search_of_all_subsets():
    several = 0
    for number, (graph, dag, x, y, barred) in enumerate(cases(2, 200, 9, 0.33)):
        x, y, barred = ({min(x)}, {min(y)}, set()) if number % 2 else (x, y, barred)
        allowed = sorted(set(graph.nodes) - x - y - barred)
        expected = []
        for size in range(len(allowed) + 1):
            for z in map(set, combinations(allowed, size)):
                if not any(z > less for less in expected) and nx.is_d_separator(dag, x, y, z):
                    expected.append(z)
        found = list(minimal_separators(graph, x, y, allowed))
        assert sorted(map(sorted, found)) == sorted(map(sorted, expected))
        several += len(found) > 1
    assert several > 10


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("R -> P -> X; R -> Q -> X; R -> Y", [("P", "Q"), ("R",)]),
        ("X -> C <- Y", [()]),
        ("X -> Y", []),
        ("X <-> Y", []),
        ("X <- A <-> Y", [("A",)]),
    ],
)
def test_the_empty_separator_is_not_the_lack_of_one(text, expected):
    assert sorted(minimal_separators(Graph.parse(text), "X", "Y")) == expected


def test_a_soft_finding_changes_the_separators():
    graph = Graph.parse("X -> C <- A -> Y")
    assert list(minimal_separators(graph, "X", "Y", soft="C")) == [("A",)]


def test_blanket_and_local_independence_hold_and_the_blanket_is_minimal():
    for graph, dag, x, _, _ in cases(3, 60):
        node = min(x)
        assert sorted(markov_blanket(graph, node).nodes) == sorted(nx.moral_graph(dag)[node])
        local = local_independence(graph, node)
        assert nx.is_d_separator(dag, node, set(local.y), set(local.given))
        assert {node, *local.y, *local.given} == set(dag) - nx.descendants(dag, node)


def test_lists_of_independences():
    graph = Graph.parse("A -> C <- B; C -> D")
    assert list(map(str, minimal_independences(graph))) == ["A ⊥ B", "A ⊥ D | C", "B ⊥ D | C"]
    assert list(map(str, all_independences(graph)))[3:] == ["A ⊥ D | C, B", "B ⊥ D | A, C"]
    assert str(local_independence(example("student"), "Letter")).endswith("| Grade")
    with pytest.raises(TooLarge, match="limit is 12"):
        all_independences(Graph([f"V{i}" for i in range(13)]))
