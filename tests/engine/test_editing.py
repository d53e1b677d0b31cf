from fractions import Fraction

import numpy as np
import pytest

from engine import Graph, InvalidNetwork, Network, TooLarge, editing
from engine.cells import parse_number
from engine.model import recipes
from engine.model.nodes import Recipe
from tests.support import (
    enumerate_joint,
    enumerate_posterior,
    example,
    example_scene,
    random_graph,
    random_network,
)


def test_adding_a_parent_keeps_the_joint_and_removing_it_restores_every_digit():
    net = example("student")
    grown = editing.add_edge(net, "Difficulty", "SAT")
    assert np.array_equal(enumerate_joint(grown), enumerate_joint(net))
    assert editing.remove(grown, edges=(("Difficulty", "SAT"),)) == net


@pytest.mark.parametrize("seed", range(20))
def test_one_sweep_gives_the_tables_that_a_query_each_gives(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    net = random_network(rng, random_graph(rng, 7, 0.6), zeros=0.3 * (seed % 2))
    kept = [edge for edge in net.graph.edges if rng.random() < 0.5]
    order = net.graph.topological_order
    graph = net.graph.with_edges(dict.fromkeys([*kept[::-1], (order[0], order[-1])]).keys())
    expected = editing.rewired(net, graph)
    monkeypatch.setattr(editing.edges, "_MANY_QUERIES", 0)
    for name, node in editing.rewired(net, graph).items():
        assert node.parents == expected[name].parents
        np.testing.assert_allclose(node.table, expected[name].table, atol=1e-14)


@pytest.mark.parametrize("seed", range(20))
def test_removing_an_edge_keeps_the_distribution_given_the_other_parents(seed):
    rng = np.random.default_rng(seed)
    net = random_network(rng, random_graph(rng, 5, 0.8))
    edge = net.graph.edges[0]
    child = editing.remove(net, edges=(edge,))[edge[1]]
    joint = enumerate_posterior(net, child.family)
    assert np.allclose(child.table, joint / joint.sum(-1, keepdims=True))


def test_reversing_a_covered_edge_keeps_the_joint():
    net = example("chain")
    assert np.allclose(enumerate_joint(editing.reverse_edge(net, "A", "B")), enumerate_joint(net))


def test_an_edge_past_the_table_limit_is_refused_with_the_size():
    states = {name: map(str, range(300)) for name in "ABC"}
    net = Network.uniform(Graph.parse("A -> C; B"), states)
    with pytest.raises(TooLarge, match="C would have 27,000,000 entries"):
        editing.add_edge(net, "B", "C")


def test_reordering_keeps_what_the_numbers_mean():
    scene = example_scene("student").replace(evidence={"Grade": (1.0, 2.0, 3.0)})
    joint = enumerate_joint(scene.network)
    swapped = editing.reorder_parents(scene.network, "Grade", ["Difficulty", "Intelligence"])
    assert np.allclose(enumerate_joint(swapped), joint)
    moved = editing.move_state(scene, "Grade", "g3", 0)
    assert np.allclose(enumerate_joint(moved.network), joint.take([2, 0, 1], axis=2))
    assert moved.evidence == {"Grade": (3.0, 1.0, 2.0)}


def test_states_come_and_go():
    scene = example_scene("student").replace(evidence={"Grade": "g2"})
    grown = editing.add_state(scene, "Grade", "g4")
    assert np.array_equal(enumerate_joint(grown.network)[:, :, :3], enumerate_joint(scene.network))
    assert editing.rename_state(scene, "Grade", "g2", "B").evidence == {"Grade": "B"}
    shrunk = editing.remove_state(scene, "Grade", "g2")
    assert shrunk.evidence == {}
    assert np.allclose(shrunk.network["Grade"].table[0, 1], [0.05 / 0.75, 0.7 / 0.75])
    assert shrunk.network["Letter"].table[:, 1].tolist() == [0.9, 0.01]


@pytest.mark.parametrize(
    ("weights", "left"), [((1, 0, 1), {}), ((0, 1, 0), {}), ((0, 1, 1), {"Grade": (0, 1)})]
)
def test_a_finding_about_one_state_alone_goes_with_it(weights, left):
    scene = example_scene("student").replace(evidence={"Grade": weights})
    assert editing.remove_state(scene, "Grade", "g2").evidence == left


def test_a_new_name_in_the_graph_text_is_a_renaming():
    scene = example_scene("collider").replace(evidence={"C": "1"})
    redrawn = editing.redraw(scene, Graph.parse("A -> Effect <- B"))
    assert np.array_equal(redrawn.network["Effect"].table, scene.network["C"].table)
    assert (redrawn.evidence, redrawn.positions["Effect"]) == ({"Effect": "1"}, (0, 170))


@pytest.mark.parametrize(
    "text",
    [
        "0.25",
        ".25",
        "0,25",
        "25%",
        "25\u00a0%",
        "1/4",
        "1 / 4",
        "2.5e-1",
        "2,5E-01",
        "¼",
        "=1/4",
        "０.２５",
    ],
)
def test_a_quarter(text):
    assert parse_number(text) == Fraction(1, 4)


@pytest.mark.parametrize("text", ["", "abc", "1/0", "-0.1", "nan", "1e999", "0.2.5", "1¼"])
def test_not_a_probability(text):
    with pytest.raises(InvalidNetwork):
        parse_number(text)


def test_a_utility_with_a_comma_may_be_ambiguous():
    with pytest.raises(InvalidNetwork, match=r"1250 or 1\.250"):
        parse_number("1,250", probability=False)
    assert parse_number("−2,5", probability=False) == -2.5
    for text in ("$1,250.50", "1 250,5 €", "1'250.5"):
        assert parse_number(text, probability=False) == 1250.5


@pytest.mark.parametrize(
    ("recipe", "ones"),
    [
        (Recipe("and", 0.1), [0.1, 0.1, 0.1, 0.9]),
        (Recipe("or"), [0, 1, 1, 1]),
        (Recipe("xor", 0.2), [0.2, 0.8, 0.8, 0.2]),
        (Recipe("noisy-or", 0.1, (0.5, 0.8)), [0.1, 0.82, 0.55, 0.91]),
    ],
)
def test_gates_whichever_state_comes_first(recipe, ones):
    assert np.allclose(recipes.filled(example("collider"), "C", recipe).table[..., 1].ravel(), ones)
    true_first = recipes.filled(example("burglary"), "Alarm", recipe).table
    assert np.allclose(true_first[..., 0].ravel(), ones[::-1])


def test_noisy_max_matches_its_definition():
    rng = np.random.default_rng(0)
    a, b, leak = (rng.dirichlet(np.ones(3), size) for size in (2, 4, ()))
    highest = np.eye(3)[np.indices((3, 3, 3)).max(0)]
    expected = np.einsum("si,tj,k,ijkl->stl", a, b, leak, highest)
    assert np.allclose(recipes.noisy_max([a, b], leak), expected)
