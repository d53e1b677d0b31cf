"""The samplers by name, and the loop that runs one."""

import sys
import time
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import TypeVar

from ...collector import collector_paused
from ...errors import TooLarge
from ...model.evidence import Evidence
from ...model.network import Interventions, Network, require_network
from ...model.rows import as_evidence
from ...work import Effort
from ..queries import posteriors
from .arguments import check_method, checked_count, seeded
from .chains import Chains
from .forward import ForwardSampler, Importance, Rejection
from .kernels import KERNELS
from .mixed_run import MixedRun
from .problem import CELLS_IN_BATCH, SamplingProblem
from .proposals import PROPOSALS
from .result import Estimate

T = TypeVar("T")

_BYTES_A_CELL = 12
_ROWS_OF_WEIGHTS = 16
"""A batch's states and their copies, with its weights and random numbers counted as more rows."""

# A thread's own time leaves out other work on the machine, but Windows counts it in 16 ms ticks,
# and a browser has none.
_clock = time.perf_counter if sys.platform in ("win32", "emscripten") else time.thread_time


def estimate(
    net: Network,
    evidence: Evidence | None = None,
    method: str = "gibbs",
    samples: int = 10_000,
    seed: int = 0,
    do: Interventions | None = None,
    *,
    proposal: str = "look-ahead",
) -> Estimate:
    """Every variable's posterior, estimated from `samples` samples. A seed repeats its answer.

    `method` is one of METHODS. Only "importance" uses `proposal`.
    """
    with collector_paused():
        run = _started(net, evidence, method, samples, seed, do, proposal, watched=False)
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
    do: Interventions | None = None,
    *,
    proposal: str = "look-ahead",
) -> Iterator[Estimate]:
    """The run behind `estimate`, as it goes. Stop iterating to stop it.

    It reports after every batch, and at five counts in each power of ten. While a batch or the
    preparation takes long, it repeats its last report, so the caller soon has a turn.
    """
    return _started(net, evidence, method, samples, seed, do, proposal, watched=True)


def _started(
    net: Network,
    evidence: Evidence | None,
    method: str,
    samples: int,
    seed: int,
    do: Interventions | None,
    proposal: str,
    *,
    watched: bool,
) -> Iterator[Estimate]:
    check_method(method, proposal)
    require_network(net)
    evidence = as_evidence(net, evidence)
    if net.continuous:
        return MixedRun(net, evidence, method, checked_count(samples), seeded(seed), do).estimates()
    run = _Run(net, evidence, method, samples, seed, do, proposal)
    return run.estimates(watched=watched)


class _Run:
    def __init__(
        self,
        net: Network,
        evidence: Evidence | None,
        method: str,
        samples: int,
        seed: int,
        do: Interventions | None,
        proposal: str,
    ) -> None:
        self.problem, self.method = SamplingProblem(net, evidence, do), method
        self.samples, self.random = checked_count(samples), seeded(seed)
        self.proposal = proposal if method == "importance" else "prior"
        self.problem.reserve(sum(node.table.size for node in self.problem.net.values()))
        batch = min(self.samples, self.problem.layout.batch_size) * (len(net) + _ROWS_OF_WEIGHTS)
        self.problem.reserved += batch * _BYTES_A_CELL
        memory = self.problem.reserved
        self.latest = Estimate(method, 0, self.samples, 0.0, self.problem, None, memory)

    def estimates(self, *, watched: bool) -> Iterator[Estimate]:
        """Only a run that is `watched` sums up before its end. It also does now, with pauses,
        what the first interval would do without."""
        sampler, seconds = yield from self._timed(self._sampler())
        if watched and isinstance(sampler, Importance):
            yield from self._timed(sampler.find_heavy())
        marks = (round(10 ** (step / 5)) for step in count(5))
        mark, drawn = next(marks), 0
        most = max(1, CELLS_IN_BATCH // max(1, len(self.problem.net)))
        for work in sampler.batches():
            batch, drawing = yield from self._timed(work)
            if not batch.drawn:
                seconds += drawing
                yield self.latest
            start = 0
            while start < batch.drawn:
                began = _clock()
                part = batch.part(start, min(batch.drawn, start + min(mark - drawn, most)))
                sampler.tally.add(part)
                start, drawn = start + part.drawn, drawn + part.drawn
                if drawn == mark:
                    mark = next(marks)
                summary = sampler.tally.summary() if watched or drawn == self.samples else None
                # A part is charged its share of the batch, as if it had been drawn alone.
                seconds += _clock() - began + drawing * part.drawn / batch.drawn
                self.latest = replace(self.latest, samples=drawn, seconds=seconds, _summary=summary)
                yield self.latest

    def _sampler(self) -> Effort[ForwardSampler | Chains]:
        problem, samples, random = self.problem, self.samples, self.random
        if self.method in ("prior", "rejection"):
            # What the evidence depends on comes first, so that the rest need not be drawn in vain.
            order = sorted(problem.order, key=lambda name: name not in problem.ancestors)
            draws = yield from problem.draws(order)
            return Rejection(problem, samples, random, draws, early=self.method == "rejection")
        yield from problem.prepare(problem.ancestors)
        if self.method in KERNELS:
            kernel = yield from KERNELS[self.method](problem)
            log_joint = yield from problem.stack(problem.posterior_factors)
            return Chains(kernel, log_joint, samples, random)
        proposal = yield from PROPOSALS[self.proposal](problem)
        barren = yield from problem.draws(problem.barren)
        return Importance(problem, samples, random, barren, proposal)

    def _timed(self, effort: Effort[T]) -> Generator[Estimate, None, tuple[T, float]]:
        """The result of `effort`, and the seconds that it took without its pauses."""
        work, seconds = self.problem.paced(effort), 0.0
        while True:
            began = _clock()
            try:
                memory = next(work).memory
            except StopIteration as end:
                return end.value, seconds + _clock() - began
            seconds += _clock() - began
            if self.latest.memory != memory:
                self.latest = replace(self.latest, memory=memory)
            yield self.latest
