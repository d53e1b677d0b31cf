"""Arithmetic on large arrays, a stretch at a time.

NumPy's warnings are never off across a yield, where the setting would pass to the caller's code.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...factors.factor import Array
from ...work import Pace, Progress, Work, part
from .arithmetic import PLAIN, Arithmetic, safe_to_multiply
from .pieces import copies, pieces_of
from .steps import CircuitStep, Constants


class Schedule(NamedTuple):
    """The steps of a sweep, the effort of each, and the effort of all."""

    steps: list[CircuitStep]
    efforts: list[int]
    effort: int


@np.errstate(all="ignore")
def run_steps(
    steps: list[CircuitStep], memory: Array, constants: Constants, how: Arithmetic
) -> None:
    for step in steps:
        step.run(memory, constants, how)


def in_stretches(
    schedule: Schedule, memory: Array, constants: Constants, how: Arithmetic, held: int
) -> Work[None]:
    """Short steps run several to a stretch, and a long one takes several stretches."""
    pace, done = Pace(how.stretch), 0
    waiting: list[CircuitStep] = []
    for step, effort in zip(schedule.steps, schedule.efforts, strict=True):
        if pace.due(effort):
            run_steps(waiting, memory, constants, how)
            waiting.clear()
            yield Progress(done / schedule.effort, held)
        if effort <= how.stretch:
            waiting.append(step)
        else:  # Its effort alone made a yield due, so no step is waiting.
            start, stop = done / schedule.effort, (done + effort) / schedule.effort
            yield from part(_in_pieces(step, memory, constants, how, held), start, stop)
        done += effort
    run_steps(waiting, memory, constants, how)


def _in_pieces(
    step: CircuitStep, memory: Array, constants: Constants, how: Arithmetic, held: int
) -> Work[None]:
    with np.errstate(all="ignore"):
        pieces = pieces_of(step, memory, constants, how)
    for done, piece in enumerate(pieces):
        with np.errstate(all="ignore"):
            piece()
        yield Progress((done + 1) / len(pieces), held)


def runs(values: Array) -> Iterator[Array]:
    """`values` in runs that each take one stretch to read or write."""
    return (values[start : start + PLAIN.stretch] for start in range(0, len(values), PLAIN.stretch))


def flat_work(table: Array, progress: Progress) -> Work[Array]:
    """`table.ravel()`, yielding `progress` as it goes."""
    if table.flags.c_contiguous:
        return table.ravel()
    copy = np.empty(table.shape)
    for piece in copies(copy, table, PLAIN.stretch):
        yield progress
        piece()
    return copy.ravel()


def safe_work(arrays: Iterable[Array], progress: Progress) -> Work[bool]:
    """Whether all are `safe_to_multiply`, yielding `progress` as it goes."""
    pace = Pace(PLAIN.stretch)
    for run in chain.from_iterable(map(runs, arrays)):
        if pace.due(len(run)):
            yield progress
        if not safe_to_multiply(run):
            return False
    return True
