import math
import tracemalloc
from itertools import combinations, permutations

import numpy as np
import pytest

from engine import (
    Graph,
    ImpossibleEvidence,
    InvalidQuery,
    Network,
    TooLarge,
    d_separated,
    eliminate,
    most_probable,
)
from engine.inference.elimination import Problem, applicable
from tests.support import (
    binary,
    enumerate_joint,
    enumerate_posterior,
    example,
    example_scene,
    random_graph,
    random_network,
)

CALLS = {"JohnCalls": "true", "MaryCalls": "true"}


def random_case(seed, size=6):
    """A network with zeros, a query, and findings and interventions that may fall anywhere."""
    rng = np.random.default_rng(seed)
    net = random_network(rng, random_graph(rng, size, rng.uniform(0.15, 0.6)), zeros=0.2)

    def some(least, most):
        return rng.permutation(list(net))[: rng.integers(least, most + 1)].tolist()

    evidence = {name: rng.choice([0, 0.2, 0.7, 3], len(net[name].states)) for name in some(0, 1)}
    evidence |= {name: str(rng.integers(2)) for name in some(0, 2)}
    return net, some(1, 2), evidence, {name: str(rng.integers(2)) for name in some(0, 1)}


def hub(n):
    causes = [binary(f"X{i}", [0.2, 0.7], "Z") for i in range(n)]
    signs = [binary(f"Y{i}", [0.1, 0.8], [f"X{i}"]) for i in range(n)]
    return Network([binary("Z", 0.4), *causes, *signs]), {sign.name: "1" for sign in signs}


def test_burglary():
    run = eliminate(example("burglary"), ["Burglary"], CALLS, order=["Alarm", "Earthquake"])
    assert run["Burglary"]["true"] == pytest.approx(0.284172, abs=1e-6)
    assert run.product.values == pytest.approx([0.00059224, 0.0014919], rel=1e-4)
    assert math.exp(run.log_evidence) == pytest.approx(0.0020841, abs=1e-7)
    assert [step.scope for step in run.steps] == [("Burglary", "Earthquake"), ("Burglary",)]


@pytest.mark.parametrize(
    ("order", "scopes"),
    [("CDIHGSL", "D GI GS GJ JLS JL J"), ("GISLHCD", "DHIJL DHJLS DHJL DHJ DJ D J")],
)
def test_the_extended_student_orders_are_followed_as_given(order, scopes):
    net = example("extended-student")
    run = eliminate(net, ["J"], {}, order=list(order))
    assert [step.variable for step in run.steps] == list(order)
    assert ["".join(sorted(step.scope)) for step in run.steps] == scopes.split()
    assert run.posterior.values == pytest.approx(enumerate_posterior(net, "J"))


def test_the_hub_first_or_last():
    scene = example_scene("hub")
    spokes = ["X1", "X2", "X3", "X4"]
    for order, largest in (["Z", *spokes], 2 ** (5 + 1)), ([*spokes, "Z"], 4):
        run = eliminate(scene.network, "X5", scene.evidence, order)
        assert max(step.product.values.size for step in run.steps) == largest
        assert run.plan.cost.largest == largest


@pytest.mark.parametrize("seed", range(60))
def test_every_order_gives_the_same_posterior(seed):
    net, query, evidence, do = random_case(seed, size=5)
    total = enumerate_joint(net, evidence, do).sum()
    if total == 0:
        for prune in True, False:
            with pytest.raises(ImpossibleEvidence):
                eliminate(net, query, evidence, do=do, prune=prune)
        return
    expected = enumerate_posterior(net, query, evidence, do)
    others = [name for name in net if name not in query]
    orders = [*permutations(others), *permutations(others, 1), None]
    runs = [eliminate(net, query, evidence, order, do) for order in orders]
    for heuristic in applicable(Problem.of(net, query, evidence, do, prune=())):
        runs.append(eliminate(net, query, evidence, do=do, heuristic=heuristic, prune=False))
    for run in runs:
        assert np.allclose(run.posterior.values, expected, rtol=1e-9, atol=0)
        assert run.log_evidence == pytest.approx(math.log(total))


@pytest.mark.parametrize("seed", range(10))
def test_each_step_multiplies_its_inputs_and_sums_out(seed):
    rng = np.random.default_rng(seed)
    net = random_network(rng, random_graph(rng, 6), zeros=0.2)
    axis = {name: i for i, name in enumerate(net)}
    for step in eliminate(net, "V0", {"V1": [1] * len(net["V1"].states)}, prune=False).steps:
        terms = [x for f in step.inputs for x in (f.values, [axis[name] for name in f.scope])]
        for made in step.product, step.result:
            assert np.allclose(made.values, np.einsum(*terms, [axis[name] for name in made.scope]))


