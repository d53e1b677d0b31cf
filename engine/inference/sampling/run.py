"""The samplers by name, and the loop that runs one."""

import sys
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count
from time import perf_counter, thread_time

from ...errors import TooLarge
from ...model.evidence import Evidence
from ...model.network import Network
from ..exact import posteriors
from .arguments import check_method, checked_count, seeded
from .chains import Chains
from .forward import ForwardSampler, Importance, Rejection
from .kernels import KERNELS
from .problem import SamplingProblem
from .proposals import proposal_for
from .result import Estimate
from .tables import Random

# A thread's own time leaves out other work on the machine, but Windows counts it in 16 ms ticks.
_clock = perf_counter if sys.platform == "win32" else thread_time


def estimate(
    net: Network,
    evidence: Evidence | None = None,
    method: str = "gibbs",
    samples: int = 10_000,
    seed: int = 0,
    do: Mapping[str, str] | None = None,
    *,
    proposal: str = "look-ahead",
) -> Estimate:
    """Every variable's posterior, estimated from `samples` samples. A seed repeats its answer.

    `method` is one of METHODS. Only "importance" uses `proposal`.
    """
    run = estimates(net, evidence, method, samples, seed, do, proposal=proposal)
    last = deque(run, maxlen=1).pop()
    if not last.kept:
        with suppress(TooLarge):
            posteriors(net, evidence, do)  # It names the findings in conflict, if any are.
        last.require_kept()
    return last


def estimates(
    net: Network,
    evidence: Evidence | None = None,
    method: str = "gibbs",
    samples: int = 10_000,
    seed: int = 0,
    do: Mapping[str, str] | None = None,
    *,
    proposal: str = "look-ahead",
) -> Iterator[Estimate]:
    """The run behind `estimate`, as it goes. Stop iterating to stop it.

    It reports after every batch, and at five counts in each power of ten.
    """
    check_method(method, proposal)
    return _run(
        SamplingProblem(net, evidence, do), method, checked_count(samples), seeded(seed), proposal
    )


def _sampler(
    problem: SamplingProblem, method: str, samples: int, random: Random, proposal: str
) -> ForwardSampler | Chains:
    if method in KERNELS:
        return Chains(KERNELS[method](problem), samples, random)
    if method in ("prior", "rejection"):
        return Rejection(problem, samples, random, early=method == "rejection")
    return Importance(problem, samples, random, proposal_for(problem, method, proposal))


def _run(
    problem: SamplingProblem, method: str, samples: int, random: Random, proposal: str
) -> Iterator[Estimate]:
    began = _clock()
    sampler = _sampler(problem, method, samples, random, proposal)
    marks = (round(10 ** (step / 5)) for step in count(5))
    mark, drawn, seconds = next(marks), 0, _clock() - began
    began = _clock()
    for batch in sampler.batches():
        drawing, start = _clock() - began, 0
        if not batch.drawn:
            seconds += drawing
            yield Estimate(method, drawn, samples, seconds, problem, None)
        while start < batch.drawn:
            began = _clock()
            part = batch.part(start, min(batch.drawn, start + mark - drawn))
            sampler.tally.add(part)
            start, drawn = start + part.drawn, drawn + part.drawn
            if drawn == mark:
                mark = next(marks)
            summary = sampler.tally.summary()
            seconds += _clock() - began + drawing * part.drawn / batch.drawn
            yield Estimate(method, drawn, samples, seconds, problem, summary)
        began = _clock()
