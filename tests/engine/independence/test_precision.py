"""Gaps too small for a float, and tables too coarse to show a gap."""

from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest

from engine import Graph, InvalidNetwork, Network, Variable
from engine.editing import rewired
from engine.independence import (
    equivalent,
    format_joint,
    independent,
    judge_map,
    minimal_imap,
    parse_joint,
    perfect_map,
)
from engine.independence.residues import PRIME, joint_residues
from engine.work import finish
from tests.support import binary, enumerate_joint, example, random_graph, random_network


def chain(size, rows=(0.4, 0.5)):
    names = [f"V{i}" for i in range(size)]
    return Network([binary("V0", 0.3), *(binary(b, rows, [a]) for a, b in pairwise(names))])


def typed(numbers, names="XY"):
    lines = zip(product("01", repeat=len(names)), numbers, strict=True)
    return "\n".join([f"{' '.join(names)} P", *(f"{' '.join(s)} {p}" for s, p in lines)])


@pytest.mark.parametrize("size", [13, 20, 400])
def test_the_ends_of_a_long_chain_are_never_called_independent(size):
    check = independent(chain(size), "V0", f"V{size - 1}")
    assert (check.verdict, check.holds) == ("undecided", False)


def test_a_chain_with_one_dead_link_is_exactly_independent():
    dead = chain(13).replace(binary("V6", [np.pi / 7] * 2, ["V5"]))
    assert independent(dead, "V0", "V12").verdict == "coincidence"


def test_two_paths_that_cancel_in_decimals_but_not_in_floats():
    # P(Y | X) is .8 × .1 + .2 × .6 = .3 × .13 + .7 × .23 = .2.
    net = Network(
        [binary("X", 0.3), binary("M", [0.2, 0.7], "X"), binary("Y", [0.1, 0.6, 0.13, 0.23], "XM")]
    )
    assert independent(net, "X", "Y").verdict == "coincidence"
    assert independent(net, "X", "Y", evidence={"M": (0.2, 0.7)}).verdict == "dependent"


def test_residues_match_enumeration_in_fractions():
    rng = np.random.default_rng(0)
    for _ in range(10):
        graph = random_graph(rng, 5)
        ones = {n: rng.integers(1, 21, [2] * len(graph.parents(n))) for n in graph.nodes}
        net = Network(binary(n, ones[n] / 21, graph.parents(n)) for n in graph.nodes)
        exact = np.zeros((2, 2), dtype=object)
        for values in product((0, 1), repeat=5):
            at = dict(zip(graph.nodes, values, strict=True))
            p = Fraction((2, 7)[at["V0"]], 10)
            for name in graph.nodes:
                one = Fraction(int(ones[name][tuple(at[each] for each in graph.parents(name))]), 21)
                p *= one if at[name] else 1 - one
            exact[at["V3"], at["V1"]] += p
        found = finish(joint_residues(net, ("V3", "V1"), {"V0": (0.2, 0.7)})).values
        assert found.ravel().tolist() == [
            p.numerator * pow(p.denominator, -1, PRIME) % PRIME for p in exact.ravel()
        ]


def test_a_chain_of_weak_links_is_its_own_perfect_map():
    net = chain(8, (0.49, 0.5))
    assert judge_map(net, net.graph).kind == "perfect"
    assert minimal_imap(net, ["V0", "V7", *list(net)[1:7]]).has_edge("V0", "V7")


def test_computed_tables_keep_their_independences():
    net = example("burglary")
    order = ["MaryCalls", "JohnCalls", "Earthquake", "Burglary", "Alarm"]
    assert equivalent(perfect_map(rewired(net, minimal_imap(net, order))).graph, net)


@pytest.mark.parametrize(
    ("numbers", "holds"),
    [
        ("0.111 0.222 0.222 0.444", True),
        ("0.083 0.25 0.167 0.5", True),
        ("0,067 0,133 0,267 0,533", True),
        ("8.3% 25% 16.7% 50%", True),
        (".11 .22 .22 .44", True),
        ("3.33e-4 6.67e-4 0.333 0.666", True),
        (".08 .32 .12 .48", True),
        (".4 .3 .2 .1", False),
        (".26 .24 .24 .26", False),
        (".251 .249 .249 .251", False),
        ("0.0830 0.2500 0.1670 0.5000", False),
        ("83/1000 1/4 167/1000 1/2", False),
        ("83 250 167 500", False),
        ("0.333 0.333 0.333 0", False),
    ],
)
def test_a_table_is_judged_to_the_digits_typed(numbers, holds):
    net = parse_joint(typed(numbers.split()))
    assert judge_map(net, Graph.parse("X; Y")).kind == ("perfect" if holds else "none")
    assert len(perfect_map(net).graph.edges) == (not holds)


