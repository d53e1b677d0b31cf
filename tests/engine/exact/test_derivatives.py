"""Derivatives for several cases, against enumeration and against a query for each."""

import numpy as np
import pytest
from pytest import approx

from engine import Network, TooLarge, Variable, log_evidence, posteriors, prior_samples
from engine.inference import predictions
from engine.inference.exact import derivatives, layout, messages, planner, recorder, tuning
from engine.inference.exact.batch import Batch
from engine.inference.exact.derivatives import derivatives_work
from engine.model.evidence import likelihood
from engine.work import finish
from tests.engine.exact.test_work import assert_rising, watched
from tests.support import binary, enumerate_joint, random_graph, random_network


def question(seed):
    """Tables large enough for matrix products, and findings that are now and then impossible."""
    rng = np.random.default_rng(seed)
    net = random_network(rng, random_graph(rng, 9, 0.3 + seed % 3 / 4), max_states=4, zeros=0.2)
    evidence = {"V1": "0", "V2": rng.random(len(net["V2"].states)), "V3": "1"}
    varied = ["V0", "V2", "V1"][: 1 + seed % 4]
    cases = {name: rng.random((3, len(net[name].states))).round(1) for name in varied}
    return net, evidence, cases


def enumerated(net, evidence, cases, names):
    """The totals and the derivatives, with a row a case."""
    totals, rows = [], []
    axes = range(len(net))
    prior = enumerate_joint(net)

    def joint(vectors, kept):
        operands = [x for name, vector in vectors for x in (vector, [list(net).index(name)])]
        return np.einsum(prior, axes, *operands, kept, optimize=True)

    findings = [(name, likelihood(net[name], finding)) for name, finding in evidence.items()]
    for vectors in zip(*cases.values(), strict=True):
        case = list(zip(cases, vectors, strict=True))
        totals.append(joint(findings + case, []))
        row = [
            joint([each for each in findings if each[0] != name] + case, [list(net).index(name)])
            for name in names
        ]
        rows.append(np.concatenate([[], *row]))
    return np.array(totals), np.array(rows)


@pytest.mark.parametrize("circuit", ["whole", "pruned", "tuned"])
@pytest.mark.parametrize("seed", range(12))
def test_they_agree_with_enumeration(seed, circuit, monkeypatch):
    if circuit == "pruned":  # Planning seems free, so the network is cut into parts.
        monkeypatch.setattr(planner, "AFRESH_COST", 0)
        monkeypatch.setattr(planner, "PLANNING_COST", 0)
    net, evidence, cases = question(seed)
    if circuit == "tuned":  # Its search seems free, and it leaves out impossible states.
        monkeypatch.setattr(derivatives, "LONGEST_SEARCH", -np.inf)
        monkeypatch.setattr(tuning, "LIGHT_COST", 0)
        monkeypatch.setattr(tuning, "LIGHT_VARIABLE_COST", 0)
        assert seed % 2 or finish(tuning.tune_work(net))
    for names in ["V3", "V2", "V5", "V1"], [n for n in net if n not in ("V1", "V3")], []:
        totals, rows = enumerated(net, evidence, cases, names)
        found = finish(derivatives_work(net, evidence, cases, names))
        assert np.exp(found.totals) == approx(totals, rel=1e-10, abs=0)
        assert np.exp(found.derivatives) == approx(rows, rel=1e-10, abs=0)


@pytest.mark.parametrize("circuit", ["whole", "pruned", "tuned"])
@pytest.mark.parametrize("seed", range(5))
def test_leaving_out_what_the_beliefs_rule_out_changes_no_joint(seed, circuit, monkeypatch):
    rng = np.random.default_rng(seed)
    net = random_network(rng, random_graph(rng, 9, 0.35), max_states=4, zeros=0.5)
    drawn = dict(zip(net, prior_samples(net, 1, seed)[0], strict=True))
    evidence = {name: net[name].states[drawn[name]] for name in ("V1", "V7")}
    evidence["V2"] = np.roll(np.arange(len(net["V2"].states))[::-1], drawn["V2"])
    beliefs = posteriors(net, evidence)
    if circuit == "pruned":
        monkeypatch.setattr(planner, "AFRESH_COST", 0)
        monkeypatch.setattr(planner, "PLANNING_COST", 0)
    assert circuit != "tuned" or finish(tuning.tune_work(net))
    monkeypatch.setattr(derivatives, "PLANNING_COST", -np.inf)  # Compiling again always pays.
    names = [name for name in net if name not in ("V1", "V7")]
    cases = {"V4": rng.random((3, len(net["V4"].states)))}
    possible = np.concatenate([beliefs.vector(name) for name in names]) > 0
    totals, rows = enumerated(net, evidence, cases, names)
    found = finish(derivatives_work(net, evidence, cases, names, beliefs))
    assert np.exp(found.totals) == approx(totals, rel=1e-10, abs=0)
    assert np.exp(found.derivatives) == approx(rows * possible, rel=1e-10, abs=0)


