"""The Sampling page's words and bars, against enumeration."""

import json
import re
from itertools import islice

import numpy as np
import pytest

from board.pages.sampling import chains, compare, cost, narration, verdict, watch
from board.pages.sampling.controls import LOOKS
from board.pages.sampling.settings import SamplingSettings
from board.view import numerals
from board.workspace import Situation
from engine import Network, Scene, estimate
from engine.formats import native
from engine.inference.sampling import METHODS, walk
from engine.inference.sampling import events as ev
from engine.inference.sampling.measures import weight_histogram
from tests.support import binary, enumerate_posterior, example, random_graph, random_network

from .samplers import plain, sampled, watched
from .support import opened, said

WET = {"WetGrass": "true"}
CALLS = {"JohnCalls": "true", "MaryCalls": "true"}
ON = {"Sprinkler": "true"}


def scene_of(net, evidence, do=None, target=None, **settings):
    net = example(net) if isinstance(net, str) else net
    scene = Scene(net, evidence=evidence, interventions=do or {}, target=target, page="sampling")
    return scene.with_settings(SamplingSettings(**settings))


def test_the_sampler_called_gibbs_redraws_one_variable_at_a_time():
    (method,) = (method for method, look in LOOKS.items() if look.label == "Gibbs")
    start, *moves = next(walk(example("burglary"), CALLS, method))
    assert start.continues
    assert sorted(move.block for move in moves) == [("Alarm",), ("Burglary",), ("Earthquake",)]


@pytest.mark.parametrize(
    ("settings", "label"),
    [
        ({}, "Blocked Gibbs"),
        ({"tool": "Chains"}, "Blocked Gibbs"),
        ({"tool": "Chains", "method": "likelihood"}, "Blocked Gibbs"),
        ({"methods": ("gibbs",)}, "Blocked Gibbs"),
        ({"tool": "Chains", "method": "gibbs-single-site"}, "Gibbs"),
    ],
)
def test_a_scene_of_version_1_keeps_its_sampler(settings, label):
    stored = json.loads(native.dumps(scene_of("sprinkler", WET)))
    stored["version"], stored["scene"]["sampling"] = 1, {"samples": 100} | settings
    assert LOOKS[sampled(native.loads(json.dumps(stored)))[1][-1].method].label == label


@pytest.mark.parametrize("tool", ["compare", "chains"])
def test_a_new_scene_has_the_textbook_sampler(tool):
    stored = native.dumps(scene_of("sprinkler", WET, samples=100, tool=tool))
    assert LOOKS[sampled(native.loads(stored))[1][-1].method].label == "Gibbs"


@pytest.mark.parametrize(
    ("name", "evidence", "words"),
    [
        ("burglary", CALLS, "Blocked Gibbs runs no chain here: its one block gives exact"),
        ("burglary", {}, "Blocked Gibbs and Metropolis run no chain here: no finding lies below"),
        ("sprinkler", WET, ""),
    ],
)
def test_the_page_says_when_no_chain_runs(name, evidence, words):
    scene = scene_of(name, evidence, samples=100, methods=METHODS, method="gibbs")
    said = plain(verdict.caption(*sampled(scene), ""))
    assert said.startswith(words)
    assert bool(said) == bool(words)
    opening = narration.sentence(Situation(scene), watched(scene)[1], "gibbs")
    assert ("No chain runs" in opening) == bool(words)


@pytest.mark.parametrize("method", ["gibbs", "gibbs-single-site"])
@pytest.mark.parametrize("seed", range(12))
def test_a_redrawn_state_has_the_chance_that_the_stated_condition_gives(method, seed):
    rng = np.random.default_rng(seed)
    net = random_network(rng, random_graph(rng, 5, 0.7), zeros=0.15 * (seed % 2))
    first, second, *_, last = net.graph.topological_order
    do = {first: "1"} if seed % 3 == 0 else {}
    soft = {second: tuple(rng.random(len(net[second].states)).tolist())}
    seen = str(enumerate_posterior(net, [last], soft, do).argmax())
    situation, checked = Situation(scene_of(net, soft | {last: seen}, do)), 0
    for events in islice(walk(situation.network, situation.evidence, method, seed, do), 3):
        for step, event in enumerate(events, 1):
            if isinstance(event, ev.Resampled):
                words = plain(narration.sentence(situation, events[:step], method))
                stated = dict(re.findall(r"(?<!do\()(V\d) = (\d)", words))
                stated |= soft if f"soft evidence on {second}" in words else {}
                truth = enumerate_posterior(net, [event.variable], stated, do)
                assert words.endswith(
                    f"a chance of {numerals.probabilities(truth.tolist())[event.state]}."
                )
                checked += 1
    assert checked


def test_a_blanket_without_its_barren_children_is_not_called_whole():
    def redrawing_alarm(method):
        scene = scene_of("burglary", {"JohnCalls": "true"}, method=method, step=99)
        events = watched(scene)[1]
        step = [getattr(event, "variable", "") for event in events].index("Alarm")
        return plain(narration.sentence(Situation(scene), events[: step + 1], method))

    assert "given the Markov blanket" in redrawing_alarm("gibbs-single-site")
    assert "part of the Markov blanket" in redrawing_alarm("gibbs")