@pytest.mark.parametrize("form", [".2f", ".3f", ".3g", ".6f"])
def test_rounding_never_refutes_the_true_graph(form):
    rng = np.random.default_rng(1)
    for _ in range(20):
        net = random_network(rng, random_graph(rng, 4), max_states=2)
        book = parse_joint(typed([f"{p:{form}}" for p in enumerate_joint(net).ravel()], list(net)))
        assert judge_map(book, net.graph).kind != "none"
        assert form != ".6f" or equivalent(perfect_map(book).graph, net)


def test_a_sum_beyond_the_rounding_is_refused():
    with pytest.raises(InvalidNetwork, match=r"sum to 0\.997"):
        parse_joint(typed(["0.111", "0.222", "0.222", "0.442"]))


def test_a_copied_network_keeps_a_dependence_in_its_last_digit():
    net = Network([binary("X", 0.2), binary("Y", [0.5, 0.51], "X")])
    assert judge_map(parse_joint(format_joint(net)), net.graph).kind == "perfect"


@pytest.mark.parametrize(
    "text",
    [
        "X | Y | P\na | c | .5\na | d | .2\nb | d | .3",
        "X|Y|P(X, Y)\n--|--|--\na|c|.5\na|d|.2\nb|d|.3",
        "X Y | P\n----+--\na c | .5\na d | .2\nb d | .3",
        "X\t|\tY\t|\tP\na\t|\tc\t|\t.5\na\t|\td\t|\t.2\nb\t|\td\t|\t.3",
        "X & Y & p(x, y) \\\\\n\\hline\na & c & .5 \\\\\na & d & .2 \\\\\nb & d & .3 \\\\",
        "```\nP X Y\n.5 a c\n.2 a d\n.3 b d\n```",
        "  X Y Freq\n1 a c 5\n2 a d 2\n3 b d 3",
        ",X,Y,p\n0,a,c,0.5\n1,a,d,0.2\n2,b,d,0.3",
        "\tX\tY\tP\n\ta\tc\t.5\n\ta\td\t.2\n\tb\td\t.3",
    ],
)
def test_rules_and_row_numbers_are_no_variables(text):
    net = parse_joint(text)
    assert {name: node.states for name, node in net.items()} == {"X": ("a", "b"), "Y": ("c", "d")}
    assert enumerate_joint(net) == pytest.approx(np.array([[0.5, 0.2], [0, 0.3]]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A B C\n0 0 0\n0 1 1\n1 0 1\n1 1 0", "C, could be a variable or counts"),
        ("A | B | C\n0 | 0 | 0\n0 | 1 | 0\n1 | 0 | 0\n1 | 1 | 1", "C, could be a variable"),
        ("R Q P\n0 0 0\n0 1 1\n1 0 1\n1 1 1", "P, could be a variable"),
        ("A B Sum\n1 1 2\n1 2 3\n2 1 3\n2 2 4", "Sum, could be a variable"),
        ("  A B C\n1 0 0 0\n2 0 1 1\n3 1 0 1\n4 1 1 0", "C, could be a variable"),
        ("A B C\nF F F\nF T T\nT F T\nT T F", "C, holds no numbers"),
        ("The joint\nA B C P\n0 0 0 .5\n1 1 1 .5", "“The joint” comes first"),
        ("A B P(B | A)\n0 0 1\n1 1 1", "is a conditional probability"),
    ],
)
def test_a_truth_table_never_loses_its_last_variable(text, message):
    with pytest.raises(InvalidNetwork, match=message):
        parse_joint(text)


def test_names_and_states_that_look_like_rules_read_back():
    net = Network(
        [Variable("a|b", ["+", "-"], table=[0.3, 0.7]), Variable("C", ["-", "|"], table=[0.9, 0.1])]
    )
    again = parse_joint(format_joint(net))
    assert {n: node.states for n, node in again.items()} == {"a|b": ("+", "-"), "C": ("-", "|")}
