"""The vectorised samplers against the plain ones, and where they pause."""

import math
from itertools import count, islice

import numpy as np
import pytest

from engine import Network, Variable, estimate, estimates, posteriors, prior_samples
from engine.factors.logs import normalise
from engine.inference.sampling import METHODS, kernels, plain, sites, walk
from engine.inference.sampling.arguments import seeded
from engine.inference.sampling.events import Proposed, log_factors, rejected, world_after
from engine.inference.sampling.problem import SamplingProblem
from engine.inference.sampling.proposals import PROPOSALS
from engine.inference.sampling.tables import Draw
from engine.work import finish
from tests.support import binary, random_graph, random_network


def case(seed, zeros=0.0):
    """A network, with a hard and a soft finding that can occur, and perhaps an intervention."""
    rng = np.random.default_rng(seed)
    net = random_network(rng, random_graph(rng, 6, 0.6), max_states=4, zeros=zeros)
    first, _, middle, *_, last = net.graph.topological_order
    do = {first: "1"} if seed % 2 else {}
    world = dict(zip(net, prior_samples(net, 1, seed, do)[0], strict=True))
    return net, {last: str(world[last]), middle: rng.random(len(net[middle].states)) + 0.1}, do


def worlds(problem, states):
    return [dict(zip(problem.net, column, strict=True)) for column in states.T.tolist()]


@pytest.mark.parametrize("seed", range(20))
def test_one_seed_gives_both_the_same_prior_sample(seed):
    net, _, do = case(seed, zeros=0.3)
    world = world_after(plain.prior_sample(SamplingProblem(net, do=do), seeded(seed)))
    assert [world[name] for name in net] == prior_samples(net, 1, seed, do)[0].tolist()


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("name", PROPOSALS)
def test_one_seed_gives_both_the_same_sample_and_weight(name, seed):
    problem = SamplingProblem(*case(seed))
    proposal = finish(PROPOSALS[name](problem))
    states, (log_weight,) = finish(proposal.sample(1, seeded(seed)))
    # Barren variables are drawn last in a batch, and so with other random numbers.
    problem.order = [*(v for v in problem.order if v not in problem.barren), *problem.barren]
    if name == "prior":
        events = list(plain.likelihood_sample(problem, seeded(seed)))
    else:
        events = list(plain.importance_sample(problem, proposal.tables, seeded(seed)))
    (tuned,), world = worlds(problem, states), world_after(events)
    assert [world[v] for v in problem.relevant] == [tuned[v] for v in problem.relevant]
    assert sum(log_factors(events)) == pytest.approx(log_weight)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(("looked_up", "cells"), [(0, 1), (0, 2**10), (40, 2**10), (2**11, 2**10)])
def test_gibbs_moves_have_the_plain_conditionals(seed, looked_up, cells, monkeypatch):
    monkeypatch.setattr(sites, "LOOK_UP_ENTRIES", looked_up)
    monkeypatch.setattr(sites, "_CELLS_IN_MOVE", cells)
    problem = SamplingProblem(*case(seed, zeros=0.2))
    states, _ = finish(finish(PROPOSALS["look-ahead"](problem)).sample(5, seeded(seed)))
    for draw in finish(problem.draws(problem.barren)):
        draw(states, seeded(seed))
    moves = finish(kernels.single_site(problem)).moves
    assert sorted(name for move in moves for name in move.names) == sorted(problem.free)
    for move in moves:
        if isinstance(move, sites.LookUp):
            tuned = np.diff(move.bounds(states) / 2**31, axis=0, prepend=0, append=1)
        else:
            tuned = normalise(move.log_scores(states))[0]
        for place, name in enumerate(move.names):
            for chain, world in enumerate(worlds(problem, states)):
                step = plain.redraw(problem, name, world, seeded(0), problem.net)
                padded = np.pad(step.distribution, (0, len(tuned) - len(step.distribution)))
                assert tuned[:, place, chain] == pytest.approx(padded, abs=1e-9)
                assert set(step.blanket).isdisjoint(move.names)


