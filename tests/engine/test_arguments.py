"""Awkward calls of the public API give the right answer or an EngineError that names the cause."""

import pickle
from functools import partial
from itertools import pairwise

import numpy as np
import pytest

from engine import (
    Graph,
    InvalidNetwork,
    InvalidQuery,
    Network,
    UnreadableFile,
    UnwritableFile,
    Variable,
    best_policy,
    d_separated,
    eliminate,
    estimate,
    identify,
    independent,
    load,
    minimal_imap,
    most_probable,
    posteriors,
    save,
    trails,
    verma_constraints,
)
from tests.support import binary, example

NET = Network([binary("A", 0.3), binary("B", 0.6), binary("C", [0.1, 0.2, 0.7, 0.9], "AB")])
INFERENCE = [posteriors, partial(eliminate, query="A"), estimate, most_probable]


@pytest.mark.parametrize("infer", INFERENCE)
@pytest.mark.parametrize(
    "finding", [["0", "1"], np.array(["1", "0"]), {"0": "1", "1": "0"}, [10**400, 1], 1, None]
)
def test_a_list_of_states_is_not_taken_for_likelihoods(infer, finding):
    with pytest.raises(InvalidQuery, match="finding for C"):
        infer(NET, evidence={"C": finding})


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Variable("A", {"no", "yes"}, table=[0.8, 0.2]), "states of A .* set"),
        (lambda: Variable("C", ["x"], {"A", "B"}, np.ones((2, 2, 1))), "parents of C .* set"),
        (lambda: Variable("A", ["x"], table=[1], label=3), "label .* of A"),
        (lambda: Graph(["A", "B"], ("A", "B")), "pairs"),
        (lambda: Graph.parse(None), "as text"),
        (lambda: Network(None), "list of Variables"),
    ],
)
def test_a_model_of_the_wrong_form_is_refused(build, message):
    with pytest.raises(InvalidNetwork, match=message):
        build()


def test_sets_are_sorted_where_no_table_depends_on_their_order():
    names = list("ABCDEFGH")
    edges = tuple(pairwise(names))
    graph = Graph(set(names), set(edges))
    assert (graph.nodes, graph.edges) == (tuple(names), edges)
    net = Network(set(Network.uniform(graph).values()))
    assert list(net) == list(minimal_imap(net, set(names))) == names
    assert [step.variable for step in eliminate(net, "H", order=set(names[:-1])).steps] == names[
        :-1
    ]


def test_numpy_names_and_flags_can_be_saved(tmp_path):
    names = np.array(["A", "no", "yes"])
    net = Network([Variable(names[0], names[1:], table=[1, 0], hidden=np.True_, label=names[1])])
    save(net=net, path=tmp_path / "net.json")
    assert load(tmp_path / "net.json") == net


def test_a_copied_table_is_still_read_only():
    assert not pickle.loads(pickle.dumps(NET))["C"].table.flags.writeable


def test_none_is_no_names():
    assert d_separated(NET, "A", "B", None) and independent(NET, "A", "B", None).holds
    assert not next(trails(NET, "A", "B", None)).active
    assert not d_separated(NET, "A", "B", soft=np.array(["B", "C"]))


@pytest.mark.parametrize(
    "ask",
    [
        lambda: d_separated(NET, 1, 2),
        lambda: eliminate(NET, [["A"]]),
        lambda: eliminate(NET, "A", order=3),
        lambda: minimal_imap(NET, [["A"]]),
        lambda: posteriors(NET, {1: "0"}),
        lambda: posteriors(NET, {("A",): "0"}),
        lambda: estimate(NET, do=["A"]),
        lambda: estimate(NET, samples=10**400),
        lambda: independent(NET, "A", "B", {"C": "0"}, evidence={"C": "1"}),
    ],
)
def test_a_question_of_the_wrong_form_is_refused(ask):
    with pytest.raises(InvalidQuery):
        ask()


@pytest.mark.parametrize(
    "ask",
    [
        *INFERENCE,
        best_policy,
        lambda graph: minimal_imap(graph, graph.nodes),
        lambda graph: identify(graph, "D", "C").evaluate(graph, {"C": "1", "D": "1"}),
        lambda graph: verma_constraints(graph)[0].deviation(graph),
    ],
)
def test_a_graph_will_not_do_for_a_network(ask):
    with pytest.raises(InvalidQuery, match=r"needs a Network.* not Graph"):
        ask(example("verma").graph)


def test_files_need_a_network_and_a_path(tmp_path):
    with pytest.raises(UnwritableFile, match="not the path"):
        save("net.bif", NET)
    with pytest.raises(UnwritableFile, match="not Graph"):
        save(NET.graph, tmp_path / "net.bif")
    for path in None, "a\0.bif":
        with pytest.raises(UnreadableFile, match="not the path"):
            load(path)


def test_trails_through_a_hub_come_once_each_and_shortest_first():
    leaves = [f"L{i}" for i in range(100)]
    edges = [("Hub", name) for name in ("X", *leaves)] + [(name, "Y") for name in leaves]
    graph = Graph(["X", "Y", "Hub", *leaves], [*edges, ("Hub", "Y")])
    found = [trail.nodes for trail in trails(graph, "X", "Y")]
    assert found[0] == ("X", "Hub", "Y")
    assert sorted(found[1:]) == sorted(("X", "Hub", name, "Y") for name in leaves)


def test_the_student_network_has_the_published_posteriors():
    net = example("student")
    smart, worst = net["Intelligence"].states[1], {"Grade": net["Grade"].states[2]}
    assert posteriors(net).vector("Letter")[1] == pytest.approx(0.502336, abs=1e-6)
    for other, expected in (None, 0.078947), ("Difficulty", 0.109091), ("SAT", 0.578313):
        evidence = worst | ({other: net[other].states[1]} if other else {})
        assert posteriors(net, evidence)["Intelligence"][smart] == pytest.approx(expected, abs=1e-6)
