"""Every sampler against enumeration, on easy networks and on the known traps."""

import tracemalloc
from itertools import islice

import numpy as np
import pytest

from engine import (
    Graph,
    ImpossibleEvidence,
    InvalidQuery,
    Network,
    TooLarge,
    Variable,
    load,
    posteriors,
)
from engine.inference.sampling import (
    METHODS,
    NothingKept,
    blocks,
    estimate,
    estimates,
    kernels,
    pieces,
    prior_samples,
    proposals,
    starts,
)
from engine.inference.sampling.problem import SamplingProblem
from engine.work import finish
from tests.support import (
    SHARED,
    binary,
    enumerate_joint,
    enumerate_posterior,
    example,
    needs_shared,
    random_graph,
    random_network,
)

SAFE = [method for method in METHODS if method != "gibbs-single-site"]
CALLS = {"JohnCalls": "true", "MaryCalls": "true"}


def xor(noise=0.0):
    gate = [noise, 1 - noise, 1 - noise, noise]
    return Network([binary("A", 0.3), binary("B", 0.6), binary("C", gate, "AB")])


def random_case(seed, zeros, size=7):
    """A network, an intervention, and a hard and a soft finding that can occur under it."""
    rng = np.random.default_rng(seed)
    net = random_network(rng, random_graph(rng, size), max_states=4, zeros=zeros)
    do = {"V2": "1"} if seed % 2 else {}
    world = prior_samples(net, 1, seed, do)[0]
    soft = rng.random(len(net["V1"].states)) * 3
    soft[world[1] - 1 if world[1] else -1] *= not zeros
    return net, {"V0": str(world[0]), "V1": soft.tolist()}, do


def assert_close(found, net, evidence, do=None):
    """Each state lies within twice its own error bar of the truth, and the bar is short."""
    for name in net:
        truth, (low, high) = enumerate_posterior(net, [name], evidence, do), found.bounds(name)
        assert (abs(found.vector(name) - truth) <= high - low + 1e-12).all(), name
        assert (high - low).max() < 0.2, name


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    ("method", "zeros"), [*((method, 0) for method in METHODS), *((method, 0.4) for method in SAFE)]
)
def test_agrees_with_enumeration(method, zeros, seed):
    net, evidence, do = random_case(seed, zeros)
    assert_close(estimate(net, evidence, method, 20_000, seed, do), net, evidence, do)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("proposal", proposals.PROPOSALS)
def test_every_proposal_is_corrected_by_its_weights(proposal, seed, monkeypatch):
    monkeypatch.setattr(proposals, "LOOK_AHEAD_ENTRIES", 1)
    net, evidence, do = random_case(seed, 0.3)
    found = estimate(net, evidence, "importance", 40_000, seed, do, proposal=proposal)
    assert_close(found, net, evidence, do)


@pytest.mark.parametrize("seed", range(6))
def test_gibbs_when_the_network_does_not_fit_one_block(seed, monkeypatch):
    for limit in "TEXTBOOK_ENTRIES", "ONE_BLOCK_ENTRIES", "SWEEP_ENTRIES":
        monkeypatch.setattr(kernels, limit, 0)
    # The jumps and the start would hide a fault in the blocks.
    monkeypatch.setattr(kernels.Jump, "__call__", lambda *_: ())
    rng = np.random.default_rng(seed)
    net = random_network(rng, random_graph(rng, 8, density=0.5))
    evidence = {net.graph.topological_order[-1]: "0", net.graph.topological_order[-2]: "1"}
    found = estimate(net, evidence, "gibbs", 10_000, seed)
    assert found.burn_in > 0
    assert_close(found, net, evidence)


@pytest.mark.parametrize("evidence", [{"dysp": "yes"}, {"dysp": "no", "xray": "yes"}])
def test_gibbs_with_a_block_and_loose_variables_beside_it(evidence):
    found = estimate(example("asia"), evidence, "gibbs", 50_000)
    assert found.burn_in > 0
    assert_close(found, example("asia"), evidence)


@pytest.mark.parametrize("noise", [0, 1e-9])
@pytest.mark.parametrize("method", SAFE)
def test_xor(method, noise):
    found = estimate(xor(noise), {"C": "1"}, method, 40_000)
    assert found["A"]["1"] == pytest.approx(2 / 9, abs=0.012)
    assert found.stuck == ()


@pytest.mark.parametrize("samples", [1, 100, 5_000])
def test_single_site_gibbs_is_stuck_on_xor_and_says_so(samples):
    found = estimate(xor(), {"C": "1"}, "gibbs-single-site", samples)
    assert found["A"]["1"] in (0, 1)
    assert found.stuck == ("A", "B")
    assert found.r_hat("A") == np.inf
    assert found.interval("A", "1") == (0, 1)


