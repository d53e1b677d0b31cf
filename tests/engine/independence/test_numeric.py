import numpy as np
import pytest

from engine import Graph, InvalidQuery, Network, TooLarge, Variable
from engine.independence import d_separated, independent
from tests.engine.independence.oracles import random_query
from tests.support import binary, enumerate_posterior, random_graph, random_network


def portfolio(noise):
    return Network(
        [
            binary("A", 0.5),
            binary("B", 0.5),
            binary("C", [noise, noise, noise, 1 - noise], "AB"),
            binary("D", [noise, 1 - noise], "C"),
        ]
    )


@pytest.mark.parametrize(
    ("noise", "given", "value", "joint", "product", "agrees"),
    [
        (0, "C", 0, 0, 0.111111, False),
        (0, "D", 0, 0, 0.111111, False),
        (0, "C", 1, 1, 1, True),
        (0, "D", 1, 1, 1, True),
        (0.1, "C", 0, 0.035714, 0.127551, False),
        (0.1, "C", 1, 0.75, 0.694444, False),
        (0.1, "D", 0, 0.068182, 0.143480, False),
    ],
)
def test_the_portfolio(noise, given, value, joint, product, agrees):
    check = independent(portfolio(noise), "A", "B", given)
    assert check.joint[value, 1, 1] == pytest.approx(joint, abs=1e-6)
    assert check.product[value, 1, 1] == pytest.approx(product, abs=1e-6)
    assert check.agrees[value] == agrees
    assert check.verdict == ("dependent" if noise else "contextual")
    assert not check.holds
    assert independent(portfolio(noise), "A", "B", {given: str(value)}).holds == agrees


def test_the_portfolios_other_values():
    assert independent(portfolio(0.1), "A", "B").verdict == "guaranteed"
    check = independent(portfolio(0), "A", "B", "C")
    assert check.joint[0].ravel()[:3] == pytest.approx([1 / 3] * 3)
    assert check.product[0].ravel()[:3] == pytest.approx([4 / 9, 2 / 9, 2 / 9])
    joint = independent(portfolio(0.1), "A", "B", "C").joint[1]
    assert (joint[1].sum(), joint[1, 1] / joint[:, 1].sum()) == pytest.approx((5 / 6, 0.9))


@pytest.mark.parametrize("noise", [1e-200, 1e-15, 1e-6, 0.4999])
def test_any_noise_below_a_half_leaves_a_dependence(noise):
    assert not independent(portfolio(noise), "A", "B", "C").agrees.any()


def test_a_coincidence_and_a_value_that_cannot_occur():
    assert independent(portfolio(0.5), "A", "B", "C").verdict == "coincidence"
    check = independent(portfolio(0), "A", "B", ["C", "D"])
    assert check.possible.tolist() == [True, False, False, True]
    assert check.verdict == "contextual"
    copy = Network([binary("Z", 0), binary("X", 0.3), binary("Y", [0.2, 0.9], "X")])
    assert independent(copy, "X", "Y", "Z").verdict == "dependent"


@pytest.mark.parametrize("rare", [1e-9, 1e-30, 1e-200])
def test_rare_events_do_not_pass_as_independent(rare):
    net = Network([binary("X", rare), binary("Y", [rare, 2 * rare], "X")])
    assert not independent(net, "X", "Y").holds


def test_a_value_of_z_too_rare_for_a_float():
    rare = [binary("Z", 1e-200), binary("W", 1e-200), binary("X", 0.3)]
    net = Network([*rare, binary("Y", [0.2] * 7 + [0.6], "ZWX")])
    check = independent(net, "X", "Y", ["Z", "W"])
    assert check.agrees.tolist() == [True, True, True, False]


def test_d_separation_implies_independence_in_the_numbers():
    rng = np.random.default_rng(0)
    separated = 0
    for number in range(200):
        graph = random_graph(rng, 7, 0.3)
        zeros = 0.3 * (number % 2)
        net = random_network(rng, graph, zeros=zeros)
        x, y, z = map(sorted, random_query(rng, graph))
        check = independent(net, x, y, z)
        if d_separated(graph, x, y, z):
            separated += 1
            assert check.agrees.all()
        elif not zeros:
            assert not check.holds
        p = enumerate_posterior(net, z + x + y).reshape(check.joint.shape)
        entropies = (-(q[q > 0] * np.log2(q[q > 0])).sum() for q in marginals(p))
        assert check.information == pytest.approx(np.dot([1, 1, -1, -1], [*entropies]), abs=1e-12)
        assert check.weights[:, None, None] * check.joint == pytest.approx(p)
    assert separated > 30


def marginals(p):
    return p.sum(1), p.sum(2), p, p.sum((1, 2))


def test_a_soft_finding_opens_a_collider():
    assert independent(portfolio(0.1), "A", "B", evidence={"D": (0.2, 0.7)}).verdict == "dependent"


def test_refusals():
    with pytest.raises(InvalidQuery, match="both X and Z"):
        independent(portfolio(0), "A", "B", "A")
    with pytest.raises(InvalidQuery, match="d_separated"):
        independent(Graph.parse("A; B"), "A", "B")
    wide = Network(Variable(f"V{i}", ["a", "b"], table=[0.5, 0.5]) for i in range(80))
    with pytest.raises(TooLarge, match="1,048,576"):
        independent(wide, "V0", "V1", list(wide)[2:])
