"""Every public function on networks of many shapes, up to the largest allowed: where it grows
worst, where it refuses, and beside its peers.

A call is timed on a network that no cache has seen, and is cut off after `PATIENCE` seconds.
"""

import gc
import math
import signal
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

import engine
from engine import Network
from engine.limits import MAX_VARIABLES

from .harness import Measure, Row, timed
from .networks import chain, naive_bayes, polytree, with_random_tables
from .public_calls import CALLS, Call, Case, peers

SIZES = 100, 1_000, MAX_VARIABLES - 2
"""The last leaves room for a decision and a utility."""
PATIENCE = 5


def band(size: int, parents: int, states: int = 2) -> Network:
    """Each node is a child of the few before it."""
    edges = ((i - gap, i) for i in range(size) for gap in range(1, min(i, parents) + 1))
    return with_random_tables(size, edges, states)


def symptoms(size: int) -> Network:
    """Eight causes, and three of them above each other node."""
    rng = np.random.default_rng(size)
    edges = ((int(cause), i) for i in range(8, size) for cause in rng.permutation(8)[:3])
    return with_random_tables(size, edges, 2)


SHAPES: dict[str, Callable[[int], Network]] = {
    "deep": partial(chain, states=2),
    "wide": naive_bayes,
    "polytree": polytree,
    "two layers": symptoms,
    "six parents": partial(band, parents=6),
    "12 states": partial(chain, states=12),
    "no edges": partial(band, parents=0),
}


@dataclass(frozen=True)
class Remark:
    """A row of the table that has no time."""

    work: str
    input: str
    outcome: str

    def __str__(self) -> str:
        return f"| {self.work} | {self.input} | {self.outcome} | | | | |"


class _CutOff(BaseException):
    """No handler in the engine takes it for a fault of the input."""


def _give_up(*_: object) -> None:
    raise _CutOff


def _seconds(call: Call, case: Case) -> float:
    """The best of up to three calls, or of one that is slow and found the case prepared."""
    times: list[float] = []
    ready = False
    while not ready or (len(times) < 3 and math.fsum(times) < 0.2):
        forms = len(vars(case))
        case.forget()
        gc.collect()
        gc.freeze()  # The next collection need not go through all the cases again.
        signal.setitimer(signal.ITIMER_REAL, PATIENCE)
        try:
            times.append(timed(call, case)[0])
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
        ready = len(vars(case)) == forms
    return min(times)


def _climb(call: Call, cases: Sequence[Case]) -> tuple[list[float], str]:
    """The seconds on each of `cases` in turn, and what stopped it short of the last."""
    times = []
    for case in cases:
        try:
            times.append(_seconds(call, case))
        except engine.EngineError as error:
            return times, f"refuses {len(case.net):,} nodes ({type(error).__name__})"
        except _CutOff:
            return times, f"**over {PATIENCE} s** on {len(case.net):,} nodes"
    return times, ""


def _rows(work: str, cases: dict[str, list[Case]]) -> Iterator[Row | Remark]:
    from pyagrum import GumException

    peer, rival = next(((p, own[work]) for p, own in peers().items() if work in own), ("", None))
    growth, beside, stopped = [], [], defaultdict(list)
    for shape, ladder in cases.items():
        times, ending = _climb(CALLS[work], ladder)
        for (less, before), (size, taken) in pairwise(zip(SIZES, times, strict=False)):
            tenfold = f"10 × ours at {less:,} nodes", 10 * before
            growth.append(Row(work, f"{shape}, {size:,} nodes", taken, *tenfold, within=2))
        if ending:
            stopped[ending].append(shape)
        if rival and times:
            with suppress(GumException, _CutOff):
                theirs = _seconds(rival, ladder[0])
                beside.append(Row(work, f"{shape}, {SIZES[0]} nodes", times[0], peer, theirs, 1))
    for found in filter(None, [growth, beside]):
        yield min(found, key=lambda row: row.theirs / row.ours)
    for ending, shapes in stopped.items():
        yield Remark(work, "every shape" if shapes == list(cases) else ", ".join(shapes), ending)


def rows() -> Iterator[Row | Measure | Remark]:
    """For each function, only the shape and size on which it does worst."""
    with tempfile.TemporaryDirectory() as root:
        cases = {
            name: [Case(shape(size), Path(tempfile.mkdtemp(dir=root))) for size in SIZES]
            for name, shape in SHAPES.items()
        }
        usual = signal.signal(signal.SIGALRM, _give_up)
        try:
            for work in CALLS:
                yield from _rows(work, cases)
        finally:
            signal.signal(signal.SIGALRM, usual)
            gc.unfreeze()
    largest = band(16, 4)
    taken = timed(engine.minimal_imap, largest, list(largest)[::-1])[0]
    yield Measure("minimal_imap", "four parents, 16 nodes", 1e3 * taken, "ms", 200)
