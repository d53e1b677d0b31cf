"""Queries as work that yields: they can be watched, stopped and interleaved."""

import math
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from benchmarks.networks import chain, grid, naive_bayes
from engine import ImpossibleEvidence, Network, joint_posterior, log_evidence, posteriors
from engine.inference.exact import joint_posterior_work, log_evidence_work, planner, posteriors_work
from engine.inference.exact.arithmetic import LOGARITHMS, PLAIN
from engine.inference.exact.pieces import pieces_of
from engine.inference.exact.steps import MatrixProduct, MatrixStack
from engine.work import finish
from tests.support import binary, example

SIDE = 10
CORNER = f"V{SIDE**2 - 1}"
SEEN = {CORNER: "s1"}


def watched(work):
    """What `work` yields, and its result or its error."""
    seen = []
    try:
        while True:
            seen.append(next(work))
    except StopIteration as end:
        return seen, end.value
    except ImpossibleEvidence as error:
        return seen, error


def assert_rising(seen):
    shares = [progress.done for progress in seen]
    assert shares == sorted(shares)
    assert 0 <= shares[0] < 0.5 < shares[-1] <= 1


def assert_close(results, expected):
    """Whichever query comes first has a plan of its own, so the last digits may differ."""
    for pair in zip(results, expected, strict=True):
        rows = [np.concatenate([result.vector(name) for name in result]) for result in pair]
        np.testing.assert_allclose(*rows, rtol=1e-13)


@contextmanager
def tracing():
    tracemalloc.start()
    try:
        yield
    finally:
        tracemalloc.stop()


def test_a_long_chain_yields_and_agrees_with_the_product_of_its_matrices():
    net = chain(600)
    message = np.array([0.0, 1.0, 0.0])
    for i in range(599, 597, -1):
        message = net[f"V{i}"].table @ message
    prior = net["V0"].table
    for i in range(1, 598):
        prior = prior @ net[f"V{i}"].table
    joint, evidence = prior * message, {"V599": "s1"}
    seen, result = watched(posteriors_work(net, evidence))
    assert len(seen) > 10
    np.testing.assert_allclose(result.vector("V597"), joint / joint.sum())
    factor = finish(joint_posterior_work(net, "V597", evidence))
    np.testing.assert_allclose(factor.values, joint / joint.sum())
    assert finish(log_evidence_work(net, evidence)) == pytest.approx(math.log(joint.sum()))


@pytest.mark.parametrize(
    "ask",
    [
        lambda net: posteriors_work(net, SEEN),
        lambda net: posteriors_work(net, {CORNER: [1e-200, 3e-200, 0]}, {"V3": "s0"}),
        lambda net: posteriors_work(net, SEEN | {"V7": "s0", "V90": [0, 0, 0]}),
        lambda net: joint_posterior_work(net, ["V80", "V2"], SEEN),
        lambda net: log_evidence_work(net, SEEN),
    ],
    ids=["posteriors", "logarithms", "conflict", "joint", "total"],
)
def test_progress_rises(ask):
    seen, _ = watched(ask(grid(SIDE**2, 3)))
    assert_rising(seen)


def test_a_small_query_that_is_ready_does_not_yield():
    net, evidence = example("burglary"), {"JohnCalls": "true", "Alarm": [1, 3]}
    for ask in (
        lambda: posteriors_work(net, evidence, {"Earthquake": "true"}),
        lambda: joint_posterior_work(net, ["Earthquake", "Burglary"], evidence),
        lambda: log_evidence_work(net, evidence),
    ):
        finish(ask())
        assert list(ask()) == []


def test_the_search_for_a_conflict_yields_and_then_raises():
    links = (binary(f"X{i}", [0, 1], [f"X{i - 1}"]) for i in range(1, 40))
    net = Network([binary("X0", 0.3), *links])
    posteriors(net)
    seen, error = watched(posteriors_work(net, {"X3": "1", "X9": "1", "X20": "1", "X39": "0"}))
    assert seen
    assert list(error.findings) == ["X3", "X39"]


