import math
import tracemalloc
from itertools import islice, product, repeat

import numpy as np
import pytest

from engine import (
    Dynamic,
    ImpossibleEvidence,
    InvalidQuery,
    Network,
    TooLarge,
    Variable,
    joint_posterior,
    log_evidence,
    most_probable,
    particle_filter,
    posteriors,
    previous,
    track,
)
from engine.inference.temporal import (
    ImpossibleStep,
    Observations,
    ParticlesDied,
    filtering,
    passes,
    scan,
    stationary,
)
from engine.model.dynamic import at_step
from engine.work import finish
from tests.engine.temporal.models import MACHINE, STUCK, UMBRELLA, flat, hmm, seeing


def test_the_umbrella():
    run = track(UMBRELLA, seeing("11011-"))
    filtered = [0.818182, 0.883357, 0.190668, 0.730794, 0.867339, 0.646936]
    assert [step["X"]["0"] for step in run.filtered] == pytest.approx(filtered, abs=1e-6)
    smoothed = [0.867339, 0.820419, 0.307484, 0.820419, 0.867339]
    assert [step["X"]["0"] for step in run.smoothed[:5]] == pytest.approx(smoothed, abs=1e-6)
    assert run.log_evidence == pytest.approx(-3.372502, abs=1e-6)
    run = track(UMBRELLA, seeing("11011"))
    assert [step["X"] for step in run.best_path] == list("00100")
    assert math.exp(run.log_best) == pytest.approx(0.337386, abs=1e-6)


def test_the_machine():
    run = track(MACHINE, seeing("0-10"))
    assert run.filtered.table("X")[2] == pytest.approx([0.123625, 0.514353, 0.362022], abs=1e-6)
    assert run.smoothed.table("X")[2] == pytest.approx([0.213184, 0.386630, 0.400185], abs=1e-6)
    assert math.exp(run.log_evidence) == pytest.approx(0.1356684)
    settled = list(stationary(MACHINE)["X"].values())
    assert settled == pytest.approx([0.425532, 0.319149, 0.255319], abs=1e-6)
    run = track(MACHINE, seeing("0010"))
    assert run.smoothed.table("X").argmax(axis=1).tolist() == [0, 0, 1, 0]
    assert [step["X"] for step in run.best_path] == list("0011")


def random_run(seed, count):
    """A model with zeros, and steps with gaps, soft findings and interventions."""
    random = np.random.default_rng(seed)
    sizes = {
        name: int(random.integers(1, 4) if seed % 7 == 0 else 2 + i % 2)
        for i, name in enumerate("ABCD")
    }

    def node(name, candidates):
        parents = [parent for parent in candidates if random.random() < 0.4][:3]
        shape = [sizes[member[0]] for member in (*parents, name)]
        table = random.random(shape) * (random.random(shape) > 0.15 * (seed % 2))
        table[..., 0] += table.sum(axis=-1) == 0
        states = map(str, range(sizes[name]))
        return Variable(name, states, parents, table / table.sum(axis=-1, keepdims=True))

    first = Network(node(name, "ABCD"[:i]) for i, name in enumerate("ABCD"))
    later = [node(name, [*map(previous, "ABCD"), *"ABCD"[:i]]) for i, name in enumerate("ABC")]

    def finding(name):
        size = sizes[name]
        return (
            str(random.integers(size)) if random.random() < 0.7 else list(3 * random.random(size))
        )

    steps = [{n: finding(n) for n in "BCD" if random.random() < 0.3} for _ in range(count)]
    do = {int(random.integers(count)): {"A": "0"}} if seed % 3 == 0 else {}
    return Dynamic(first, later), steps, do


