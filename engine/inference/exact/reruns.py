"""One circuit run for several cases, which differ in a few of its tables.

The contractions form a tree, and each edge of it carries a table up and a derivative down. Either
changes only if a varied table lies on the side that it comes from. So all cases share one memory,
and each after the first redoes only the large products that change: with one varied table, half.
"""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...factors.factor import Array
from ...factors.logs import log
from ...work import Pace, Progress, Work, part
from .arithmetic import LOGARITHMS, PLAIN, Arithmetic, safe_to_multiply
from .circuit import PLAIN_SHARE, Circuit, Packed, logarithms_work
from .layout import Layout
from .steps import CALL_EFFORT, CircuitStep, MatrixProduct, Positions, ProductDerivatives, TermBatch
from .stretches import Schedule, in_stretches, runs
from .tape import Tape

_SHORT_GAP = 2**13


class Inputs(NamedTuple):
    """The entries of a circuit's tables that are not fixed, in one row, for several cases."""

    common: Array
    varied: Positions
    cases: Array
    """A row for each case, which multiplies the `varied` entries."""


class Logs(NamedTuple):
    """Logarithms, with a case along the first axis."""

    totals: Array
    derivatives: Array


def reruns_work(circuit: Circuit, packed: Packed, inputs: Inputs, asked: Positions) -> Work[Logs]:
    """Each case's total, and its derivatives by the common entries at `asked`."""
    sweeps, reached = _Sweeps(circuit, inputs, asked), 0.0
    count = len(inputs.cases)
    if packed.safe:
        yield from part(sweeps.go_on(packed, PLAIN), 0, PLAIN_SHARE)
        reached = PLAIN_SHARE * min((sweeps.done + 1) / count, 1)
    if sweeps.done < count:
        packed = yield from logarithms_work(packed, Progress(reached, sweeps.held))
        yield from part(sweeps.go_on(packed, LOGARITHMS), reached, 1)
    found = Logs(sweeps.logs[:, 0], sweeps.logs[:, 1:])
    _times_cases(found.derivatives, inputs, asked)
    return found


def replays_work(tape: Tape, inputs: Inputs, asked: Positions) -> Work[Logs | None]:
    """The same from a circuit's tape, or None as soon as a case needs logarithms."""
    common, varied, cases = inputs
    if not (safe_to_multiply(common) and safe_to_multiply(cases.ravel())):
        return None
    soft = any(((each != 0) & (each != 1)).any() for each in (common, cases))
    count, wanted = len(cases), common.copy()
    totals, derivatives = np.empty(count), np.empty((count, len(asked)))
    for case, row in enumerate(cases):
        start, stop = case / count, (case + 1) / count
        if case:
            yield Progress(start, derivatives.nbytes)
        with np.errstate(over="ignore"):
            wanted[varied] = common[varied] * row
        if not (played := (yield from part(tape.play(wanted, soft), start, stop))):
            return None
        totals[case], derivatives[case] = played[0], tape.derivatives[asked]
    found = Logs(totals, log(derivatives))
    _times_cases(found.derivatives, inputs, asked)
    return found


def _times_cases(derivatives: Array, inputs: Inputs, asked: Positions) -> None:
    """From derivatives by the circuit's entries to those by their common factors."""
    columns = np.full(len(inputs.common), -1)
    columns[inputs.varied] = np.arange(len(inputs.varied))
    (both,) = (columns[asked] >= 0).nonzero()
    derivatives[:, both] += log(inputs.cases[:, columns[asked[both]]])


