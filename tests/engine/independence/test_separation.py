from itertools import islice, pairwise

import networkx as nx
import numpy as np
import pytest

from engine import Graph, InvalidQuery
from engine.independence import bayes_ball, d_separated, explain, explanation, trails
from tests.engine.independence.oracles import (
    all_dags,
    all_queries,
    digraph,
    literal_trails,
    random_query,
)
from tests.support import example, random_graph


def grid(side):
    names = [[f"{row},{column}" for column in range(side)] for row in range(side)]
    lines = [*names, *zip(*names, strict=True)]
    return Graph([n for row in names for n in row], [e for line in lines for e in pairwise(line)])


def edges_of_active(graph, literal):
    steps = (step for nodes, active in literal.items() if active for step in pairwise(nodes))
    return {step if graph.has_edge(*step) else step[::-1] for step in steps}


@pytest.mark.parametrize("size", [2, 3, 4])
def test_every_query_on_every_small_dag_agrees_with_networkx(size):
    for graph in all_dags(size):
        dag = digraph(graph)
        for x, y, z in all_queries(graph.nodes):
            expected = nx.is_d_separator(dag, x, y, z)
            assert d_separated(graph, x, y, z) == d_separated(graph, y, x, z) == expected


def test_random_larger_graphs_agree_with_networkx():
    rng = np.random.default_rng(0)
    verdicts = []
    for _ in range(300):
        graph = random_graph(rng, size := int(rng.integers(6, 40)), 2.2 / size)
        x, y, z = random_query(rng, graph)
        verdicts.append(nx.is_d_separator(digraph(graph), x, y, z))
        assert d_separated(graph, x, y, z) == explain(graph, x, y, z).separated == verdicts[-1]
    assert 0.2 < np.mean(verdicts) < 0.8


def test_the_tuned_test_agrees_with_the_plain_bayes_ball():
    rng, verdicts = np.random.default_rng(4), []
    for _ in range(400):
        graph = random_graph(rng, size := int(rng.integers(8, 30)), 2.2 / size)
        x, y, z = random_query(rng, graph)
        soft = [graph.nodes[i] for i in rng.choice(size, rng.integers(3), replace=False)]
        verdicts.append(y <= set(bayes_ball(graph, x, z, soft=soft).separated))
        assert d_separated(graph, x, y, z, soft=soft) == verdicts[-1]
    assert 0.2 < np.mean(verdicts) < 0.8


def test_a_soft_finding_acts_like_an_observed_child():
    rng = np.random.default_rng(1)
    for _ in range(300):
        graph = random_graph(rng, 7, 0.3)
        x, y, z = random_query(rng, graph)
        soft = graph.nodes[rng.integers(7)]
        dag = digraph(graph)
        dag.add_edge(soft, "child")
        expected = nx.is_d_separator(dag, x, y, z | {"child"})
        assert d_separated(graph, x, y, z, soft=soft) == expected
        assert explain(graph, x, y, z, soft=soft).separated == expected


def test_trails_and_highlights_match_the_definition():
    rng = np.random.default_rng(2)
    for _ in range(300):
        graph = random_graph(rng, int(rng.integers(4, 9)), 0.42)
        x, y, z = random_query(rng, graph)
        literal = literal_trails(graph, x, y, z)
        found = list(trails(graph, x, y, z))
        assert sorted((trail.nodes, trail.active) for trail in found) == sorted(literal.items())
        assert [len(trail.nodes) for trail in found] == sorted(map(len, literal))
        active = [trail.nodes for trail in trails(graph, x, y, z, active_only=True)]
        assert sorted(active) == sorted(nodes for nodes in literal if literal[nodes])
        why = explain(graph, x, y, z, listed=3)
        assert why.active_edges == edges_of_active(graph, literal)
        assert not why.undecided_edges
        assert why.all_listed == (len(literal) <= 3)
        if active:
            assert literal[why.witness.nodes]
            assert len(why.witness.nodes) == min(map(len, active))