def test_single_site_gibbs_is_not_stuck_on_sprinkler():
    found = estimate(example("sprinkler"), {"WetGrass": "true"}, "gibbs-single-site", 40_000)
    assert found["Sprinkler"]["true"] == pytest.approx(0.429764, abs=0.02)
    assert found.stuck == ()
    assert found.r_hat("Rain") < 1.05


@pytest.mark.parametrize("method", METHODS[2:])
def test_weights_do_not_underflow(method):
    rows = [[0.01, 0.02]] * 201 + [[0.02, 0.01]] * 199
    net = Network([binary("H", 0.5), *(binary(f"C{i}", row, "H") for i, row in enumerate(rows))])
    found = estimate(net, {f"C{i}": "1" for i in range(400)}, method, 4_000)
    assert found["H"]["1"] == pytest.approx(0.8, abs=0.03)


@pytest.mark.parametrize("method", ["prior", "rejection"])
def test_share_kept_is_the_probability_of_the_evidence(method):
    found = estimate(example("burglary"), CALLS, method, 500_000)
    assert found.kept / found.samples == pytest.approx(0.0020841, rel=0.1)
    assert found.effective_size == pytest.approx(found.kept)


def test_likelihood_weights_are_the_findings_rows():
    found = estimate(example("burglary"), CALLS, "likelihood", 2_000)
    weights = np.exp(found.log_weights)
    assert np.unique(weights.round(10)).tolist() == [0.0005, 0.63]
    assert found.effective_size == pytest.approx(weights.sum() ** 2 / (weights**2).sum())


