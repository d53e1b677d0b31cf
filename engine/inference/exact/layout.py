"""From a plan to steps: where each table is stored, and in what order of axes."""

from itertools import accumulate
from typing import Self

import numpy as np

from ...work import ITEMS, Pace, Progress, Work
from .contraction import BATCHED_TERMS, ContractionPlan, Scope
from .odometer import term_positions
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
BATCHED_AT_ONCE = 2 * ITEMS


class Layout:
    """The steps of a plan whose first `fixed` tables need no derivative, once it is built.

    Memory holds the tables in the plan's order, then a derivative `shift` places after each.
    """

    def __init__(self, plan: ContractionPlan, fixed: int) -> None:
        self.plan, self.fixed = plan, fixed
        self.axes: list[Scope] = plan.scopes.copy()
        """For each table, its variables in the order in which they are stored."""
        self.wanted = [False] * fixed + [True] * (len(plan.scopes) - fixed)
        """For each table, whether its derivative is needed."""
        self.constants: set[int] = set()
        """The fixed operands of large contractions, which take no place in memory."""
        self.starts: list[int] = []
        self.shift = 0
        self.positions_bytes = 0
        self.forward: list[CircuitStep] = []
        self.backward: list[CircuitStep] = []
        self._step_depths: list[int] = []
        self._steps_back: list[CircuitStep | None] = []
        """Until they are sorted, these go with `forward`, item by item."""
        self._sizes = np.array([*plan.sizes, 1], np.int32)

    def build(self) -> Work[Self]:
        plan, wanted, fixed, pace = self.plan, self.wanted, self.fixed, Pace()
        tables = plan.upward
        lefts, rights, terms = plan.lefts, plan.rights, plan.terms
        small = [table for table in tables if terms[table] <= BATCHED_TERMS]
        large = [table for table in tables if terms[table] > BATCHED_TERMS]
        for table in tables:
            wanted[table] = wanted[lefts[table]] or wanted[rights[table]]
        self.constants = {each for t in large for each in (lefts[t], rights[t]) if each < fixed}
        held = plan.entries.copy()
        for table in self.constants:
            held[table] = 0
        self.starts = [0, *accumulate(held)]
        self.shift = self.starts[-1] - self.starts[self.fixed]

        # From the root down, since a product chooses the axes of its operands.
        for done, table in enumerate(reversed(large)):
            self._add_product(table)
            if pace.due():
                yield Progress(done / len(tables))
        # A few hundred at a time, so that no batch takes long to make or to run.
        for done in range(0, len(small), BATCHED_AT_ONCE):
            group = small[done : done + BATCHED_AT_ONCE]
            counts = [terms[table] for table in group]
            self.positions_bytes += TERM_BYTES * sum(counts)
            if done:
                yield Progress((len(large) + done) / len(tables), self.positions_bytes)
            self._add_batches(group, counts)
        order = sorted(range(len(self.forward)), key=self._step_depths.__getitem__)
        self.forward = [self.forward[step] for step in order]
        self.backward = [back for step in reversed(order) if (back := self._steps_back[step])]
        return self

    def _add_product(self, table: int) -> None:
        """Operands keep the result's order of axes, so that transposing it moves long runs."""
        plan, stored = self.plan, self.axes[table]
        left, right = plan.lefts[table], plan.rights[table]
        summed, terms = plan.summed[table], plan.terms[table]
        if stored and stored[-1] not in plan.scopes[right]:  # The fastest axis should be a column.
            left, right = right, left
        in_left, in_right = plan.scopes[left], plan.scopes[right]
        shared: Scope = ()
        rows = columns = shared
        for variable in stored:
            if variable not in in_right:
                rows += (variable,)
            elif variable not in in_left:
                columns += (variable,)
            else:
                shared += (variable,)
        self.axes[left], self.axes[right] = shared + summed + rows, shared + summed + columns
        made, shuffle = shared + rows + columns, None
        if made != stored:
            stored_shape = tuple(map(plan.sizes.__getitem__, stored))
            shuffle = Shuffle(stored_shape, tuple(map(stored.index, made)))
        # Each of the three tables lacks one group of variables, and the terms run over them all.
        entries = plan.entries
        height, width = terms // entries[right], terms // entries[left]
        inner, count = terms // entries[table], entries[table] // (height * width)
        first, by_first = self._stacks(left, (count, inner, height))
        second, by_second = self._stacks(right, (count, inner, width))
        result, by_result = self._stacks(table, (count, height, width), shuffle)
        product = MatrixProduct(first, second, result)
        back = ProductDerivatives(product, by_result, by_first, by_second) if by_result else None
        self._add(plan.depths[table], product, back)

    def _add(self, depth: int, step: CircuitStep, back: CircuitStep | None) -> None:
        self._step_depths.append(depth)
        self.forward.append(step)
        self._steps_back.append(back)

    def _stacks(
        self, table: int, shape: tuple[int, int, int], shuffle: Shuffle | None = None
    ) -> tuple[MatrixStack, MatrixStack | None]:
        """A table, and its derivative if that is wanted."""
        start, stop, shift = self.starts[table], self.starts[table + 1], self.shift
        stack = MatrixStack(table, slice(start, stop) if start < stop else None, shape, shuffle)
        if not self.wanted[table]:
            return stack, None
        return stack, MatrixStack(table, slice(start + shift, stop + shift), shape, shuffle)

    def _add_batches(self, tables: list[int], counts: list[int]) -> None:
        """One batch each way for each depth among `tables`, which are sorted by it.

        The positions of all their terms are worked out at once, and then cut where a depth ends.
        """
        ends = dict(zip(map(self.plan.depths.__getitem__, tables), accumulate(counts), strict=True))
        terms = self._terms(tables)
        back, origins = self._terms_back(terms)
        back_ends = origins.searchsorted(list(ends.values())).tolist()
        start, back_start = 0, 0
        for (depth, end), back_end in zip(ends.items(), back_ends, strict=True):
            self._add(depth, terms.cut(start, end), back.cut(back_start, back_end))
            start, back_start = end, back_end

    def _terms(self, tables: list[int]) -> TermBatch:
        """Where each term's factors and result are. The summed variables are the outer loops."""
        plan, axes, starts = self.plan, self.axes, self.starts
        members = [plan.lefts[t] for t in tables] + [plan.rights[t] for t in tables] + tables
        scopes = [axes[t] for t in members] + [plan.summed[t] + axes[t] for t in tables]
        places = np.array([starts[t] for t in members], np.intp).reshape(3, -1)
        left, right, result = term_positions(scopes, places, self._sizes)
        return TermBatch(left, right, result)

    def _terms_back(self, terms: TermBatch) -> tuple[TermBatch, Positions]:
        """The terms of the backward pass, and for each the number of the term that it comes from.

        A term adds the result's derivative times one factor to the derivative of the other factor,
        and the other way round. The two lie side by side, so that they stay sorted by depth.
        """
        factors = np.empty(2 * len(terms.result), dtype=np.intp)
        factors[::2], factors[1::2] = terms.left, terms.right
        (receivers,) = (factors >= self.starts[self.fixed]).nonzero()  # Fixed tables come first.
        origins, partners = receivers >> 1, receivers ^ 1
        by_result, by_receiver = terms.result.take(origins), factors.take(receivers)
        by_result += self.shift
        by_receiver += self.shift
        return TermBatch(by_result, factors.take(partners), by_receiver), origins
