from collections import defaultdict
from itertools import combinations, islice, pairwise
from math import factorial

import networkx as nx
import numpy as np
import pytest

from engine import Graph, TooLarge
from engine.independence import (
    class_size,
    difference,
    equivalence_class,
    equivalent,
    reversible_edges,
)
from tests.engine.independence.oracles import all_dags, all_queries, digraph
from tests.support import random_graph


def signature(graph):
    links = frozenset(map(frozenset, graph.edges))
    couples = ((frozenset(p), n) for n in graph for p in combinations(graph.parents_of[n], 2))
    return links, frozenset(couple for couple in couples if couple[0] not in links)


@pytest.mark.parametrize(
    ("size", "dags", "classes"),
    [(1, 1, 1), (2, 3, 2), (3, 25, 11), (4, 543, 185), (5, 29281, 8782)],
)
def test_the_classes_on_up_to_five_nodes(size, dags, classes):
    groups = defaultdict(list)
    for graph in all_dags(size):
        groups[signature(graph)].append(graph)
    assert (sum(map(len, groups.values())), len(groups)) == (dags, classes)
    for members in groups.values():
        graph = members[len(members) // 2]
        found = list(equivalence_class(graph))
        assert len(found) == len(members) == class_size(graph)
        assert found[0] == graph
        assert set(found) == set(members)
        turning = {edge for edge in graph.edges if any(edge not in m.edges for m in members)}
        assert set(reversible_edges(graph)) == turning


def test_equivalent_means_the_same_separations_and_the_reason_is_one_of_them():
    rng = np.random.default_rng(0)
    by_skeleton = sorted(all_dags(4), key=lambda graph: sorted(map(sorted, graph.edges)))
    kinds = set()
    for first in rng.integers(len(by_skeleton) - 3, size=100):
        pair = by_skeleton[first], by_skeleton[first + rng.integers(1, 4)]
        a, b = map(digraph, pair)
        queries = all_queries(pair[0].nodes)
        same = all(nx.is_d_separator(a, *q) == nx.is_d_separator(b, *q) for q in queries)
        assert equivalent(*pair) == same
        if why := difference(*pair):
            kinds.add(why.kind)
            query = set(why.statement.x), set(why.statement.y), set(why.statement.given)
            in_first = why.in_first == (why.kind == "collider")
            assert [nx.is_d_separator(dag, *query) for dag in (a, b)] == [in_first, not in_first]
    assert kinds == {"link", "collider"}
    assert difference(Graph.parse("A"), Graph.parse("A; B")).nodes == ("B",)


def test_counting_agrees_with_listing_on_larger_chordal_graphs():
    rng = np.random.default_rng(1)
    for _ in range(60):
        parents = {"V0": []}
        for i in range(1, 9):
            anchor = f"V{rng.integers(i)}"
            parents[f"V{i}"] = [anchor, *(p for p in parents[anchor] if rng.random() < 0.75)]
        graph = Graph(parents, [(p, child) for child in parents for p in parents[child]])
        for each in (graph, random_graph(rng, 8, 0.6)):
            assert class_size(each) == sum(1 for _ in equivalence_class(each))


def test_huge_classes_are_counted_and_listed_lazily():
    names = [f"V{i}" for i in range(10_000)]
    complete = Graph(names[:30], combinations(names[:30], 2))
    assert class_size(complete) == factorial(30)
    assert len(set(islice(equivalence_class(complete), 40))) == 40
    assert class_size(Graph(names, pairwise(names))) == 10_000
    with pytest.raises(TooLarge, match="limit"):
        class_size(Graph(names, [*pairwise(names), ("V0", "V2")]))


def test_a_node_with_thousands_of_parents():
    causes = [f"V{i}" for i in range(5000)]
    star = Graph([*causes, "Y"], [(name, "Y") for name in causes])
    assert equivalent(star, star.with_edges(star.edges[::-1]))
    assert not equivalent(star, star.with_edges([*star.edges[:-1], ("Y", causes[-1])]))