@pytest.mark.parametrize("seed", range(8))
def test_metropolis_moves_have_the_plain_ratios(seed):
    problem, random = SamplingProblem(*case(seed)), seeded(seed)
    jump, *flips = finish(kernels.metropolis(problem)).moves
    # Under the look-ahead every ratio of weights would be 1.
    jump.proposal = finish(PROPOSALS["flattened"](problem))
    states, _ = finish(jump.proposal.sample(5, random))
    olds, (proposed, log_ratios) = worlds(problem, states), finish(jump.propose(states, random))
    for old, new, log_ratio in zip(olds, worlds(problem, proposed), log_ratios, strict=True):
        before, after = (plain.log_weight(problem, jump.proposal.tables, w) for w in (old, new))
        assert log_ratio == pytest.approx(after - before)
    for flip in flips:
        others, log_ratios = flip.propose(states, random)
        for (place, chain), log_ratio in np.ndenumerate(log_ratios):
            name, old = flip.names[place], olds[chain]
            scores = plain.log_scores(problem, name, old, problem.ancestors)
            assert log_ratio == pytest.approx(scores[others[place, chain]] - scores[old[name]])


def test_plain_jumps_from_a_poor_proposal_reach_the_posterior():
    net = Network([binary("A", 0.3), binary("B", [0.1, 0.8], "A")])
    problem, world, random = SamplingProblem(net, {"B": "1"}), {"A": 0, "B": 1}, seeded(0)
    q, visits = finish(PROPOSALS["flattened"](problem)).tables, 0
    for _ in range(4_000):
        assert isinstance(plain.jump(problem, q, world, random), Proposed)
        visits += world["A"]
    assert visits / 4_000 == pytest.approx(0.24 / 0.31, abs=0.03)


@pytest.mark.parametrize("method", METHODS)
def test_both_keep_the_same_share_and_give_the_same_estimates(method):
    net, evidence, do = case(3)
    mass, kept = {name: np.zeros(len(net[name].states)) for name in net}, 0
    for events in islice(walk(net, evidence, method, 0, do), 3_000):
        if not rejected(events):
            kept += 1
            for name, state in world_after(events).items():
                mass[name][state] += math.exp(sum(log_factors(events)))
    found = estimate(net, evidence, method, 30_000, 0, do)
    assert kept / 3_000 == pytest.approx(found.kept / 30_000, abs=0.03)
    for name in net:
        assert mass[name] / mass[name].sum() == pytest.approx(found.vector(name), abs=2 / kept**0.5)


@pytest.mark.parametrize("method", METHODS)
def test_a_run_can_pause_after_each_table_that_it_builds_or_draws_from(method, monkeypatch):
    links = [binary(f"V{i}", [0.2, 0.7], [f"V{i - 1}"]) for i in range(1, 30)]
    question = Network([binary("V0", 0.3), *links]), {"V20": "1"}, method, 40
    calls = count()

    def counted(own):
        return lambda *arguments: (next(calls), own(*arguments))[1]

    monkeypatch.setattr("engine.work.STRETCH", 1)
    for name in "__init__", "__call__":
        monkeypatch.setattr(Draw, name, counted(getattr(Draw, name)))
    marks = [next(calls)]
    for last in estimates(*question):
        if last.kept:
            last.bounds("V0")
        marks.append(next(calls))
    assert np.diff(marks).max() == 2  # One call, and the mark itself.
    assert last == estimate(*question)


@pytest.mark.parametrize("method", ["likelihood", "gibbs-single-site", "metropolis"])
def test_a_table_too_large_for_short_positions_is_read_rightly(method):
    rng, states = np.random.default_rng(0), list(map(str, range(300)))
    causes = [Variable(name, states, [], rng.dirichlet(np.ones(300))) for name in "AB"]
    chance = np.outer(np.linspace(0.02, 1, 300) ** 2, np.linspace(0.9, 0.02, 300))
    net = Network([*causes, Variable("C", ["0", "1"], ["A", "B"], np.dstack([1 - chance, chance]))])
    found, exact = estimate(net, {"C": "1"}, method, 4_000), posteriors(net, {"C": "1"})
    for name in "AB":
        assert found.vector(name).cumsum() == pytest.approx(exact.vector(name).cumsum(), abs=0.05)
