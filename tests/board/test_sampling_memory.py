"""The samplers' share of the memory budget."""

import tracemalloc
from itertools import islice

import numpy as np
import pytest

from board.pages.sampling.runs import KEPT_BYTES, Runs
from board.pages.sampling.settings import SamplingSettings
from board.pages.sampling.watch import Recording
from board.workspace import Situation
from board.workspace.jobs import Job
from engine import Graph, Scene
from engine.inference.sampling import METHODS, estimate, estimates, walk
from engine.inference.sampling.arguments import seeded
from engine.inference.sampling.problem import SamplingProblem
from engine.inference.sampling.walk import walk_work
from tests.support import random_network


def wide(size):
    """Roots with an observed child for each pair, so one exact block has 2**size entries."""
    pairs = [(i, j) for i in range(size) for j in range(i)]
    graph = Graph.parse("; ".join(f"R{i}, R{j} -> C{i}_{j}" for i, j in pairs))
    net = random_network(np.random.default_rng(0), graph, 2)
    return net, {f"C{i}_{j}": "1" for i, j in pairs}


@pytest.mark.parametrize("method", METHODS)
def test_memory_is_declared_before_it_is_taken(method):
    run, declared = estimates(*wide(18), method, 2_000), 0
    tracemalloc.start()
    try:
        for report in run:
            assert tracemalloc.get_traced_memory()[1] < declared + 8e6
            declared = report.memory
        assert declared < 30 * tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_job_that_is_closed_frees_its_samplers_and_later_reaches_the_same_answer():
    scene = Scene(wide(12)[0]).with_settings(SamplingSettings(samples=40_000))
    runs = Runs()
    runs.shown = [run] = [runs.of(Situation(scene), "prior")]
    job = Job("Sampling", runs.work)
    job._work = runs.work()
    while run.drawn < 100:
        assert next(job._work).memory == run.memory > KEPT_BYTES
    reached = run.drawn
    job.close()
    assert (run.memory, run._source, run.drawn) == (0, None, reached)
    assert all(run.drawn >= reached for _ in runs.work())
    whole = estimate(scene.network, scene.evidence, "prior", 40_000, METHODS.index("prior"))
    assert run.latest.vector("C1_0").tolist() == whole.vector("C1_0").tolist()


def test_a_watched_sampler_with_large_tables_keeps_only_its_samples():
    net, evidence = wide(18)
    problem = SamplingProblem(net, evidence)
    recording = Recording(lambda: walk_work(problem, "gibbs", seeded(0), "prior"), last=3)
    tracemalloc.start()
    try:
        declared = max(progress.memory for progress in recording.reach(0))
        held, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert 4 * held < peak < declared + 2e6
    states = [[event.state for event in events[1:]] for events in recording.samples]
    assert states == [[e.state for e in s[1:]] for s in islice(walk(net, evidence, "gibbs"), 4)]