def in_pairs(start, count, width):
    return np.repeat(start[:, None], -(-count // 2), 1), 2


@pytest.mark.parametrize("seed", range(44))
def test_tracking_equals_inference_on_the_unrolled_network(seed, monkeypatch):
    if seed % 4 < 2:
        monkeypatch.setattr(scan, "_BLOCK", 2)
    else:
        monkeypatch.setattr(passes, "blind_guesses", in_pairs)
    count = 1 + seed % 11
    model, steps, do = random_run(seed, count)
    net = model.unroll(count).intervene(flat(do.items()))
    until = [flat(enumerate(steps[:t])) for t in range(count + 1)]
    chances = [log_evidence(net, evidence) for evidence in until[1:]]
    if chances[-1] == -math.inf:
        with pytest.raises(ImpossibleStep, match=f"At step {chances.index(-math.inf)},"):
            track(model, steps, do)
        return
    run, answers = track(model, steps, do), [posteriors(net, evidence) for evidence in until]
    assert run.log_evidence == pytest.approx(chances[-1])
    for t, name in product(range(count), model.first):
        for beliefs, known in (run.predicted, t), (run.filtered, t + 1), (run.smoothed, count):
            assert beliefs[t][name] == pytest.approx(answers[known][at_step(name, t)])
    path = flat(enumerate(run.best_path))
    best = most_probable(net, until[-1])
    assert math.exp(run.log_best) == pytest.approx(best.probability)
    soft = [f[int(path[name])] for name, f in until[-1].items() if not isinstance(f, str)]
    own = log_evidence(net, path) + np.log(soft).sum() - chances[-1]
    assert own == pytest.approx(run.log_best, abs=1e-9)
    assert all(path[name] == f for name, f in until[-1].items() if isinstance(f, str))
    families = [model.node_at("B", t).family for t in range(1, count)]
    expected = sum(joint_posterior(net, family, until[-1]).values for family in families)
    assert finish(run.counts_work("B", False)) == pytest.approx(expected)


def test_sequences_laid_end_to_end_do_not_meet():
    parts = [[0, 1, 1], [1], [0, -1, 1, 0]]
    column = {"E": np.concatenate(parts)}
    run = track(MACHINE, Observations.of_positions(MACHINE, column, starts=[0, 3, 4]))
    alone = [track(MACHINE, seeing(signs)) for signs in ("011", "1", "0-10")]
    assert run.log_evidence == pytest.approx(sum(each.log_evidence for each in alone))
    assert run.smoothed.table("X") == pytest.approx(
        np.vstack([r.smoothed.table("X") for r in alone])
    )
    assert run.best_path == [step for each in alone for step in each.best_path]
    starts = sum(each.smoothed.table("X")[0] for each in alone)
    assert finish(run.counts_work("X", True)) == pytest.approx(starts)


def test_a_state_far_below_the_smallest_float_comes_back():
    run = track(STUCK, seeing("0" * 600 + "2"))
    assert run.log_evidence == pytest.approx(math.log(0.5) + 601 * math.log(0.1))
    assert 0 < run.filtered[599]["X"]["1"] < 1e-300 and run.filtered[599]["X"]["0"] < 1
    assert run.smoothed[0]["X"] == {"0": 0, "1": 1} and run.best_path[0]["X"] == "1"
    assert track(STUCK, seeing("2" + "0" * 600)).smoothed[0]["X"]["1"] == 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_scale_of_soft_findings_changes_only_the_evidence(scale):
    weights = np.random.default_rng(0).uniform(0.1, 1, (100, 2))
    plain, scaled = (
        track(MACHINE, [{"E": row} for row in (weights * each).tolist()]) for each in (1, scale)
    )
    assert scaled.smoothed.table("X") == pytest.approx(plain.smoothed.table("X"))
    assert scaled.log_evidence == pytest.approx(plain.log_evidence + 100 * math.log(scale))


def test_a_million_steps_settle_at_the_fixed_point():
    count = 10**6
    run = track(MACHINE, Observations.of_positions(MACHINE, {"E": np.ones(count, int)}))
    step = MACHINE.later["X"].table * [0.1, 0.5, 0.9]
    (values, right), (_, left) = np.linalg.eig(step), np.linalg.eig(step.T)
    top = values.real.argmax()
    middle = np.abs(right[:, top] * left[:, np.linalg.eigvals(step.T).real.argmax()])
    assert run.log_evidence / count == pytest.approx(math.log(values[top].real), rel=1e-4)
    assert run.smoothed.table("X")[count // 2] == pytest.approx(middle / middle.sum())


def test_filtering_goes_on_for_ever_in_constant_memory(monkeypatch):
    monkeypatch.setattr("engine.inference.temporal.tracking.STRETCH", 2**12)
    steps = seeing("0" * 600 + "2")
    for streamed, whole in zip(filtering(STUCK, steps), track(STUCK, steps).filtered, strict=True):
        assert streamed["X"] == pytest.approx(whole["X"])
    peaks = []
    for count in 400, 3000:
        tracemalloc.start()
        next(islice(filtering(UMBRELLA, repeat({"E": "1"})), count, None))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 3 * peaks[0]
    sure = hmm([1, 0], np.eye(2), np.eye(2))
    with pytest.raises(ImpossibleEvidence, match="At step 300, E = 1 is impossible after"):
        list(filtering(sure, seeing("0" * 300 + "1")))


@pytest.mark.parametrize("seed", range(0, 30, 2))
def test_the_stationary_distribution_is_where_filtering_settles(seed):
    model = random_run(seed, 1)[0]
    run = track(model, [{}] * 400)
    for name, settled in stationary(model).items():
        assert list(settled.values()) == pytest.approx(run.filtered.table(name)[-1])


def test_stationary_distributions_of_awkward_chains():
    assert stationary(STUCK) is None
    assert stationary(hmm([1, 0], [[0, 1], [1, 0]], np.eye(2)))["E"] == {"0": 0.5, "1": 0.5}
    assert stationary(hmm([1, 0], [[0.9, 0.1], [0, 1]], np.eye(2)))["X"] == {"0": 0, "1": 1}
    rare = hmm([1, 0], [[1, 1e-20], [3e-20, 1]], np.eye(2))
    assert stationary(rare)["X"]["0"] == pytest.approx(0.75)


def test_a_joint_state_too_large_is_refused_and_particles_run():
    names = [f"X{i}" for i in range(40)]
    first = Network(Variable(name, ["a", "b"], [], [0.2, 0.8]) for name in names)
    later = [
        Variable(name, ["a", "b"], [previous(name)], [[0.9, 0.1], [0.4, 0.6]]) for name in names
    ]
    model = Dynamic(first, later)
    with pytest.raises(TooLarge, match="particle filter"):
        track(model, [{}, {}])
    assert particle_filter(model, [{}, {}], 4000).filtered[1]["X7"]["a"] == pytest.approx(
        0.5, abs=0.04
    )


@pytest.mark.parametrize("seed", [2, 4, 6, 12])
def test_particles_come_near_the_exact_filter(seed):
    model, steps, do = random_run(seed, 8)
    exact, run = track(model, steps, do), particle_filter(model, steps, 20_000, do=do)
    for name in model.first:
        assert run.filtered.table(name) == pytest.approx(exact.filtered.table(name), abs=0.03)
    assert run.log_evidence == pytest.approx(exact.log_evidence, abs=0.1)


def test_weighting_collapses_where_resampling_does_not():
    steps = seeing("1101001110" * 20)
    assert particle_filter(UMBRELLA, steps, 300, resample=False).effective[-1] < 4
    assert particle_filter(UMBRELLA, steps, 300).effective.min() > 80
    with pytest.raises(ParticlesDied, match="At step 30, all the particles died"):
        particle_filter(STUCK, seeing("0" * 30 + "2"), 100)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([], "at least one step"),
        ({"E": "1"}, "as a list"),
        (["1"], "Give step 0 as"),
        ([{}, {"E": "maybe"}], "Step 1: E has no state 'maybe'"),
        ([{"F": "1"}], "F"),
    ],
)
def test_bad_steps_are_named(steps, message):
    with pytest.raises(InvalidQuery, match=message):
        track(UMBRELLA, steps)
