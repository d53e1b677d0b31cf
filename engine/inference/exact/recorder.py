"""From a circuit's steps to a tape: each step as NumPy calls on views of one memory."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from ...factors.factor import Array
from ...work import Pace, Progress, Work
from .arithmetic import CACHED_ENTRIES, PLAIN, Arithmetic
from .circuit import Circuit, Packed
from .pieces import Piece, pieces_of
from .steps import (
    CircuitStep,
    Constants,
    MatrixProduct,
    MatrixStack,
    Positions,
    ProductDerivatives,
    TermBatch,
)
from .tape import Stage, Tape

STEP_EFFORT = 5000
"""What looking at a step costs however small it is, in entries."""
WORTH_RECORDING = 2**16
"""A product is cut into calls only if its runs after the first take this much effort in all."""


def plain_tape_work(
    circuit: Circuit, packed: Packed, how: Arithmetic, runs: int, held: int
) -> Work[Tape]:
    """A tape for so many `runs`, which is quick to make. Progress stays at 0."""
    layout, pause, pace = circuit.layout, Progress(0, held), Pace(PLAIN.stretch)
    inputs, large = np.zeros(circuit.wanted.stop - circuit.wanted.start), circuit.size > how.stretch
    memory = yield from circuit.memory_work(packed, inputs, how, pause if large else None)
    recorder = Recorder(circuit, memory, packed.constants, how, max(layout.plan.entries))
    for step in layout.forward + layout.backward:
        if max(runs - 1, 1) * (STEP_EFFORT + step.effort) < WORTH_RECORDING:
            recorder.add_whole(step)
        else:
            recorder.add_step(step)
        if pace.due(STEP_EFFORT):
            yield pause
    return recorder.tape(held)


class Recorder:
    """Collects the calls of both passes, in groups that each take one stretch."""

    def __init__(
        self, circuit: Circuit, memory: Array, constants: Constants, how: Arithmetic, scratch: int
    ) -> None:
        """The steps share one working copy of `scratch` entries, so that it stays in the cache."""
        self._circuit, self._memory, self._constants = circuit, memory, constants
        self._scratch = buffer = np.empty(scratch)
        self._how = replace(how, empty=lambda shape: buffer[: math.prod(shape)].reshape(shape))
        # In a small circuit, finding what has changed takes as long as making it all again.
        self._keeps = circuit.size > CACHED_ENTRIES
        self._playing = Pace(how.stretch)
        self._stretches: list[list[Stage]] = [[Stage([], ())]]
        self._sums: list[Positions] = [np.empty(0, np.intp)]
        """The entries that batches add to, which must start at zero. Products overwrite theirs."""

    def add_whole(self, step: CircuitStep) -> None:
        """As one call, which every run makes."""
        if isinstance(step, TermBatch):
            self._sums.append(step.result)
        self._add([partial(step.run, self._memory, self._constants, self._how)], step.effort)

    def add_step(self, step: CircuitStep) -> None:
        if isinstance(step, TermBatch):
            self.add_whole(step)
        elif isinstance(step, MatrixProduct):
            for piece, effort in self._pieces(step):
                self._add([self._call(piece, step.result)], effort, (step.result.table,))
        else:
            self._add_derivatives(step)

    def tape(self, held: int) -> Tape:
        memory, made = self._memory, slice(self._circuit.wanted.stop, -1)
        if self._keeps:
            clearing = partial(memory.__setitem__, np.concatenate(self._sums), self._how.zero)
        else:  # Copying a small array is quicker than picking entries out.
            clearing = partial(memory.__setitem__, made, memory[made].copy())
        self._stretches[0][0].calls.insert(0, clearing)
        return Tape(self._circuit, memory, self._stretches, held)

    def _add_derivatives(self, step: ProductDerivatives) -> None:
        """Either operand's may be due alone. They share the copy that undoes a shuffle."""
        product, above = step.product, step.by_result
        sides = {}
        if step.by_left:
            sides[~step.by_left.table] = ProductDerivatives(product, above, step.by_left, None)
        if step.by_right:
            sides[~step.by_right.table] = ProductDerivatives(product, above, None, step.by_right)
        for number, (message, side) in enumerate(sides.items()):
            for piece, effort in self._pieces(side):
                if piece.func is not np.copyto:
                    self._add([self._call(piece, above)], effort, (message,))
                elif number == 0:
                    self._add([self._call(piece, above)], effort, tuple(sides))

    def _pieces(self, step: CircuitStep) -> list[tuple[Piece, int]]:
        """Each with its effort."""
        pieces = pieces_of(step, self._memory, self._constants, self._how)
        return [(piece, step.effort // len(pieces)) for piece in pieces]

    def _call(self, piece: Piece, result: MatrixStack) -> Piece:
        """What the tape holds for a piece of the product that makes `result`."""
        return piece

    def _add(self, calls: list[Piece], effort: int, messages: tuple[int, ...] = ()) -> None:
        if self._playing.due(effort):
            self._stretches.append([])
        stages, messages = self._stretches[-1], messages if self._keeps else ()
        if stages and stages[-1].messages == messages:
            stages[-1].calls.extend(calls)
        else:
            stages.append(Stage(calls, messages))