def test_the_look_ahead_is_the_posterior_on_a_small_network():
    found = estimate(example("burglary"), CALLS, "importance", 500)
    assert np.exp(found.log_weights) == pytest.approx(0.0020841, rel=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_impossible_evidence_gives_no_number(method):
    net = Network([binary("A", 0.3), binary("B", [0, 1], "A"), binary("C", 0.5)])
    with pytest.raises(ImpossibleEvidence) as caught:
        estimate(net, {"A": "0", "B": "1"}, method, 100)
    assert set(caught.value.findings) == {"A", "B"}
    with pytest.raises(ImpossibleEvidence):
        estimate(net, {"A": [1, 0], "B": "1"}, method, 100)


def test_keeping_no_sample_gives_no_number():
    net = Network([binary("A", 0.5), binary("B", [1e-9, 2e-9], "A")])
    with pytest.raises(NothingKept, match=r"None of the 100 samples.*on B"):
        estimate(net, {"B": "1"}, "rejection", 100)
    *_, last = estimates(net, {"B": "1"}, "prior", 100)
    assert (last.kept, last.done) == (0, True)
    with pytest.raises(NothingKept):
        last["A"]


@pytest.mark.parametrize("method", METHODS)
def test_a_seed_repeats_and_the_run_ends_at_the_estimate(method):
    question = example("student"), {"Letter": "l1"}, method, 1_234
    run = list(estimates(*question, 5))
    assert run[-1] == estimate(*question, 5) != estimate(*question, 6)
    assert [step.samples for step in run] == sorted(step.samples for step in run)
    assert [step.done for step in run] == [False] * (len(run) - 1) + [True]


@pytest.mark.parametrize("method", METHODS)
def test_odd_networks(method):
    assert dict(estimate(Network(), method=method, samples=3)) == {}
    many = np.zeros(300)
    many[[0, 256, 298]] = 0.2, 0.3, 0.5
    net = Network(
        [
            Variable("One", ["only"], table=[1]),
            Variable("Many", map(str, range(300)), ["One"], [many]),
            Variable("Even", ["no", "yes"], ["Many"], [[0.4, 0.6]] * 299 + [[1, 0]]),
        ]
    )
    found = estimate(net, {"Even": "yes", "One": "only"}, method, 3_000)
    assert found.vector("Many") == pytest.approx(many, abs=0.05)
    assert np.flatnonzero(found.vector("Many")).tolist() == [0, 256, 298]
    everything = {"One": "only", "Many": "256", "Even": "no"}
    assert estimate(net, everything, method, 200)["Even"] == {"no": 1, "yes": 0}


@pytest.mark.parametrize("method", METHODS)
def test_an_endless_run_starts_at_once_in_little_memory(method):
    tracemalloc.start()
    for _ in islice(estimates(example("asia"), {"dysp": "yes"}, method, 10**12), 6):
        pass
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


def test_gibbs_runs_where_exact_inference_is_too_large():
    """Forty causes, each pair with a shared effect. By symmetry the posterior is a short sum."""
    pairs = [(f"X{i}", f"X{j}") for i in range(40) for j in range(i)]
    effects = [binary(f"{a}{b}", [0.5, 0.495, 0.495, 0.51], [a, b]) for a, b in pairs]
    net = Network([*(binary(f"X{i}", 0.3) for i in range(40)), *effects])
    evidence = {effect.name: "1" for effect in effects}
    with pytest.raises(TooLarge):
        posteriors(net, evidence)
    on = np.arange(41)
    ways = np.cumprod([1, *((41 - on[1:]) / on[1:])])
    mass = ways * (3 / 7) ** on * 0.99 ** (on * (40 - on)) * 1.02 ** (on * (on - 1) / 2)
    found = estimate(net, evidence, "gibbs", 2_000)
    mean = np.mean([found[f"X{i}"]["1"] for i in range(40)])
    assert mean == pytest.approx(mass @ on / 40 / mass.sum(), abs=0.01)


@needs_shared
@pytest.mark.parametrize("name", ["asia", "alarm", "win95pts", "andes"])
def test_gibbs_on_published_networks(name):
    net = load(SHARED / "networks" / f"{name}.bif.gz")
    world = dict(zip(net, prior_samples(net, 1, seed=1)[0], strict=True))
    evidence = {v: net[v].states[world[v]] for v in net.graph.topological_order[-5:]}
    found, truth = estimate(net, evidence, "gibbs", 200_000), posteriors(net, evidence)
    assert max(abs(found.vector(v) - truth.vector(v)).max() for v in net) < 0.02


def test_prior_samples_follow_the_joint():
    net, _, do = random_case(1, 0.3, size=4)
    samples = prior_samples(net, 100_000, do=do)
    joint = enumerate_joint(net, do=do)
    counts = np.zeros(joint.shape)
    np.add.at(counts, tuple(samples.T), 1)
    assert counts / 100_000 == pytest.approx(joint, abs=0.005)
    assert not counts[joint == 0].any()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "gibs"}, "Did you mean gibbs"),
        ({"proposal": "best"}, "no proposal 'best'"),
        ({"samples": 0}, "whole number from 1"),
        ({"samples": 2.5}, "whole number from 1"),
        ({"seed": -1}, "seed"),
        ({"evidence": {"Z": "1"}}, "no variable Z"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(InvalidQuery, match=message):
        estimates(xor(), **options)


def test_too_many_prior_samples_are_refused():
    with pytest.raises(TooLarge):
        prior_samples(Network.uniform(Graph.parse("A -> B")), 10**10)


def copies(count):
    """A coin, a chain of exact copies of it, and a noisy report of the last."""
    links = [binary(f"V{i}", [0, 1], [f"V{i - 1}"]) for i in range(1, count)]
    return Network([binary("V0", 0.3), *links, binary("Seen", [0.2, 0.9], [f"V{count - 1}"])])


@pytest.mark.parametrize("few_findings", [0, 1])
def test_trapped_chains_start_in_the_posterior_and_still_say_so(few_findings, monkeypatch):
    monkeypatch.setattr(starts, "FEW_FINDINGS", few_findings)
    found = estimate(copies(13), {"Seen": "1"}, "gibbs-single-site", 90_000)
    assert found["V0"]["1"] == pytest.approx(0.27 / 0.41, abs=0.1)
    assert len(found.stuck) == 13
    assert found.interval("V0", "1") == (0, 1)
    assert (np.ptp(found.trace("V0"), axis=0) == 0).all()


def test_trapped_chains_on_a_textbook_network_share_one_start():
    assert estimate(copies(12), {"Seen": "1"}, "gibbs-single-site", 1_000)["V0"]["1"] in (0, 1)


def test_chains_find_a_start_that_likelihood_weighting_misses():
    links = [binary(f"V{i}", [0, 1], [f"V{i - 1}"]) for i in range(1, 15)]
    found = estimate(Network([binary("V0", 1e-9), *links]), {"V14": "1"}, "gibbs-single-site", 100)
    assert found["V0"]["1"] == 1


@pytest.mark.parametrize("seed", range(4))
def test_every_chain_and_scout_starts_in_a_possible_state(seed, monkeypatch):
    monkeypatch.setattr(kernels, "TEXTBOOK_ENTRIES", 0)
    net, evidence, do = random_case(seed, zeros=0.4)
    kernel = finish(kernels.single_site(SamplingProblem(net, evidence, do)))
    states = finish(starts.first_states(kernel, 40, np.random.default_rng(seed)))
    assert states.shape == (len(net), 40 + starts.SCOUTS)
    assert enumerate_joint(net, evidence, do)[tuple(states)].all()


@pytest.mark.parametrize("method", METHODS)
def test_cutting_tables_into_pieces_changes_no_sample(method, monkeypatch):
    monkeypatch.setattr(kernels, "TEXTBOOK_ENTRIES", 0)
    monkeypatch.setattr(proposals, "LOOK_AHEAD_ENTRIES", 1)

    def run():
        net, evidence, do = random_case(3, zeros=0.2)
        return estimate(net, evidence, method, 300, 0, do, proposal="flattened").all_states()

    whole = run()
    for module in pieces, blocks:
        monkeypatch.setattr(module, "STRETCH", 5)
    assert run() == pytest.approx(whole)
