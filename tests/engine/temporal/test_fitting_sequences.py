from itertools import product

import numpy as np
import pytest

from engine import (
    Dynamic,
    Gaussian,
    InvalidQuery,
    Network,
    Variable,
    joint_posterior,
    log_evidence,
    previous,
    track,
)
from engine.inference.temporal import Observations
from engine.learning import fit_sequences, sequences
from tests.engine.temporal.models import MACHINE, STUCK, flat, hmm, seeing
from tests.support import binary


def test_counting_pools_the_later_steps_and_no_two_sequences_meet():
    runs = [("0112", "0011"), ("20", "10")]
    steps = [[{"X": x, "E": e} for x, e in zip(*run, strict=True)] for run in runs]
    fitted = fit_sequences(MACHINE, steps, "none")
    assert fitted.counted and fitted.model.first["X"].table.tolist() == [0.5, 0, 0.5]
    assert fitted.model.later["X"].table.tolist() == [[0, 1, 0], [0, 0.5, 0.5], [1, 0, 0]]
    assert fitted.model.later["E"].table.tolist() == [[1, 0], [0.5, 0.5], [0, 1]]


def test_an_iteration_equals_expected_counts_on_the_unrolled_network():
    runs = [seeing("0-10"), seeing("110")]
    moves, total = 0, 0
    for steps in runs:
        net, evidence = MACHINE.unroll(len(steps)), flat(enumerate(steps))
        total += log_evidence(net, evidence)
        for t in range(1, len(steps)):
            moves += joint_posterior(net, [f"X[{t - 1}]", f"X[{t}]"], evidence).values
    fitted = fit_sequences(MACHINE, runs, "none", iterations=1)
    assert fitted.model.later["X"].table == pytest.approx(moves / moves.sum(axis=1, keepdims=True))
    assert fitted.log_likelihoods[0] == pytest.approx(total)
    curve = fit_sequences(MACHINE, runs, "none", iterations=8).log_likelihoods
    assert len(curve) == 9 and (np.diff(curve) > -1e-12).all()


@pytest.mark.parametrize("states", [3, 9])
@pytest.mark.parametrize("sweeping", [False, True])
def test_either_way_of_counting_agrees_with_the_unrolled_network(sweeping, states, monkeypatch):
    """With more states, the products are matrices, whose tables are stored in another order."""
    monkeypatch.setattr(sequences, "worth_sweeping", lambda *_: sweeping)
    rng = np.random.default_rng(states)

    def node(name, *parents):
        shape = [states + (parent[0] == "B") for parent in parents]
        own = [str(at) for at in range(states + (name == "B"))]
        return Variable(name, own, parents, rng.dirichlet(np.ones(len(own)), shape))

    first = Network([node("A"), node("B", "A"), node("C", "B", "A")])
    later = [node("A", previous("B"), previous("A")), node("B", previous("B"), "A")]
    model = Dynamic(first, later)
    runs = [[{"C": "1"}, {}, {"C": "0", "A": rng.random(states)}], [{"B": "2"}, {"C": "2"}]]
    counts = {}
    for steps in runs:
        net, evidence = model.unroll(len(steps)), flat(enumerate(steps))
        for step, name in product(range(len(steps)), first):
            key = name, step > 0 and name != "C"
            joint = joint_posterior(net, model.node_at(name, step).family, evidence)
            counts[key] = counts.get(key, 1) + joint.values
    fitted = fit_sequences(model, runs, "laplace", iterations=1).model
    for (name, is_later), own in counts.items():
        table = (fitted.later if is_later else fitted.first)[name].table
        assert table == pytest.approx(own / own.sum(-1, keepdims=True))


def test_a_message_beyond_the_range_of_floats_is_not_swept(monkeypatch):
    monkeypatch.setattr(sequences, "worth_sweeping", lambda *_: True)
    steps = seeing("0" * 400 + "2")  # Only the last sign shows that X was 1 all along.
    table = fit_sequences(STUCK, [steps], "none", iterations=1).model.later["E"].table
    assert table[1] == pytest.approx([400 / 401, 0, 1 / 401])


def test_em_leaves_a_symmetric_start():
    even = hmm([0.5, 0.5], np.full((2, 2), 0.5), np.full((2, 2), 0.5))
    fitted = fit_sequences(even, [seeing("0000011111" * 3)], "none")
    assert np.diag(fitted.model.later["X"].table).min() > 0.75


def test_what_is_never_seen_keeps_its_table():
    fitted = fit_sequences(MACHINE, [[{"X": "0"}, {"X": "1"}]])
    assert fitted.kept == ("E",) and fitted.model.first["E"] == MACHINE.first["E"]
    with pytest.raises(InvalidQuery, match="Nothing is seen"):
        fit_sequences(MACHINE, [[{}]])
    with pytest.raises(InvalidQuery, match="as a list"):
        fit_sequences(MACHINE, seeing("01"))


STEERED = Dynamic(
    Network(
        [binary("S", 0.3), Gaussian("X"), Gaussian("Y", ["X", "S"], [0, 1], [[1], [2]], [1, 2])]
    ),
    [Gaussian("X", [previous("X")], weights=[0.5])],
)


def least_squares(x, y):
    slope, intercept = np.polyfit(x, y, 1)
    return pytest.approx([intercept, slope, np.std(y - intercept - slope * x)])


def test_equations_are_fitted_by_regression_and_no_two_sequences_meet():
    random = np.random.default_rng(0)
    x, s = random.normal(size=(3, 20)).cumsum(axis=1), random.integers(2, size=(3, 20))
    y = (1 + s) * x + random.normal(size=x.shape)
    runs = [
        [{"S": str(s[run, t]), "X": x[run, t], "Y": y[run, t]} for t in range(20)]
        for run in range(3)
    ]
    fitted = fit_sequences(STEERED, runs, "none")
    first, later = fitted.model.first, fitted.model.later
    assert later["X"].table == least_squares(x[:, :-1].ravel(), x[:, 1:].ravel())
    assert later["Y"].table[1] == least_squares(x[s == 1], y[s == 1])
    assert first["X"].table == pytest.approx([x[:, 0].mean(), x[:, 0].std()])
    assert first["S"].table[1] == pytest.approx(s.mean())
    logs = [sum(track(own, run).log_evidence for run in runs) for own in (STEERED, fitted.model)]
    assert fitted.counted and fitted.log_likelihoods == pytest.approx(logs)


def test_a_number_that_was_set_is_a_cause_but_no_effect_and_a_gap_is_refused():
    x = np.array([0.0, 1, 3, 50, 20, 11, 4])
    steps = [{} if t == 3 else {"X": own} for t, own in enumerate(x)]
    fitted = fit_sequences(STEERED, Observations.of(STEERED, steps, {3: {"X": 50}}))
    assert fitted.model.later["X"].table == least_squares(np.delete(x[:-1], 2), np.delete(x[1:], 2))
    assert fitted.kept == ("S", "Y")
    with pytest.raises(InvalidQuery, match="X is not known at every step"):
        fit_sequences(STEERED, [steps])