class _Sweeps:
    """The cases of a circuit, and the answers for those that are done."""

    def __init__(self, circuit: Circuit, inputs: Inputs, asked: Positions) -> None:
        self._circuit, self._inputs = circuit, inputs
        self._varied = circuit.wanted.start + inputs.varied
        self._answers = np.concatenate([[circuit.total], circuit.derivatives.start + asked])
        self._passes = _passes(circuit.layout, self._varied, circuit.wanted.start + asked)
        self.done, self.logs = 0, np.empty((len(inputs.cases), len(self._answers)))
        """In each row, the total and then the derivatives."""
        self.held = circuit.memory + self.logs.nbytes

    def go_on(self, packed: Packed, how: Arithmetic) -> Work[None]:
        """Run the cases that are left in one memory, up to any that plain numbers cannot hold."""
        common, varied, cases = self._inputs
        rows, factors = cases[self.done :], common[varied]
        if how is LOGARITHMS:
            common, rows, factors = log(common), log(rows), log(factors)
        pause = Progress(0, self.held) if self._circuit.size > how.stretch else None
        memory = yield from self._circuit.memory_work(packed, common, how, pause)
        for number, row in enumerate(rows):
            start, stop = number / len(rows), (number + 1) / len(rows)
            if number:
                yield Progress(start, self.held)
            schedule, sums, spans = self._passes[number > 0]
            memory[sums] = how.zero
            with np.errstate(all="ignore"):
                memory[self._varied] = how.times(factors, row)
            stretches = in_stretches(schedule, memory, packed.constants, how, self.held)
            yield from part(stretches, start, stop)
            answers = memory[self._answers]
            if how is PLAIN:
                # Each product was of two stored numbers, so this proves that none underflowed.
                given = memory[self._varied] if number else memory[: self._circuit.wanted.stop]
                written = [factors, row, given, memory[sums], *(memory[span] for span in spans)]
                safe = yield from _all_safe(written, Progress(stop, self.held))
                if not (safe and np.isfinite(answers).all()):
                    return
                answers = log(answers)
            self.logs[self.done] = answers
            self.done += 1


def _all_safe(arrays: list[Array], progress: Progress) -> Work[bool]:
    pace = Pace(PLAIN.stretch)
    for run in chain.from_iterable(map(runs, arrays)):
        if not safe_to_multiply(run):
            return False
        if pace.due(CALL_EFFORT + len(run)):
            yield progress
    return True


class _Pass(NamedTuple):
    schedule: Schedule
    sums: Positions
    """The entries that small products add to, which must first be cleared."""
    spans: list[slice]
    """They hold all that large products write."""


def _passes(layout: Layout, varied: Positions, asked: Positions) -> tuple[_Pass, _Pass]:
    """The steps for the first case and for each later one. Small products are all redone."""
    steps = layout.forward + layout.backward
    batches = [step.result for step in steps if isinstance(step, TermBatch)]
    sums = np.concatenate([np.empty(0, np.intp), *batches])
    changing, leading = _held_below(layout, varied), _held_below(layout, asked)

    def needed(first: bool) -> Iterator[CircuitStep]:
        def derived(table: int) -> bool:
            # Its derivative changes unless all that varies goes into the table itself.
            return leading[table] > 0 and (first or changing[table] < changing[-1])

        for step in steps:
            if isinstance(step, TermBatch):
                yield step
            elif isinstance(step, MatrixProduct):
                if first or changing[step.result.table]:
                    yield step
            else:
                both = step.by_left, step.by_right
                left, right = (by if by and derived(by.table) else None for by in both)
                if left or right:
                    yield ProductDerivatives(step.product, step.by_result, left, right)

    def as_pass(chosen: list[CircuitStep]) -> _Pass:
        efforts = [step.effort for step in chosen]
        spans = _joined([span for step in chosen for span in _spans(step)])
        return _Pass(Schedule(chosen, efforts, sum(efforts)), sums, spans)

    return as_pass([*needed(first=True)]), as_pass([*needed(first=False)])


def _held_below(layout: Layout, entries: Positions) -> list[int]:
    """For each table, how many of the given tables that hold `entries` go into it."""
    plan = layout.plan
    tables = np.unique(np.searchsorted(layout.starts, entries, side="right") - 1)
    counts = [0] * len(plan.scopes)
    for table in tables.tolist():
        counts[table] = 1
    for table in sorted(plan.results, key=plan.depths.__getitem__):
        counts[table] = counts[plan.lefts[table]] + counts[plan.rights[table]]
    return counts


def _joined(spans: list[slice]) -> list[slice]:
    """Fewer spans that cover them, since reading a short gap costs less than another call."""
    joined: list[slice] = []
    for span in sorted(spans, key=lambda span: span.start):
        if joined and span.start - joined[-1].stop < _SHORT_GAP:
            joined[-1] = slice(joined[-1].start, span.stop)
        else:
            joined.append(span)
    return joined


def _spans(step: CircuitStep) -> list[slice]:
    """What a large product writes."""
    if isinstance(step, TermBatch):
        return []
    stacks = [step.result] if isinstance(step, MatrixProduct) else [step.by_left, step.by_right]
    return [stack.span for stack in stacks if stack and stack.span]
