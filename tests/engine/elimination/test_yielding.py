"""Elimination and decisions as work: when they pause, what they announce, and their slabs."""

import math
import tracemalloc

import numpy as np
import pytest

from benchmarks.decisions import stages
from benchmarks.networks import chain, grid
from engine import Decision, ImpossibleEvidence, Network, Utility, joint_posterior, posteriors
from engine.factors.logs import log_sum, normalise
from engine.factors.slabs import cut, slabs
from engine.inference.decisions import (
    action_values_work,
    best_policy,
    best_policy_work,
    expected_values_work,
    terms_work,
)
from engine.inference.elimination import (
    Problem,
    carry_out_work,
    make_plan,
    make_plan_work,
    most_probable_work,
)
from engine.work import STRETCH, finish
from tests.engine.exact.test_work import assert_rising, watched
from tests.support import binary, example


def wide(causes=19):
    """All causes are tied together, by one rare sign, in a table of several slabs."""
    rng, names = np.random.default_rng(0), [f"C{i}" for i in range(causes)]
    roots = [binary(name, rng.uniform(0.1, 0.9)) for name in names]
    chances = rng.random(2**causes) * (rng.random(2**causes) < 0.5)
    return Network([*roots, binary("Sign", chances, names)])


def wide_decision():
    net = wide()
    table = np.random.default_rng(1).normal(0, 50, (3, 2, 2))
    return net.replace(Decision("Act", list("abc")), Utility("Gain", ["Act", "C0", "C18"], table))


def test_small_questions_do_not_yield():
    net, calls = example("burglary"), {"JohnCalls": "true"}
    problem, policy = Problem.of(net, "Burglary", calls), best_policy(example("wildcatter"))
    diagram = policy.problem.net
    for ask in (
        lambda: make_plan_work(problem),
        lambda: make_plan_work(problem, heuristic="optimal"),
        lambda: carry_out_work(make_plan(problem)),
        lambda: most_probable_work(net, calls),
        lambda: best_policy_work(diagram),
        lambda: action_values_work(policy.problem, "Test"),
        lambda: expected_values_work(policy),
        lambda: terms_work(policy, diagram.utilities[0]),
        lambda: policy.worth_in_work(diagram),
    ):
        assert list(ask()) == []


@pytest.mark.parametrize(
    "ask",
    [
        lambda: make_plan_work(Problem.of(chain(1500), "V1499"), heuristic="min-fill"),
        lambda: most_probable_work(grid(100, 3), {"V99": "s1"}),
        lambda: best_policy_work(stages(901)),
    ],
    ids=["plan", "explanation", "policy"],
)
def test_progress_rises(ask):
    assert_rising(watched(ask())[0])


def test_the_search_for_the_optimal_order_pauses():
    seen, plan = watched(make_plan_work(Problem.of(chain(13), "V12"), heuristic="optimal"))
    assert len(seen) > 3
    assert plan.width == 1


def test_the_policy_comes_with_its_network():
    policy = finish(best_policy_work(stages(901)))
    assert {"rules", "network"} <= vars(policy).keys()
    assert policy.network == best_policy(stages(901)).network
    shares = finish(expected_values_work(policy))
    assert sum(shares.values()) == pytest.approx(policy.expected_utility)


def test_one_large_step_pauses_and_is_right():
    net, evidence = wide(), {"Sign": "1"}
    plan = make_plan(Problem.of(net, "C7", evidence))
    assert plan.cost.largest > STRETCH
    seen, run = watched(carry_out_work(plan))
    assert len(seen) > 3
    assert run.vector("C7") == pytest.approx(posteriors(net, evidence).vector("C7"))
    joint = net["Sign"].table[..., 1]
    for name in net["Sign"].parents:
        joint = joint * net.factor(name).aligned(net["Sign"].parents)
    best = finish(most_probable_work(net, evidence))
    assert list(map(int, best.assignment.values())) == list(np.argwhere(joint == joint.max())[0])
    assert best.probability == pytest.approx(joint.max() / joint.sum())


def test_one_large_average_pauses_and_is_right():
    net, evidence = wide_decision(), {"Sign": "1"}
    chances = joint_posterior(wide(), ["C0", "C18"], evidence).values
    expected = (net["Gain"].table * chances).sum((1, 2))
    seen, values = watched(action_values_work(best_policy(net, evidence).problem, "Act"))
    assert len(seen) > 3
    assert values == pytest.approx(expected)


@pytest.mark.parametrize(
    "work",
    [
        lambda: carry_out_work(make_plan(Problem.of(wide(), "C7", {"Sign": "1"}))),
        lambda: best_policy_work(wide_decision(), {"Sign": "1"}, network=False),
    ],
    ids=["elimination", "policy"],
)
def test_memory_is_announced_before_it_is_taken(work):
    steps, announced = work(), 0
    tracemalloc.start()
    try:
        for progress in steps:
            assert tracemalloc.get_traced_memory()[1] <= announced + 2**20
            announced = progress.memory
            tracemalloc.reset_peak()
    finally:
        tracemalloc.stop()
    assert announced > 2**22


def test_impossible_evidence_is_named_after_the_pauses():
    net = Network([binary("A", 0.0), *chain(400).values()])
    seen, error = watched(most_probable_work(net, {"A": "1", "V399": "s0"}))
    assert seen
    assert isinstance(error, ImpossibleEvidence)
    assert list(error.findings) == ["A"]


@pytest.mark.parametrize("seed", range(30))
def test_slabs_cover_a_table_once(seed):
    rng = np.random.default_rng(seed)
    shape, most = rng.integers(1, 6, rng.integers(1, 6)).tolist(), int(rng.integers(1, 40))
    visits, table = np.zeros(shape), rng.random([rng.choice([1, size]) for size in shape])
    for slab in slabs(shape, most):
        assert visits[slab].size <= max(most, shape[0])
        visits[slab] += cut([table], slab)[0]
    assert (visits == table).all()


def test_sums_of_logarithms_keep_zeros_and_do_not_underflow():
    logs = np.array([[-2000.0, -math.inf, -math.inf], [-2001.0, 3.0, -math.inf]])
    shares, totals = normalise(logs)
    assert totals == pytest.approx(np.logaddexp(*logs))
    assert shares[0] == pytest.approx([1 / (1 + math.exp(-1)), 0, 0])
    assert shares.sum(0) == pytest.approx([1, 1, 0])
    assert (log_sum(logs) == totals).all()