@pytest.mark.parametrize("method", METHODS)
def test_a_variable_that_is_set_is_never_drawn(method):
    scene = scene_of("sprinkler", WET, ON, "Sprinkler", method=method, methods=(method,), step=99)
    events = watched(scene)[1]
    assert events[0].states["Sprinkler"] == 0
    for step, event in enumerate(events):
        assert getattr(event, "variable", "") != "Sprinkler"
        assert "Sprinkler" not in getattr(event, "changes", ())
        at = Situation(scene.with_settings(SamplingSettings.of(scene).replace(step=step)))
        assert watch.drawing(at, watched(scene)[0]).nodes["Sprinkler"].badge == "do"
        words = plain(narration.sentence(at, events[: step + 1], method))
        assert words.count("Sprinkler") == words.count("do(Sprinkler = true)")
    question, (run,) = sampled(scene)
    assert question.estimated(run.answer) == (1, 1, 1)


def test_sentences_name_the_intervention():
    question, runs = sampled(scene_of("sprinkler", WET, ON, "Rain", samples=1_000))
    words = plain(verdict.verdict(question, runs))
    assert words == "P(Rain = true | e, do(Sprinkler = true)) = 52.4%"  # .99 / (.99 + .9)
    assert cost.share_kept(question).endswith("P(e | do(Sprinkler = true)) = 0.945.")


def test_a_sample_of_weight_zero_is_not_said_to_count():
    endings = set()
    for number in range(20):
        reel, _ = watched(scene_of("sprinkler", WET, method="likelihood", sample=number))
        world = ev.world_after(reel.events)
        dry = world["Sprinkler"] == world["Rain"] == 1
        endings.add((dry, watch.ending(reel, "likelihood")))
    assert endings == {
        (True, "The sample has weight 0, so it adds nothing to the estimate."),
        (False, "The sample is complete, and counts by its weight."),
    }


def test_each_weight_has_its_bar_and_so_has_zero():
    bars = weight_histogram(estimate(example("sprinkler"), WET, "likelihood"))
    labels = {place: numerals.from_log(log) for place, log in bars.ticks.items()}
    shares = {label: bars.samples[place] for place, label in labels.items()}
    assert shares == pytest.approx({"0": 0.29, "0.9": 0.62, "0.99": 0.09}, abs=0.02)
    carried = {label: bars.weight[place] for place, label in labels.items()}
    assert carried == pytest.approx({"0": 0, "0.9": 0.862, "0.99": 0.138}, abs=0.02)


def test_many_weights_are_binned_between_the_least_and_the_greatest():
    found = estimate(
        example("asia"), {"dysp": "yes", "either": "yes"}, "importance", 2_000, proposal="uniform"
    )
    bars = weight_histogram(found)
    assert bars.binned
    assert list(bars.ticks.values()) == [min(found.log_weights), max(found.log_weights), -np.inf]
    assert bars.samples[min(bars.samples)] == pytest.approx(0.25, abs=0.03)  # No lung and no tub.
    assert (sum(bars.samples.values()), sum(bars.weight.values())) == pytest.approx((1, 1))


def test_rare_states_keep_their_digits_in_compare():
    net = Network([binary("A", 4e-5)])
    rows = compare.bars(*sampled(scene_of(net, {}, samples=500_000, methods=("prior", "gibbs"))))
    assert rows[0].words == "0.0040%"
    for row in rows:
        assert float(row.words[:-1]) == pytest.approx(100 * row.share, rel=0.05)


@pytest.mark.parametrize(
    ("p", "fine", "rough"),
    [
        (0, "0.0%", "≈0%"),
        (1.2e-9, "1.20 × 10⁻⁹", "<1%"),
        (0.002084, "0.21%", "<1%"),
        (0.2842, "28.4%", "≈28%"),
        (0.999977, "99.9977%", ">99%"),
        (1 - 3e-8, "1 − 3.00 × 10⁻⁸", ">99%"),
        (1, "100.0%", "≈100%"),
    ],
)
def test_figures(p, fine, rough):
    assert (numerals.chance(p), numerals.rough(p)) == (fine, rough)


def test_scouts_are_labelled():
    scene = scene_of("sprinkler", WET, tool="chains")
    question, (run,) = sampled(scene)
    assert list(chains.lanes(question, run.answer)) == ["counted", "scout 1", "scout 2", "scout 3"]
    assert "100 chains and 16 scouts agree" in chains.diagnosis(question, run)
    question, (run,) = sampled(scene_of("burglary", CALLS, tool="chains", method="gibbs"))
    assert list(chains.lanes(question, run.answer)) == ["run 1", "run 2", "run 3", "run 4"]
    assert "runs no chain" in chains.diagnosis(question, run)


def test_the_note_under_the_weights_leaves_the_bar_at_zero_apart():
    scene = Scene(example("sprinkler"), evidence=WET)
    words = said(opened(scene, "sampling", "weights"))
    assert "The bars above weight 0 rest on 2,000 samples." in words