def test_a_search_cut_short_says_which_edges_it_left_undecided(monkeypatch):
    monkeypatch.setattr(explanation, "SEARCH_STEPS", 5)
    rng = np.random.default_rng(3)
    cut_short = 0
    for _ in range(100):
        graph = random_graph(rng, 8, 0.45)
        x, y, z = random_query(rng, graph)
        truth = edges_of_active(graph, literal_trails(graph, x, y, z))
        why = explain(graph, x, y, z)
        assert why.active_edges <= truth <= why.active_edges | why.undecided_edges
        cut_short += bool(why.undecided_edges)
    assert cut_short > 20


def test_an_edge_that_only_a_walk_crosses_is_not_lit():
    why = explain(Graph.parse("A -> B -> C; B -> D"), "A", "C", "D")
    assert why.active_edges == {("A", "B"), ("B", "C")}


@pytest.mark.parametrize(
    ("text", "given", "soft", "expected"),
    [
        ("A -> M -> B", "", "", ("chain", True, "unobserved", "")),
        ("A <- M <- B", "M", "", ("chain", False, "observed", "")),
        ("A <- M -> B", "", "M", ("fork", True, "unobserved", "")),
        ("A <- M -> B", "M", "", ("fork", False, "observed", "")),
        ("A -> M <- B; M -> D", "", "", ("collider", False, "unobserved", "")),
        ("A -> M <- B; M -> D", "MD", "", ("collider", True, "observed", "")),
        ("A -> M <- B; M -> D -> E", "E", "", ("collider", True, "descendant observed", "MDE")),
        ("A -> M <- B; M -> D", "", "D", ("collider", True, "soft finding", "MD")),
        ("A -> M <- B", "", "M", ("collider", True, "soft finding", "M")),
    ],
)
def test_the_reason_at_an_inner_node(text, given, soft, expected):
    [trail] = trails(Graph.parse(text), "A", "B", list(given), soft=list(soft))
    [at] = trail.junctions
    assert (at.shape, at.passes, at.reason, "".join(at.descent)) == expected


def test_blocked_trails_stop_at_their_first_blocker():
    why = explain(Graph.parse("X -> A -> B <- Y; X -> C <- Y"), "X", "Y", "A")
    assert [str(trail) for trail in why.trails] == ["X → C ← Y", "X → A → B ← Y"]
    assert {name: at.shape for name, at in why.stops.items()} == {"A": "chain", "C": "collider"}


def test_exponentially_many_trails_delay_nothing():
    graph = grid(30)
    assert [len(t.nodes) for t in islice(trails(graph, "0,0", "29,29"), 50)] == [59] * 50
    why = explain(graph, "0,29", "29,0")
    assert why.witness.active
    assert not why.all_listed
    dead_end = Graph([*graph.nodes, "Y"], [*graph.edges, ("15,15", "Y")])
    assert [trail.nodes for trail in trails(dead_end, "15,15", "Y")] == [("15,15", "Y")]


def test_ten_thousand_nodes_need_no_recursion():
    names = [f"V{i}" for i in range(10_000)]
    chain = Graph(names, pairwise(names))
    assert d_separated(chain, "V0", "V9999", "V5000")
    assert len(explain(chain, "V0", "V9999").active_edges) == 9_999


def test_a_network_stands_for_its_graph_and_a_hidden_cause_connects():
    assert not d_separated(example("burglary"), "Burglary", "Earthquake", ["JohnCalls"])
    assert not d_separated(Graph.parse("A -> B -> C -> D; B <-> D"), "A", "D", "C")
    assert d_separated(Graph.parse("A -> B"), "A", [])


@pytest.mark.parametrize("ask", [d_separated, trails, explain])
@pytest.mark.parametrize(
    ("query", "message"),
    [
        (("A", "A"), "A is in both X and Y"),
        (("A", ["B", "Cause"], "Cause"), "Cause is in both Y and Z"),
        (("A", "B", "U_A_B"), "U_A_B is hidden"),
        (("A", "B", "cause"), "Did you mean Cause"),
    ],
)
def test_a_senseless_query_is_refused_at_once(ask, query, message):
    with pytest.raises(InvalidQuery, match=message):
        ask(Graph.parse("A <-> B <- Cause"), *query)
