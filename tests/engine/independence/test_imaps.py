from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

from engine import Graph, InvalidNetwork, InvalidQuery, Network, TooLarge, Variable, editing
from engine.independence import (
    equivalent,
    format_joint,
    judge_map,
    minimal_imap,
    parse_joint,
    perfect_map,
)
from tests.engine.independence.oracles import all_dags, all_queries, digraph
from tests.support import (
    AWKWARD_NAMES,
    binary,
    enumerate_joint,
    enumerate_posterior,
    example,
    random_graph,
    random_network,
)

XOR = Network([binary("A", 0.5), binary("B", 0.5), binary("C", [0, 1, 1, 0], "AB")])


def two_by_two(*cells):
    rows = (f"{i // 2} {i % 2} {cell}" for i, cell in enumerate(cells))
    return parse_joint("X Y P\n" + "\n".join(rows))


def statements_of(net):
    """I(P), by comparing P(x, y, z) P(z) with P(x, z) P(y, z)."""
    found = set()
    for x, y, z in all_queries(list(net)):
        sets = [sorted(z), sorted(x), sorted(y)]
        p = enumerate_posterior(net, [name for names in sets for name in names])
        p = p.reshape([int(np.prod(net.shape(names))) for names in sets])
        left = p * p.sum((1, 2), keepdims=True)
        if np.allclose(left, p.sum(1, keepdims=True) * p.sum(2, keepdims=True), 1e-9, 0):
            found.add(tuple(map(frozenset, (x, y, z))))
    return found


def separations_of(graph):
    dag = digraph(graph)
    queries = all_queries(graph.nodes)
    return {tuple(map(frozenset, query)) for query in queries if nx.is_d_separator(dag, *query)}


@pytest.mark.parametrize(
    ("cells", "kinds"),
    [
        ((0.08, 0.32, 0.12, 0.48), ["perfect", "i-map", "i-map"]),
        ((0.4, 0.3, 0.2, 0.1), ["none", "perfect", "perfect"]),
    ],
)
def test_the_three_graphs_on_two_nodes(cells, kinds):
    graphs = map(Graph.parse, ["X; Y", "X -> Y", "X <- Y"])
    assert [judge_map(two_by_two(*cells), graph).kind for graph in graphs] == kinds


@pytest.mark.parametrize(
    ("name", "initials", "edges", "parameters"),
    [
        ("burglary", "BEAJM", 4, 10),
        ("burglary", "MJABE", 6, 13),
        ("burglary", "MJEBA", 10, 31),
        ("student", "DISGL", 4, 15),
        ("student", "LSGID", 7, None),
        ("student", "LDSIG", 9, None),
    ],
)
def test_the_minimal_imap_depends_on_the_order(name, initials, edges, parameters):
    net = example(name)
    graph = minimal_imap(net, sorted(net, key=lambda name: initials.index(name[0])))
    adopted = editing.rewired(net, graph)
    assert len(graph.edges) == edges
    assert parameters in (None, adopted.parameter_count)
    assert enumerate_posterior(adopted, list(net)) == pytest.approx(enumerate_joint(net), rel=1e-12)


def test_a_deterministic_node_does_not_disturb_the_networks_own_order():
    net = example("asia")
    assert minimal_imap(net, net.graph.topological_order) == net.graph


def test_xor_has_no_perfect_map():
    search = perfect_map(XOR)
    assert search.graph is None
    assert str(search.verdict.statement) == "C ⊥ A, B"
    assert str(judge_map(XOR, XOR.graph).statement) == "A ⊥ C"


def test_a_loop_of_four_has_no_perfect_map():
    def weight(bits):
        return np.prod([2 + i if bits[i] == bits[i - 1] else 1 for i in range(4)])

    rows = (f"{' '.join(map(str, bits))} {weight(bits)}" for bits in np.ndindex(2, 2, 2, 2))
    search = perfect_map(parse_joint("A B C D n\n" + "\n".join(rows)))
    assert (len(search.skeleton), search.candidate, search.graph) == (4, None, None)


