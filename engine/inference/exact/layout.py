"""From a plan to steps: where each table is stored, and in what order of axes."""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import Self

import numpy as np

from ...work import ITEMS, Pace, Progress, Work
from .contraction import BATCHED_TERMS, ContractionPlan, Scope
from .steps import (
    CircuitStep,
    MatrixProduct,
    MatrixStack,
    Positions,
    ProductDerivatives,
    Shuffle,
    TermBatch,
)

TERM_BYTES = 9 * 8
"""A batched term has three positions forward and up to six backward."""
_RAMP = np.arange(BATCHED_TERMS, dtype=np.intp)
"""0, 1, 2 and so on: each number is its own position, so a strided view of it lists positions."""


class Layout:
    """The steps of a plan whose first `fixed` tables need no derivative, once it is built.

    Memory holds the tables in the plan's order, then a derivative `shift` places after each.
    """

    def __init__(self, plan: ContractionPlan, fixed: int) -> None:
        self.plan, self.fixed = plan, fixed
        self.axes: list[Scope] = [*plan.given, *map(tuple, plan.scopes[len(plan.given) :])]
        """For each table, its variables in the order in which they are stored."""
        self.wanted = [table >= fixed for table in range(len(plan.scopes))]
        """For each table, whether its derivative is needed."""
        self.constants: set[int] = set()
        """The fixed operands of large contractions, which take no place in memory."""
        self.starts: list[int] = []
        self.shift = 0
        self.positions_bytes = 0
        self.forward: list[CircuitStep] = []
        self.backward: list[CircuitStep] = []
        self._forward_at: dict[int, list[CircuitStep]] = defaultdict(list)
        self._backward_at: dict[int, list[CircuitStep]] = defaultdict(list)

    def build(self) -> Work[Self]:
        plan, pace = self.plan, Pace()
        large: list[int] = []
        small: list[int] = []
        for table in sorted(plan.contractions, key=plan.depths.__getitem__):
            left, right, _, terms = plan.contractions[table]
            self.wanted[table] = self.wanted[left] or self.wanted[right]
            if terms > BATCHED_TERMS:
                large.append(table)
                self.constants.update(each for each in (left, right) if each < self.fixed)
            else:
                small.append(table)
            if pace.due():
                yield Progress(0)
        held = [0 if t in self.constants else entries for t, entries in enumerate(plan.entries)]
        self.starts = [0, *accumulate(held)]
        self.shift = self.starts[-1] - self.starts[self.fixed]

        # From the root down, since a product chooses the axes of its operands.
        for done, table in enumerate(reversed(large)):
            self._add_product(table)
            if pace.due():
                yield Progress(done / len(plan.contractions))
        # A few hundred at a time, so that no batch takes long to make or to run.
        for done in range(0, len(small), ITEMS):
            group = small[done : done + ITEMS]
            self.positions_bytes += TERM_BYTES * sum([plan.contractions[t].terms for t in group])
            if done:
                yield Progress((len(large) + done) / len(plan.contractions), self.positions_bytes)
            self._add_batches(group)
        depths = sorted(self._forward_at)
        self.forward = [step for depth in depths for step in self._forward_at[depth]]
        self.backward = [step for depth in reversed(depths) for step in self._backward_at[depth]]
        return self

    def _add_product(self, table: int) -> None:
        """Operands keep the result's order of axes, so that transposing it moves long runs."""
        scopes, stored, depth = self.plan.scopes, self.axes[table], self.plan.depths[table]
        left, right, summed, _ = self.plan.contractions[table]
        if stored and stored[-1] not in scopes[right]:  # The fastest axis should be a column.
            left, right = right, left
        rows = [v for v in stored if v not in scopes[right]]
        columns = [v for v in stored if v not in scopes[left]]
        shared = [v for v in stored if v in scopes[left] and v in scopes[right]]
        self.axes[left] = (*shared, *summed, *rows)
        self.axes[right] = (*shared, *summed, *columns)
        count, inner, height, width = map(self._entries, (shared, summed, rows, columns))
        made, shuffle = (*shared, *rows, *columns), None
        if made != stored:
            stored_shape = tuple([self.plan.sizes[v] for v in stored])
            shuffle = Shuffle(stored_shape, tuple(map(stored.index, made)))
        product = MatrixProduct(
            MatrixStack(left, self._span(left), (count, inner, height)),
            MatrixStack(right, self._span(right), (count, inner, width)),
            MatrixStack(table, self._span(table), (count, height, width), shuffle),
        )
        self._forward_at[depth].append(product)
        by_left, by_right, by_result = map(self._derivative, product)
        if by_result:
            back = ProductDerivatives(product, by_result, by_left, by_right)
            self._backward_at[depth].append(back)

    def _entries(self, variables: Iterable[int]) -> int:
        return math.prod(map(self.plan.sizes.__getitem__, variables))

    def _span(self, table: int, shift: int = 0) -> slice | None:
        start, stop = self.starts[table], self.starts[table + 1]
        return slice(start + shift, stop + shift) if start < stop else None

    def _derivative(self, stack: MatrixStack) -> MatrixStack | None:
        table, _, shape, shuffle = stack
        if not self.wanted[table]:
            return None
        return MatrixStack(table, self._span(table, self.shift), shape, shuffle)

    def _add_batches(self, tables: list[int]) -> None:
        """One batch each way for each depth among `tables`, which are sorted by it.

        The positions of all their terms are worked out at once, and then cut where a depth ends.
        """
        ends: dict[int, int] = {}
        count = 0
        for table in tables:
            count += self.plan.contractions[table].terms
            ends[self.plan.depths[table]] = count
        terms = self._terms(tables)
        back, origins = self._terms_back(terms)
        back_ends = origins.searchsorted(list(ends.values())).tolist()
        start, back_start = 0, 0
        for (depth, end), back_end in zip(ends.items(), back_ends, strict=True):
            self._forward_at[depth].append(terms.cut(start, end))
            self._backward_at[depth].append(back.cut(back_start, back_end))
            start, back_start = end, back_end

    def _terms(self, tables: list[int]) -> TermBatch:
        """Where each term's factors and result are: a table's start plus an offset within it."""
        plan, starts = self.plan, self.starts
        lefts, rights, results, table_starts, counts = [], [], [], [], []
        for table in tables:
            left, right, summed, terms = plan.contractions[table]
            loops = (*summed, *self.axes[table])
            shape = [plan.sizes[variable] for variable in loops]
            lefts.append(self._offsets(left, loops, shape))
            rights.append(self._offsets(right, loops, shape))
            # The summed variables are the outer loops, so each state of theirs walks the result.
            entries = plan.entries[table]
            results += [_RAMP[:entries]] * (terms // entries)
            table_starts.append((starts[left], starts[right], starts[table]))
            counts.append(terms)
        positions = TermBatch(*np.array(table_starts).T.repeat(counts, axis=1))
        for row, offsets in zip(positions, (lefts, rights, results), strict=True):
            row += np.concatenate(offsets, axis=None)
        return positions

    def _terms_back(self, terms: TermBatch) -> tuple[TermBatch, Positions]:
        """The terms of the backward pass, and for each the number of the term that it comes from.

        A term adds the result's derivative times one factor to the derivative of the other factor,
        and the other way round. The two lie side by side, so that they stay sorted by depth.
        """
        factors = np.empty((len(terms.result), 2), dtype=np.intp)
        factors[:, 0], factors[:, 1] = terms.left, terms.right
        receivers, partners = factors.ravel(), factors[:, ::-1].ravel()
        (needed,) = (receivers >= self.starts[self.fixed]).nonzero()  # Fixed tables come first.
        origins = needed // 2
        by_result, by_receiver = terms.result[origins] + self.shift, receivers[needed] + self.shift
        return TermBatch(by_result, partners[needed], by_receiver), origins

    def _offsets(self, table: int, loops: Scope, shape: list[int]) -> Positions:
        """For each joint state of `loops`, the entry of `table` that agrees with it.

        This is the ramp seen with the table's strides, and a stride of 0 for a variable it lacks.
        """
        strides, stride = [0] * len(loops), _RAMP.itemsize
        for variable in reversed(self.axes[table]):
            axis = loops.index(variable)
            strides[axis] = stride
            stride *= shape[axis]
        return np.ndarray(shape, np.intp, _RAMP, 0, strides)