@pytest.mark.parametrize("seed", range(30))
def test_the_reasons_for_pruning_are_true(seed):
    graph = random_graph(np.random.default_rng(seed), 9, 0.25)
    evidence = {"V1": "0", "V2": "1", "V3": "0"}
    problem = Problem.of(Network.uniform(graph), "V0", evidence)
    upstream = graph.ancestors(["V0", *evidence])
    for name in graph.nodes[1:]:
        separated = d_separated(graph, "V0", name, set(evidence) - {name})
        reason = "barren" if name not in upstream else "separated" if separated else None
        assert problem.pruned.get(name) == reason


def test_a_conflict_in_a_pruned_part_is_found():
    net = Network([binary("A", 0.3), binary("B", [0, 1], "A"), binary("C", 0.6)])
    with pytest.raises(ImpossibleEvidence) as caught:
        eliminate(net, ["C"], {"A": "0", "B": "1"})
    assert caught.value.findings == ("A", "B")
    for variables in None, ["C"]:
        with pytest.raises(ImpossibleEvidence):
            most_probable(net, {"A": "0", "B": "1"}, variables=variables)


@pytest.mark.parametrize("children", [400, 4000])
def test_nothing_underflows(children):
    rows = [[0.01, 0.02] if i <= children // 2 else [0.02, 0.01] for i in range(children)]
    signs = [binary(f"S{i}", row, "H") for i, row in enumerate(rows)]
    net, evidence = Network([binary("H", 0.5), *signs]), {sign.name: "1" for sign in signs}
    run, best = eliminate(net, "H", evidence), most_probable(net, evidence)
    assert run["H"]["1"] == pytest.approx(0.8)
    assert run.log_evidence / math.log(10) == pytest.approx(-739.7 * children / 400, rel=1e-3)
    assert (best.assignment, best.probability) == ({"H": "1"}, pytest.approx(0.8))


@pytest.mark.parametrize("n", [28, 70, 500])
def test_a_terrible_order_is_refused_before_memory_is_spent(n):
    net, evidence = hub(n)
    tracemalloc.start()
    with pytest.raises(TooLarge):
        eliminate(net, "X0", evidence, ["Z"])
    with pytest.raises(TooLarge):
        most_probable(net, evidence, variables=[f"X{i}" for i in range(n)])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2e7
    assert eliminate(net, "X0", evidence).plan.cost.largest == 4


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"order": ["Alarm", "Alarm"]}, "Alarm twice"),
        ({"order": ["Burglary"]}, "Burglary is in the query"),
        ({"order": ["Alarn"]}, "Did you mean Alarm"),
        ({"heuristic": "best"}, "no heuristic best"),
        ({"do": {"Alarm": "loud"}}, "no state 'loud'"),
    ],
)
def test_a_wrong_argument_is_named(arguments, words):
    with pytest.raises(InvalidQuery, match=words):
        eliminate(example("burglary"), ["Burglary"], CALLS, **arguments)


def test_the_alarm_alone_explains_both_calls():
    best = most_probable(example("burglary"), CALLS)
    assert best.assignment == {"Burglary": "false", "Earthquake": "false", "Alarm": "true"}
    assert best.probability == pytest.approx(0.301382, abs=1e-6)


@pytest.mark.parametrize("seed", range(80))
def test_explanations_agree_with_enumeration(seed):
    net, query, evidence, do = random_case(seed)
    if not enumerate_joint(net, evidence, do).any():
        with pytest.raises(ImpossibleEvidence):
            most_probable(net, evidence, do)
        return
    free = [name for name in net if name not in do and not isinstance(evidence.get(name), str)]
    for variables, names in (None, free), (query, query):
        best = most_probable(net, evidence, do, variables=variables)
        joint = enumerate_posterior(net, names, evidence, do)
        assert list(best.assignment) == names
        assert joint[tuple(map(int, best.assignment.values()))] == pytest.approx(joint.max())
        assert best.probability == pytest.approx(joint.max())


def test_tied_states_are_chosen_consistently():
    net = Network([binary("A", 0.5), binary("B", [1, 0], "A"), binary("C", [1, 0], "B")])
    states = most_probable(net).assignment
    assert states["A"] != states["B"] != states["C"]


def test_nothing_to_explain():
    assert most_probable(Network()).assignment == {}
    assert most_probable(Network([binary("A", 0.3)]), {"A": "1"}).probability == pytest.approx(1)


def test_a_dense_part_that_is_pruned_costs_nothing():
    roots = [f"R{i}" for i in range(40)]
    pairs = {f"{a}{b}": (a, b) for a, b in combinations(roots, 2)}
    edges = [(parent, child) for child, parents in pairs.items() for parent in parents]
    net = Network.uniform(Graph(["Q", *roots, *pairs], edges))
    assert eliminate(net, "Q", dict.fromkeys(pairs, "1"))["Q"]["1"] == 0.5