def test_verdicts_match_the_definitions_with_and_without_zeros():
    rng = np.random.default_rng(0)
    dags = all_dags(4)
    separations = {graph: separations_of(graph) for graph in dags}
    kinds = set()
    for number in range(24):
        net = random_network(rng, dags[rng.integers(len(dags))], zeros=0.4 * (number % 2))
        true = statements_of(net)
        found = perfect_map(net).graph
        assert separations[found] == true if found else true not in separations.values()
        built = minimal_imap(net, rng.permutation(list(net)).tolist())
        assert judge_map(net, built).kind in ("minimal", "perfect")
        for graph in [built, net.graph, *(dags[i] for i in rng.integers(len(dags), size=8))]:
            less = (graph.with_edges(set(graph.edges) - {edge}) for edge in graph.edges)
            if not separations[graph] <= true:
                expected = "none"
            elif any(separations[smaller] <= true for smaller in less):
                expected = "i-map"
            else:
                expected = "perfect" if separations[graph] == true else "minimal"
            verdict = judge_map(net, graph)
            assert verdict.kind == expected
            kinds.add(expected)
            if claim := verdict.statement:
                x, y = sorted(map(frozenset, (claim.x, claim.y)), key=min)
                key = x, y, frozenset(claim.given)
                assert (key in separations[graph]) == (key not in true) == (expected == "none")
    assert len(kinds) == 4


def test_twelve_binary_variables_are_within_the_limit():
    rng = np.random.default_rng(1)
    net = random_network(rng, random_graph(rng, 12, 0.25), max_states=2)
    assert equivalent(perfect_map(net).graph, net)
    assert minimal_imap(net, net.graph.topological_order) == net.graph


def test_limits_and_bad_orders():
    def chain(size):
        names = [f"V{i}" for i in range(size)]
        return random_network(np.random.default_rng(0), Graph(names, pairwise(names)), 2)

    assert "limit is 12" in judge_map(chain(13), chain(13).graph).limit
    with pytest.raises(TooLarge, match="limit is 12"):
        perfect_map(chain(13))
    with pytest.raises(TooLarge, match="limit is 16"):
        minimal_imap(chain(500), chain(500))
    for order, message in [("AB", "lacks C"), ("ABCA", "A twice"), ("ABD", "no variable D")]:
        with pytest.raises(InvalidQuery, match=message):
            minimal_imap(XOR, list(order))


@pytest.mark.parametrize(
    "text",
    [
        "X Y P\na c .5\na d 1/5\nb d 30%",
        "\ufeffX,Y,P\r\na,c,0.5\r\na,d,0.2\r\nb,c,0\r\nb,d,0.3\r\n\r\n",
        "X;Y;P\na;c;0,5\na;d;0,2\nb;d;0,3",
        "X\tY\tcount\na\tc\t5\na\td\t2\nb\td\t3",
        "X  Y  P(X, Y)\na  c  0,5\na  d  0,2\nb  d  0,3",
        "X,Y,P,\na,c,0.5,\na,d,0.2,\nb,d,0.3,",
        "X Y\na c .5\na d .2\nb d .3",
        "X, Y, P\na, c, 1/2\na, d, 1/5\nb, d, 3/10",
        "| X | Y | P |\n|---|---|--:|\n| a | c | .5 |\n| a | d | .2 |\n| b | d | .3 |",
    ],
)
def test_a_joint_table_as_people_type_it(text):
    net = parse_joint(text)
    assert {name: node.states for name, node in net.items()} == {"X": ("a", "b"), "Y": ("c", "d")}
    assert enumerate_joint(net) == pytest.approx(np.array([[0.5, 0.2], [0, 0.3]]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line of names"),
        ("0 0 .5\n1 1 .5", "line of names"),
        ("X Y P\n0 0 .5\n1 1 .4", "sum to 0.9"),
        ("X Y P\n0 0 0\n1 1 0", "sum to 0"),
        ("X Y P\n0 0 .5\n1 .5", "“1 .5” needs 3 cells"),
        ("X Y P\n0 0 .5\n0 0 .5", "repeats"),
        ("X Y P\n0 0 half\n1 1 .5", "“half” is not a number"),
        ("X Y P\n0 0 1.5\n1 1 -.5", "negative"),
        ("X Y P\nno dry .5\nyes Dry .5", "both “dry” and “Dry”"),
        ("X X P\n0 0 .5\n1 1 .5", "X appears twice"),
        ("X\tY\tn\n0\t0\t1,000\n1\t1\t500", "could mean 1000 or 1.000"),
    ],
)
def test_a_bad_joint_table_names_its_fault(text, message):
    with pytest.raises(InvalidNetwork, match=message):
        parse_joint(text)


def test_a_joint_table_reads_back_with_its_independences():
    asia = example("asia")
    awkward = Network(Variable(n, AWKWARD_NAMES[2:4], table=[0.3, 0.7]) for n in AWKWARD_NAMES)
    for net in (asia, awkward):
        again = parse_joint(format_joint(net))
        assert [node.states for node in again.values()] == [node.states for node in net.values()]
        assert judge_map(again, net.graph) == judge_map(net, net.graph)
