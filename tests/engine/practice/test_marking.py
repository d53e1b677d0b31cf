"""Every kind's marking, against networkx, enumeration, or the definition."""

import math
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from engine import EngineError, Graph, Network
from engine.practice import NO_SET, Weight, ask
from tests.support import binary, enumerate_posterior, example, random_graph, random_network


def questions(kind, count=6):
    """At every level: on generated graphs, an example, hidden nodes, and parts of a large one."""
    rng = np.random.default_rng(3)
    hidden = Graph.parse("A -> B -> C -> D; B <-> D; A -> E -> F; G -> F")
    networks = [None, example("asia"), random_network(rng, hidden)]
    networks.append(random_network(rng, random_graph(rng, 40, 0.06), zeros=0.1))
    return [
        ask(kind, level, seed, 1, net)
        for net in networks
        for level in (1, 2, 3)
        for seed in range(count)
    ]


def digraph(graph):
    made = nx.DiGraph(graph.edges)
    made.add_nodes_from(graph.nodes)
    return made


def subsets(names):
    return [part for size in range(len(names) + 1) for part in combinations(names, size)]


def test_separation():
    for q in questions("separation"):
        separated = nx.is_d_separator(digraph(q.network.graph), q.x, q.y, set(q.given))
        assert (q.is_right("yes"), q.is_right("no")) == (separated, not separated)
        assert q.network.graph.hidden.isdisjoint(q.given)


def test_every_separating_set_is_right_and_no_other():
    for q in questions("separator", 3):
        graph = digraph(q.network.graph)
        offered = [n for n in q.network.graph.observed if n not in (q.x, q.y)]
        works = {z: nx.is_d_separator(graph, q.x, q.y, set(z)) for z in subsets(offered)}
        assert {z: q.is_right(z) for z in works} == works
        assert q.is_right(NO_SET) == (not any(works.values()))
        assert q.is_right(q.solution)
        assert not any(q.is_right((name,)) for name in (q.x, "unknown", *q.network.graph.hidden))


def test_blanket():
    for q in questions("blanket"):
        blanket = tuple(nx.moral_graph(digraph(q.network.graph))[q.node])
        assert q.is_right(blanket[::-1])
        assert not q.is_right(blanket[1:])
        assert not q.is_right(q.choices)


def test_belief():
    for q in questions("belief"):
        (x, state), net = q.target, q.network
        before, after = (
            enumerate_posterior(net, [x], evidence)[net[x].index(state)]
            for evidence in (q.known, {**q.known, q.finding[0]: q.finding[1]})
        )
        assert (q.before, q.after) == pytest.approx((before, after))
        change = round(after - before, 9)
        assert q.solution == ("stay" if change == 0 else "rise" if change > 0 else "fall")
        separated = nx.is_d_separator(digraph(net.graph), x, q.finding[0], set(q.known))
        assert separated == (q.solution == "stay")


def test_elimination():
    for q in questions("elimination"):
        factors = [set(node.family) - set(q.observed) for node in q.network.values()]
        for name in (*q.earlier, q.variable):
            used = [factor for factor in factors if name in factor]
            factors = [f for f in factors if name not in f] + [set().union(*used) - {name}]
        assert q.is_right(tuple(factors[-1]))
        assert not q.is_right(q.choices)
        assert len(q.tables_used) + len(q.factors_used) == len(used)


def test_a_weight_is_the_joint_over_the_chance_of_the_draw():
    for q in questions("weight"):
        net, sample = q.network, q.sample
        entry = {
            name: node.table[tuple(net[member].index(sample[member]) for member in node.family)]
            for name, node in net.items()
        }
        drawn = math.prod(p for name, p in entry.items() if name not in q.observed)
        assert drawn > 0
        assert q.weight == pytest.approx(math.prod(entry.values()) / drawn)


def test_the_entries_shown_are_enough_to_find_the_weight():
    for q in questions("weight"):
        shown = {entry[:3]: float(f"{entry.probability:.4g}") for entry in q.entries}
        product = 1.0
        for name, state, given, _ in q.factors:
            others = [(name, other, given) for other in q.network[name].states if other != state]
            product *= shown.get((name, state, given)) or 1 - sum(map(shown.__getitem__, others))
        assert all(q.is_right(f"{product:.{figures}g}") for figures in (2, 3, 4, 9))


def weighing(weight):
    return Weight(Network([binary("A", weight)]), {"A": "1"}, ("A",), ())


@pytest.mark.parametrize(
    ("weight", "right", "wrong"),
    [
        (0.126, ["0.126", " ,126 ", "0.13", "12.6%", "13 %", "63/500"], ["0.12", "0.1", "0.127"]),
        (0.125, ["0.12", "0.13", "1/8", "⅛"], ["0.14", "0.124", "1/7"]),
        (0.2, ["0.2", "0.20", "1/5"], ["0.21", "0.19", "2", "0"]),
        (0.0996, ["0.1", "0.10"], ["0.099"]),
        (0.000594, ["5.9e-4", "0.00059"], ["0.0006", "0.001", "0", "0.00"]),
        (1 / 3, ["1/3", "0.33", "0.3333"], ["0.3", "0.34"]),
    ],
)
def test_a_weight_may_be_rounded_to_two_figures(weight, right, wrong):
    assert [text for text in right + wrong if weighing(weight).is_right(text)] == right


@pytest.mark.parametrize("text", ["", "  ", "half", "-0.2", "1/0"])
def test_what_is_no_weight_is_refused_rather_than_marked(text):
    with pytest.raises(EngineError):
        weighing(0.2).is_right(text)


def test_equivalent_graphs_have_the_same_separations():
    for q in questions("equivalence", 2):
        first, second = digraph(q.network.graph), digraph(q.other)
        assert set(first.edges) != set(second.edges)
        # Each graph's local independences imply all of its others.
        same = all(
            nx.is_d_separator(b, node, others, set(a.pred[node]))
            for a, b in ((first, second), (second, first))
            for node in a
            if (others := set(a) - {node, *a.pred[node], *nx.descendants(a, node)})
        )
        assert q.solution == ("yes" if same else "no")
