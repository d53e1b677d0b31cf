"""Graph text as a newcomer writes it: every name changed at once, and edges in lists."""

import itertools

import networkx as nx
import numpy as np
import pytest

from board.view import op
from board.workspace import Workspace, apply
from engine import Graph, InvalidNetwork, Network, Scene
from engine.editing import find_renaming
from engine.editing.embedding import Embedder
from tests.support import example_scene, random_graph


def retyped(scene, text):
    workspace = Workspace(scene)
    apply(workspace, op("redraw", text=text))
    return workspace


OLD = {
    "sprinkler": ["Cloudy", "Sprinkler", "Rain", "WetGrass"],
    "burglary": ["Burglary", "Earthquake", "Alarm", "JohnCalls", "MaryCalls"],
}


@pytest.mark.parametrize(
    ("example", "text", "names"),
    [
        ("sprinkler", "C -> R; C -> S; R -> W; S -> W", "C S R W"),
        ("sprinkler", "c -> r, s -> g", "c s r g"),
        ("sprinkler", "C -> S -> W; C -> R -> W; W -> Slip", "C S R W"),
        ("sprinkler", "Season -> C -> R, S -> WG -> Slip", "C S R WG"),
        ("sprinkler", "P -> Q, T -> V -> X", "P Q T V"),
        (
            "burglary",
            "burglary, earthquake -> alarm -> marycalls, johncalls",
            "burglary earthquake alarm johncalls marycalls",
        ),
        ("burglary", "Quake, Burglar -> Siren -> Mary, John", "Burglar Quake Siren John Mary"),
        ("burglary", "E -> A <- B; A -> J; A -> M", "B E A J M"),
        ("burglary", "EQ, X -> Y -> MC, Z", "X EQ Y Z MC"),
        ("burglary", "E, B -> A -> M, J; E -> Radio", "B E A J M"),
        (
            "burglary",
            "Y, Burgled -> Alarm -> call_mary, call_john",
            "Burgled Y Alarm call_john call_mary",
        ),
    ],
)
def test_tables_follow_the_spelling(example, text, names):
    scene, names = example_scene(example), dict(zip(OLD[example], names.split(), strict=True))
    workspace = retyped(scene, text)
    new = workspace.scene.network
    assert find_renaming(scene.network.graph, Graph.parse(text)).names == {
        a: b for a, b in names.items() if a != b
    }
    for name, old in scene.network.items():
        node, scope = new[names[name]], [names[member] for member in old.family]
        added = {parent: 1 for parent in node.parents if parent not in scope}
        assert node.states == old.states
        assert np.array_equal(new.factor(node.name).restrict(added).aligned(scope), old.table)


@pytest.mark.parametrize(
    ("old", "new", "names"),
    [
        ("Rain -> Wet", "Wetness -> Rainfall", {"Rain": "Rainfall", "Wet": "Wetness"}),
        ("A -> B -> C", "c -> b -> a", {"A": "a", "B": "b", "C": "c"}),
        ("Sun -> Ice -> Fall", "I -> F", {"Ice": "I", "Fall": "F"}),
        ("Sun -> Ice -> Fall", "S -> I <- F", {"Sun": "S", "Ice": "I", "Fall": "F"}),
        ("A -> B -> C", "Asia -> Tub -> Either <- Lung; Xray", {}),
        ("Smoke -> Tar", "Sun; X; Y", {}),
    ],
)
def test_spelling_when_edges_change_too(old, new, names):
    assert find_renaming(Graph.parse(old), Graph.parse(new)).names == names


@pytest.mark.parametrize("text", ["X -> Y -> Z -> W", "X -> Y"])
def test_a_graph_that_fits_in_two_ways_is_not_guessed(text):
    notice = retyped(example_scene("chain"), text).notice.text
    assert "The text does not show whether X" in notice
    assert "Renamed" not in notice


def test_case_is_matched_in_a_graph_of_any_size():
    leaves = [f"Leaf{i}" for i in range(200)]
    old = Graph.parse(f"Hub -> {', '.join(leaves)}")
    new = Graph.parse(f"hub -> {', '.join(reversed(leaves)).lower()}")
    assert find_renaming(old, new).names == {name: name.lower() for name in old}