@pytest.mark.parametrize("scale", [1e-200, 1e300])
@pytest.mark.parametrize(("seed", "tuned"), [(1, False), (2, False), (5, False), (2, True)])
def test_a_later_case_may_be_the_first_to_leave_the_range_of_floats(seed, tuned, scale):
    net, evidence, cases = question(seed)
    assert not tuned or finish(tuning.tune_work(net))
    totals, rows = enumerated(net, evidence, cases, list(net))
    scales = np.array([[1], [scale], [1]])
    scaled = {name: vectors * scales for name, vectors in cases.items()}
    found = finish(derivatives_work(net, evidence, scaled, list(net)))
    shifts = len(cases) * np.log(scales)
    assert np.exp(found.totals - shifts[:, 0]) == approx(totals, rel=1e-9, abs=0)
    assert np.exp(found.derivatives - shifts) == approx(rows, rel=1e-9, abs=0)


@pytest.mark.parametrize("seed", range(8))
def test_a_tape_keeps_no_stale_product_between_different_questions(seed, monkeypatch):
    monkeypatch.setattr(layout, "BATCHED_TERMS", 6)
    monkeypatch.setattr(recorder, "CACHED_ENTRIES", 0)
    monkeypatch.setattr(messages, "SHORT_SPAN", 1)
    (net, evidence, cases), rng = question(seed), np.random.default_rng(seed)
    assert finish(tuning.tune_work(net))
    for turn in range(12):
        given = {name: found for name, found in evidence.items() if rng.random() < 0.7}
        names = rng.choice(list(net), rng.integers(3), replace=False).tolist()
        if turn % 3 == 1:  # It underflows, and is given up.
            tiny = {name: 1e-200 * vectors for name, vectors in cases.items()}
            work = derivatives_work(net, {}, tiny, ["V8"])
            next(work, None)
            work.close()
        found = finish(derivatives_work(net, given, cases, names))
        totals, rows = enumerated(net, given, cases, names)
        assert np.exp(found.totals) == approx(totals, rel=1e-10, abs=0)
        assert np.exp(found.derivatives) == approx(rows, rel=1e-10, abs=0)


def test_two_runs_at_once_do_not_share_a_tape():
    net, evidence, cases = question(2)
    finish(tuning.tune_work(net))
    first = derivatives_work(net, evidence, cases, ["V1"])
    next(first)
    second = finish(derivatives_work(net, {}, cases, ["V1"]))
    for found, given in (second, {}), (finish(first), evidence):
        assert np.exp(found.derivatives) == approx(enumerated(net, given, cases, ["V1"])[1])


def test_evidence_that_underflows_is_retracted_as_by_a_query_without_it():
    signs = [binary(f"C{i}", [0.01, 0.02 + i / 1e4], "H") for i in range(400)]
    net = Network([binary("H", 0.3), Variable("One", ["only"], ["H"], [[1], [1]]), *signs])
    evidence = {sign.name: "1" for sign in signs}
    seen, found = watched(derivatives_work(net, evidence, {"H": np.eye(2)}, ["C7", "One"]))
    assert_rising(seen)
    del evidence["C7"]
    for state in 0, 1:
        given = evidence | {"H": str(state)}
        expected = np.log(posteriors(net, given).vector("C7")) + log_evidence(net, given)
        assert found.derivatives[state] == approx([*expected, expected[1]], abs=1e-9)


@pytest.mark.parametrize("seed", range(8))
def test_predictions_by_sweeps_agree_with_those_of_a_batch(seed, monkeypatch):
    """Random cases are often impossible. Some families are in every one, and cancel out."""
    net, rng = question(seed)[0], np.random.default_rng(seed)
    columns = {name: rng.integers(-(name < "V4"), len(net[name].states), 30) for name in net}
    columns["V0"] = np.full(30, -1)
    del columns["V1"]
    monkeypatch.setattr(predictions, "STRETCH", 200)
    monkeypatch.setattr(predictions, "TERM_COST", 0)
    expected = finish(predictions.predictions_work(net, columns, "V0"))
    monkeypatch.setattr(predictions, "TERM_COST", np.inf)
    monkeypatch.delattr(Batch, "run")
    found = finish(predictions.predictions_work(net, columns, "V0"))
    assert found == approx(expected, rel=1e-10, abs=0)


def test_too_many_answers_are_refused(monkeypatch):
    monkeypatch.setattr(derivatives, "MAX_QUERY_BYTES", 100)
    with pytest.raises(TooLarge, match="so many states"):
        finish(derivatives_work(*question(0), ["V4"]))