@pytest.mark.parametrize("share", [0.05, 0.3, 0.6, 0.95])
def test_work_that_is_closed_leaves_the_next_answer_right(share):
    seen, expected = watched(posteriors_work(grid(SIDE**2, 3), SEEN))
    net = grid(SIDE**2, 3)
    work = posteriors_work(net, SEEN)
    assert list(islice(work, math.ceil(share * len(seen))))
    work.close()
    assert posteriors(net, SEEN) == expected


def test_closing_at_any_point_of_planning_leaves_the_next_answer_right():
    seen, expected = watched(joint_posterior_work(chain(300), "V297", {"V299": "s1"}))
    for count in range(1, len(seen) + 1):
        net = chain(300)
        work = joint_posterior_work(net, "V297", {"V299": "s1"})
        assert len(list(islice(work, count))) == count
        work.close()
        result = joint_posterior(net, "V297", {"V299": "s1"})
        assert np.array_equal(result.values, expected.values)


@pytest.mark.parametrize("make", [lambda: grid(SIDE**2, 3), lambda: naive_bayes(600)])
def test_interleaved_work_and_threads_plan_the_same_network(make):
    cases = [SEEN, SEEN, {CORNER: "s0", "V5": [1, 2, 4]}]
    alone = make()
    expected = [posteriors(alone, case) for case in cases]
    net, results, warnings = make(), {}, np.geterr()
    works = {number: posteriors_work(net, case) for number, case in enumerate(cases)}
    while works:
        for number, work in list(works.items()):
            try:
                next(work)
            except StopIteration as end:
                results[number] = end.value
                del works[number]
            assert np.geterr() == warnings
    assert_close([results[number] for number in range(len(cases))], expected)
    net = make()
    with ThreadPoolExecutor(3) as pool:
        assert_close(pool.map(lambda case: posteriors(net, case), cases), expected)


@pytest.mark.parametrize("evidence", [SEEN, {CORNER: [1e-200, 3e-200]}])
def test_memory_is_announced_before_it_is_spent_and_freed_on_closing(evidence):
    net, slack = grid(16**2), 2**20
    posteriors(net, evidence | {"V255": "s0"})
    with tracing():
        work, announced, most = posteriors_work(net, evidence | {"V255": "s0"}), 0, 0
        for progress in work:
            held, peak = tracemalloc.get_traced_memory()
            assert peak <= announced + slack
            tracemalloc.reset_peak()
            announced, most = progress.memory, max(most, held)
        assert most > 10 * slack
        work = posteriors_work(net, evidence | {"V255": "s0"})
        assert any(tracemalloc.get_traced_memory()[0] > 10 * slack for _ in work)
        work.close()
        assert tracemalloc.get_traced_memory()[0] < slack


def test_remembered_plans_are_bounded_by_their_size(monkeypatch):
    monkeypatch.setattr(planner, "REMEMBERED_BYTES", 2**20)
    net = chain(30, states=25)
    log_evidence(net, {})
    with tracing():
        joint_posterior(net, "V29", {"V0": "s0"})
        one, _ = tracemalloc.get_traced_memory()
        for i in range(1, 12):
            joint_posterior(net, "V29", {f"V{i}": "s0"})
        many, _ = tracemalloc.get_traced_memory()
    assert one > 2**19
    assert many < 1.5 * one


@pytest.mark.parametrize("how", [PLAIN, LOGARITHMS], ids=["plain", "logarithms"])
@pytest.mark.parametrize("shape", [(9, 2, 3, 2), (1, 41, 2, 3), (1, 2, 41, 3), (2, 3, 2, 41)])
def test_a_product_in_pieces_is_the_product(how, shape):
    count, inner, height, width = shape
    rng = np.random.default_rng(0)
    left, right = rng.random((count, inner, height)), rng.random((count, inner, width))
    expected = np.einsum("cih,ciw->chw", left, right)
    if how is LOGARITHMS:
        left, right, expected = np.log(left), np.log(right), np.log(expected)
    memory = np.zeros(expected.size)
    result = MatrixStack(2, slice(None), expected.shape)
    step = MatrixProduct(
        MatrixStack(0, None, left.shape), MatrixStack(1, None, right.shape), result
    )
    pieces = pieces_of(step, memory, {0: left.ravel(), 1: right.ravel()}, replace(how, stretch=30))
    assert len(pieces) > 4
    assert not memory.any()
    for piece in pieces:
        piece()
    np.testing.assert_allclose(memory, expected.ravel())
