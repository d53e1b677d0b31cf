"""A tape to keep: it leaves out what is always zero, and each call suits its shapes."""

import math
import weakref
from collections.abc import Iterable
from functools import partial

import numpy as np

from ...factors.factor import Array
from ...limits import MAX_QUERY_BYTES
from ...work import Pace, Progress, Work, part
from .arithmetic import PLAIN, TINY, multiplier
from .circuit import Circuit, Packed, mapped_work
from .pieces import Piece
from .recorder import STEP_EFFORT, Recorder
from .sparse import SparseStep, SparseSteps, Terms
from .steps import Constants, MatrixProduct, MatrixStack, Positions, ProductDerivatives
from .tape import Tape

TAPES_BYTES = MAX_QUERY_BYTES // 8
"""What all the tapes in a process may hold between them. A circuit runs without one too."""

_held: dict[object, int] = {}
"""The bytes of each tape that is alive or being recorded."""


def record_work(circuit: Circuit, packed: Packed, tables: Iterable[Array]) -> Work[Tape | None]:
    """A tape for `tables`, which `packed` holds, if there is room and they do not underflow."""
    key, tape = object(), None
    # The memory, and about as much again in positions.
    _held[key] = 2 * 8 * circuit.size + circuit.layout.positions_bytes
    try:
        if packed.safe and sum(_held.copy().values()) <= TAPES_BYTES:
            tape = yield from _recorded(circuit, packed, tables, circuit.memory + _held[key])
    finally:
        if tape:
            weakref.finalize(tape, _held.pop, key)
        else:
            del _held[key]
    return tape


def _recorded(
    circuit: Circuit, packed: Packed, tables: Iterable[Array], held: int
) -> Work[Tape | None]:
    ones = np.ones(circuit.wanted.stop - circuit.wanted.start)
    bounded = yield from part(_bounded_by_entries(tables, held), 0, 0)
    bounded = bounded or (yield from part(_bounded_by_terms(circuit, packed, ones, held), 0, 0.1))
    memory = yield from circuit.sweep_work(packed, ones, PLAIN, True, 0.1, 0.2)
    if not (yield from part(circuit.checked_work(memory, ones, backward=True), 0.2, 0.3)):
        return None
    sparse = SparseSteps(circuit, memory, packed.constants)
    yield from part(sparse.build(held), 0.3, 0.6)
    # No step writes the entries that were left out. The last is the total's derivative by itself.
    memory[: len(sparse.varies)][sparse.varies] = 0
    memory[len(sparse.varies) : -1] = 0
    recorder = _SparseRecorder(circuit, memory, packed.constants, sparse.steps)
    yield from part(recorder.build(held), 0.6, 1)
    tape = recorder.tape(circuit.memory)
    tape.bounded = bounded
    return tape


def _bounded_by_entries(tables: Iterable[Array], held: int) -> Work[bool]:
    """Whether no hard findings can underflow: a term has at most one entry from each table."""
    least, pace = 1.0, Pace(PLAIN.stretch)
    for table in tables:
        least *= float(table.min(where=table > 0, initial=1))
        if least < TINY * TINY:
            return False
        if pace.due(STEP_EFFORT + table.size):
            yield Progress(0, held)
    return True


def _bounded_by_terms(circuit: Circuit, packed: Packed, ones: Array, held: int) -> Work[bool]:
    """The same where the least entries never meet in one term.

    With the reciprocals of the tables, a sweep adds up 1 / P over all the worlds that are possible.
    No world's P is less than the reciprocal of that sum.
    """
    inverted = yield from mapped_work(_reciprocals, packed, Progress(0, held))
    memory = yield from circuit.sweep_work(inverted, ones, PLAIN, False, 0, 1)
    return bool(memory[circuit.total] <= 1 / (TINY * TINY))


@np.errstate(over="ignore")
def _reciprocals(values: Array) -> Array:
    reciprocals: Array = np.divide(1, values, out=np.zeros(len(values)), where=values > 0)
    return reciprocals


