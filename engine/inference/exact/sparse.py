"""A circuit's forward steps without the work that no finding can change.

Findings only scale terms, so a term that is zero with no findings at all is always zero. A table
with no likelihood vector beneath it keeps the numbers that it has then.
"""

import math
from typing import NamedTuple

import numpy as np

from ...factors.factor import Array
from ...work import Pace, Progress, Work
from .annealing import product_cost
from .arithmetic import PLAIN
from .circuit import Circuit
from .messages import Mask
from .recorder import STEP_EFFORT
from .steps import CALL_EFFORT, Constants, MatrixProduct, MatrixStack, Positions, TermBatch

LISTING_COST, LISTED_TERM_COST = 2500.0, 6.0
"""Of a product whose terms are listed instead, in the units of `product_cost`."""
MOST_LISTED = 2**21
"""The terms of a product that can be sifted in one stretch."""
_NOWHERE: Positions = np.empty(0, np.intp)


class Terms(NamedTuple):
    """A batch whose second factors all vary, like the first ones of its `varying` first terms."""

    numbers: Array
    """The first factors, as they are with no findings."""
    first: Positions
    """Where they lie. It is empty if none varies, since a constant has no place in memory."""
    second: Positions
    results: Positions
    varying: int

    @property
    def effort(self) -> int:
        return CALL_EFFORT + 3 * (len(self.results) + self.varying)


SparseStep = tuple[Terms | MatrixProduct, int | None]
"""With the table that it makes, if it is one large contraction."""


class SparseSteps:
    """Found from the `memory` of a sweep with no findings, in which nothing underflowed."""

    def __init__(self, circuit: Circuit, memory: Array, constants: Constants) -> None:
        self._layout = layout = circuit.layout
        self._memory, self._constants = memory, constants
        self.varies = np.repeat(layout.wanted, np.diff(layout.starts))
        """For each entry of the tables in memory."""
        self.steps: list[SparseStep] = []

    def build(self, held: int) -> Work[None]:
        forward, pace = self._layout.forward, Pace(PLAIN.stretch)
        for done, step in enumerate(forward):
            if pace.due(STEP_EFFORT + 4 * step.effort):
                yield Progress(done / len(forward), held)
            if isinstance(step, TermBatch):
                self.steps.append((self._live(step), None))
            elif isinstance(step, MatrixProduct) and self._layout.wanted[step.result.table]:
                self.steps.append((self._listed(step) or step, step.result.table))

    def _needed(self, positions: Positions) -> Mask:
        """Which of these entries vary and count toward the total."""
        weights = self._memory[positions] * self._memory[positions + self._layout.shift]
        needed: Mask = self.varies[positions] & (weights > 0)
        return needed

    def _live(self, batch: TermBatch) -> Terms:
        memory, left, right, results = self._memory, batch.left, batch.right, batch.result
        live = (memory[left] * memory[right] > 0) & self._needed(results)
        turned = ~self.varies[right]
        first, second = np.where(turned, right, left), np.where(turned, left, right)
        both = self.varies[first]
        # The terms of one table stay in their order, and so its sums keep every digit.
        order = np.concatenate([np.flatnonzero(live & both), np.flatnonzero(live & ~both)])
        first, varying = first[order], int(np.count_nonzero(live & both))
        places = first if varying else _NOWHERE
        return Terms(memory[first], places, second[order], results[order], varying)

    def _listed(self, product: MatrixProduct) -> Terms | None:
        """The terms that count toward the total, if they are so few that a batch is quicker."""
        count, _, width = product.result.shape
        terms = math.prod(product.left.shape) * width
        if terms > MOST_LISTED:
            return None
        left = product.left.read(self._memory, self._constants)
        right = product.right.read(self._memory, self._constants)
        results = _positions(product.result)
        needed = self._needed(results)
        pairs = np.vdot(np.count_nonzero(left, axis=2), np.count_nonzero(right, axis=2))
        expected = pairs * (np.count_nonzero(needed) / np.count_nonzero(self._memory[results]))
        dense_cost = product_cost(count, left.size + right.size, results.size, terms)
        if LISTING_COST + LISTED_TERM_COST * expected > dense_cost:
            return None
        live = (left > 0)[:, :, :, None] & (right > 0)[:, :, None] & needed[:, None]
        matrix, summed, row, column = np.unravel_index(np.flatnonzero(live), live.shape)
        lefts, rights = (matrix, summed, row), (matrix, summed, column)
        made, wanted = results[matrix, row, column], self._layout.wanted
        if not wanted[product.left.table]:
            return Terms(left[lefts], _NOWHERE, _positions(product.right)[rights], made, 0)
        if not wanted[product.right.table]:
            return Terms(right[rights], _NOWHERE, _positions(product.left)[lefts], made, 0)
        first, second = _positions(product.left)[lefts], _positions(product.right)[rights]
        return Terms(left[lefts], first, second, made, len(made))


def _positions(stack: MatrixStack) -> Positions:
    """Where each of its entries lies in memory."""
    assert stack.span
    stored = np.arange(stack.span.start, stack.span.stop, dtype=np.intp)
    return (stack.shuffle.view(stored) if stack.shuffle else stored).reshape(stack.shape)
