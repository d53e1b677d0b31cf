"""A plan compiled to NumPy calls, and run forward and backward.

Forward, the contractions give the sum of the product of all tables: P(evidence). Backward, they
give its derivative by each table. An entry times its derivative is the probability of that entry's
states together with the evidence (Darwiche, "A differential approach to inference in Bayesian
networks"). The two passes are the collect and distribute passes of a clique tree.
"""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ...factors.factor import Array
from ...factors.logs import SMALLEST, log
from ...work import Pace, Progress, Work, part
from .arithmetic import LOGARITHMS, PLAIN, Arithmetic, safe_to_multiply
from .layout import Layout
from .steps import CALL_EFFORT, Constants
from .stretches import Schedule, flat_work, in_stretches, run_steps, runs, safe_work

_Entry = TypeVar("_Entry", bound=np.generic)

PLAIN_SHARE = 0.9
"""Of a run's progress. The rest is for logarithms, which few runs need."""
TABLE_EFFORT = 500
"""What packing a table costs however small it is, in entries."""
STEP_BYTES = 600
"""About what the Python objects of a step take."""


class Packed(NamedTuple):
    """The numbers of a circuit's fixed tables."""

    small: Array
    constants: Constants
    safe: bool
    """Whether the constants are safe to multiply."""


class Circuit:
    """Finds marginals over the tables of a plan that its layout does not hold fixed.

    It never changes, so any number of runs can share it.
    """

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        plan, fixed = layout.plan, layout.fixed
        start, stop, shift = layout.starts[fixed], layout.starts[len(plan.given)], layout.shift
        self.wanted, self.derivatives = slice(start, stop), slice(start + shift, stop + shift)
        self.total, self.size = layout.starts[-1] - 1, layout.starts[-1] + shift
        self._constants = layout.constants
        steps, turn = layout.forward + layout.backward, len(layout.forward)
        efforts = [step.effort for step in steps]
        self._forward = Schedule(layout.forward, efforts[:turn], sum(efforts[:turn]))
        self._both_ways = Schedule(steps, efforts, sum(efforts))
        self.axes = [
            None if stored == scope else tuple(map(scope.index, stored))
            for scope, stored in zip(plan.given, layout.axes, strict=False)
        ]
        """For each given table, the order in which its axes are stored, unless it is their own."""
        self.memory = plan.memory
        """The bytes that a run holds."""
        self.footprint = (
            layout.positions_bytes + STEP_BYTES * len(steps) + 8 * sum(plan.entries[:fixed])
        )
        """About the bytes that it holds between runs, along with one packing of its tables."""

    def pack_work(self, tables: Iterable[Array]) -> Work[Packed]:
        """The fixed tables, which may have further axes of length one."""
        small, constants, safe = [np.empty(0)], {}, True
        pace = Pace(PLAIN.stretch)
        for number, (table, axes) in enumerate(zip(tables, self.axes, strict=False)):
            if pace.due(TABLE_EFFORT + table.size):
                yield Progress(number / len(self.axes), self.memory)
            if number not in self._constants:
                small.append(table)
                continue
            if table.size <= PLAIN.stretch:
                constants[number] = stored(table, axes).ravel()
                safe = safe and safe_to_multiply(constants[number])
            else:
                progress = Progress(number / len(self.axes), self.memory)
                constants[number] = yield from flat_work(stored(table, axes), progress)
                safe = safe and (yield from safe_work([constants[number]], progress))
        return Packed(np.concatenate(small, axis=None), constants, safe)

    def run(self, packed: Packed, wanted: Array, backward: bool) -> Work[tuple[float, Array]]:
        """The logarithm of the total and, if `backward`, the marginals up to a constant."""
        if packed.safe:
            memory = yield from self.sweep_work(packed, wanted, PLAIN, backward, 0, PLAIN_SHARE)
            if answer := (yield from self.checked_work(memory, wanted, backward)):
                return answer
            del memory
        return (yield from self.run_on_logarithms(packed, wanted, backward))

    def run_on_logarithms(
        self, packed: Packed, wanted: Array, backward: bool
    ) -> Work[tuple[float, Array]]:
        """`run`, once plain floats have failed."""
        start = PLAIN_SHARE if packed.safe else 0
        packed = yield from logarithms_work(packed, Progress(start, self.memory))
        memory = yield from self.sweep_work(packed, log(wanted), LOGARITHMS, backward, start, 1)
        with np.errstate(all="ignore"):
            total, logs = memory.item(self.total), memory[self.wanted] + memory[self.derivatives]
            return total, np.where(logs > -np.inf, np.maximum(np.exp(logs - total), SMALLEST), 0)

    def checked_work(
        self, memory: Array, wanted: Array, backward: bool
    ) -> Work[tuple[float, Array] | None]:
        """What `run` returns, from a plain sweep. None after an underflow or an overflow."""
        # Each product was of two stored numbers, so this proves that none underflowed.
        if len(memory) <= PLAIN.stretch:
            safe = safe_to_multiply(memory)
        else:
            safe = yield from safe_work([memory], Progress(PLAIN_SHARE, self.memory))
        return self.answer(memory, wanted, backward) if safe else None

    def answer(self, memory: Array, wanted: Array, backward: bool) -> tuple[float, Array] | None:
        """The same, where nothing has underflowed."""
        total, weights, check = memory.item(self.total), wanted, 0.0
        if backward:
            weights, check = _products_and_sum(wanted, memory[self.derivatives])
        if not math.isfinite(total + check):
            return None
        return math.log(total) if total else -math.inf, weights

    def sweep_work(
        self,
        packed: Packed,
        wanted: Array,
        how: Arithmetic,
        backward: bool,
        start: float,
        stop: float,
    ) -> Work[Array]:
        """The memory after one pass or both. Progress goes from `start` to `stop`."""
        schedule = self._both_ways if backward else self._forward
        long = self.size + schedule.effort > how.stretch
        pause = Progress(start, self.memory) if long else None
        memory = yield from self.memory_work(packed, wanted, how, pause)
        if long:
            stretches = in_stretches(schedule, memory, packed.constants, how, self.memory)
            yield from part(stretches, start, stop)
        else:
            run_steps(schedule.steps, memory, packed.constants, how)
        return memory

    def memory_work(
        self, packed: Packed, wanted: Array, how: Arithmetic, pause: Progress | None
    ) -> Work[Array]:
        """The memory before a sweep. It yields `pause` as it goes, if there is one."""
        if pause:
            yield pause  # Before the memory is taken.
        memory = np.zeros(self.size)
        for run in runs(memory) if how.zero else ():
            run.fill(how.zero)
            if pause:
                yield pause
        memory[-1] = how.one  # The derivative of the total by itself, if there are derivatives.
        memory[: len(packed.small)] = packed.small
        memory[self.wanted] = wanted
        return memory


def stored(table: NDArray[_Entry], axes: tuple[int, ...] | None) -> NDArray[_Entry]:
    """A view of `table` as a circuit holds it, with these of its `axes`."""
    return table.squeeze() if axes is None else table.squeeze().transpose(axes)


@np.errstate(all="ignore")
def _products_and_sum(left: Array, right: Array) -> tuple[Array, float]:
    products = left * right
    return products, float(np.add.reduce(products))


def logarithms_work(packed: Packed, progress: Progress) -> Work[Packed]:
    return mapped_work(log, packed, progress)


def mapped_work(
    function: Callable[[Array], Array], packed: Packed, progress: Progress
) -> Work[Packed]:
    """The tables with `function` of each entry."""
    mapped, pace = {}, Pace(PLAIN.stretch)
    for table, values in packed.constants.items():
        mapped[table] = np.empty(len(values))
        for run, out in zip(runs(values), runs(mapped[table]), strict=True):
            if pace.due(CALL_EFFORT + len(run)):
                yield progress
            out[:] = function(run)
    return Packed(function(packed.small), mapped, safe=True)