class _SparseRecorder(Recorder):
    """It takes time over each step, to find the calls that suit its shapes."""

    def __init__(
        self, circuit: Circuit, memory: Array, constants: Constants, steps: list[SparseStep]
    ) -> None:
        scratch = max(_scratch_entries(step) for step, _ in steps)
        super().__init__(circuit, memory, constants, PLAIN, scratch)
        self._steps = steps

    def build(self, held: int) -> Work[None]:
        layout, count, pace = self._circuit.layout, len(self._steps), Pace(PLAIN.stretch)
        ways_back = {
            step.by_result.table: step
            for step in layout.backward
            if isinstance(step, ProductDerivatives)
        }
        factors: list[Array] = []
        for done, (step, table) in enumerate(self._steps + self._steps[::-1]):
            if isinstance(step, MatrixProduct):
                self.add_step(step if done < count else ways_back[step.result.table])
            elif done < count:
                factors.append(self._add_forward(step, table))
            else:
                self._add_backward(step, factors.pop())
            if pace.due(STEP_EFFORT + step.effort):
                yield Progress(done / count / 2, held)

    def _add_forward(self, terms: Terms, table: int | None) -> Array:
        """Returns where the first and then the second factors are held, for the way back."""
        memory, count = self._memory, len(terms.results)
        factors, products = np.concatenate([terms.numbers, np.empty(count)]), self._scratch[:count]
        sources = np.concatenate([terms.first, terms.second])
        calls = [
            _gathering(memory, sources, factors[2 * count - len(sources) :]),
            partial(np.multiply, factors[:count], factors[count:], products),
            _adding(memory, terms.results, products),
        ]
        if table is None or not self._keeps:
            self._sums.append(_distinct(terms.results))
            self._add(calls, terms.effort)
        else:
            clearing = partial(memory.__setitem__, _distinct(terms.results), 0.0)
            self._add([clearing, *calls], terms.effort, (table,))
        return factors

    def _add_backward(self, terms: Terms, factors: Array) -> None:
        """A factor's derivative gains the result's derivative times the other factor."""
        receivers = np.concatenate([terms.second, terms.first[: terms.varying]])
        shift, count = self._circuit.layout.shift, len(receivers)
        derivatives, products = self._memory[shift:], self._scratch[:count]
        calls = [
            _gathering(derivatives, np.resize(terms.results, count), products),
            partial(np.multiply, products, factors[:count], products),
            _adding(derivatives, receivers, products),
        ]
        self._sums.append(_distinct(receivers) + shift)
        self._add(calls, terms.effort)

    def _call(self, piece: Piece, result: MatrixStack) -> Piece:
        if piece.func is np.copyto:
            whole = piece.args[0].size == math.prod(result.shape)
            return _transposing(*piece.args) if whole else piece
        if piece.func is not PLAIN.matmul:
            return piece
        left, right, out = piece.args
        if len(out) == 1 and all(each.flags.forc for each in piece.args) and out.flags.c_contiguous:
            return partial(left[0].dot, right[0], out[0])
        return partial(multiplier(left), left, right, out)


def _scratch_entries(step: Terms | MatrixProduct) -> int:
    if isinstance(step, Terms):
        return len(step.results) + step.varying
    return math.prod(step.result.shape)


def _gathering(source: Array, positions: Positions, target: Array) -> Piece:
    # No position wraps, but the usual mode would write to a buffer first.
    return partial(source.take, positions, 0, target, "wrap")


def _adding(zeros: Array, positions: Positions, terms: Array) -> Piece:
    if len(_distinct(positions)) == len(positions):
        return partial(zeros.__setitem__, positions, terms)
    return partial(np.add.at, zeros, positions, terms)


def _distinct(positions: Positions) -> Positions:
    """Like `np.unique`, whose hashing takes over ten times as long."""
    ordered = np.sort(positions)
    distinct: Positions = ordered[np.diff(ordered, prepend=-1) > 0]
    return distinct


def _transposing(target: Array, source: Array) -> Piece:
    """A copy between two views of whole tables, as one gather of the runs that stay together."""
    # Order "K" is that of memory, and `empty_like` keeps it.
    held, needed = np.empty_like(source, np.intp), np.empty_like(target, np.intp)
    held.ravel("K")[:] = in_order = np.arange(source.size)
    needed[...] = held
    positions = needed.ravel("K")
    run = int((positions != in_order).argmax()) or source.size
    source_runs, target_runs = (each.ravel("K").reshape(-1, run) for each in (source, target))
    return _gathering(source_runs, positions[::run] // run, target_runs)