@pytest.mark.parametrize("seed", range(25))
def test_the_best_embedding_is_that_of_networkx(seed):
    rng = np.random.default_rng(seed)
    small, large = random_graph(rng, 4, 0.5), random_graph(rng, 6, 0.5)
    options = {a: {b: int(rng.integers(4)) for b in large} for a in small}
    graphs = [nx.DiGraph({name: g.children_of[name] for name in g}) for g in (large, small)]
    every = nx.isomorphism.DiGraphMatcher(*graphs).subgraph_monomorphisms_iter()
    scores = [sum(options[a][b] for b, a in found.items()) for found in every]
    embedder = Embedder(small, large, options, {})
    best = embedder.best()
    assert (embedder.score(best) if best else None) == max(scores, default=None)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Rain -> Wet, Hose -> Wet", "Rain -> Wet; Hose -> Wet"),
        ("盗窃 -> 警报，警报 -> 电话，地震 -> 警报", "盗窃 -> 警报 -> 电话; 地震 -> 警报"),
        ("A -> B, B -> C, D -> E", "A -> B -> C; D -> E"),
        ("A -> B -> C, D -> C", "A -> B -> C <- D"),
        ("A -> B, C -> A", "C -> A -> B"),
        ("B <- A, C <- A", "A -> B, C"),
        ("A <-> B, A -> C, D", "A <-> B; A -> C, D"),
        ("R -> P, Q -> X", "R -> P -> X; R -> Q -> X"),
        ("[('A','B'),('B','C')]", "A -> B -> C"),
        ('m = DiscreteBayesianNetwork([\n ("A", "B, b"),\n ("C", "A"),\n])', 'C -> A -> "B, b"'),
        ("('A', 'B'), ('B', 'C')", "A -> B -> C"),
        ("[[0, 1], [1, 2]]", "0 -> 1 -> 2"),
    ],
)
def test_lists_of_edges(text, meant):
    graph, wanted = Graph.parse(text), Graph.parse(meant)
    assert (set(graph.edges), set(graph)) == (set(wanted.edges), set(wanted))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("A->B B->C", "between the names in “B B”"),
        ("A->B C->D", "between the names in “B C”"),
        ("A -> B. B -> C", "between the names in “B. B”"),
        ("Rain -> Wet grass and Wet grass -> Mud", "between the names"),
        ("A -> B.\nB -> C", "Line 1.*full stop in “B.”"),
        ("A -> B, C, A -> D", "semicolon.*“B, C, A”"),
        ("[('A','B'),('B','C','D')]", "list of pairs"),
    ],
)
def test_edges_run_together_are_refused_by_name(text, words):
    with pytest.raises(InvalidNetwork, match=words):
        Graph.parse(text)


def test_such_names_can_still_be_written_and_read_back():
    names = ["Bora Bora", "B", "B.", "B C", "f([('A','B')])", "f([(a,b),(c,d,e)])"]
    for graph in Graph(names, itertools.pairwise(names)), *(Graph([n], []) for n in names):
        assert Graph.parse(str(graph)) == graph


def test_the_board_says_once_how_it_read_a_list_between_two_arrows():
    workspace = retyped(Scene(Network([])), "A -> B, C -> D")
    assert len(workspace.scene.network.graph.edges) == 4
    assert workspace.notice.text == (
        "In “A -> B, C -> D”, both arrows apply to B and C. "
        "For separate edges, write “A -> B; C -> D”."
    )
    assert "both arrows" not in str(retyped(workspace.scene, "A -> B, C -> D; E").notice)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("Rain -> Wet. Hose -> Mud", True),
        ("Rain->Wet Hose->Wet", True),
        ('Rain -> "Wet. Hose" -> Mud', False),
        ("Rain -> Wet grass -> Mud", False),
    ],
)
def test_the_board_names_what_may_be_two_names(text, told):
    assert ("was read as one name" in str(retyped(Scene(Network([])), text).notice)) == told
