"""One circuit run for several cases, which differ in a few of its inputs.

The cases take turns on one tape. Each after the first makes only the large products that lead from
what varies toward what is asked: with one varied table, at most two in three.
"""

from typing import NamedTuple

import numpy as np

from ...factors.factor import Array
from ...factors.logs import log
from ...work import Progress, Work, part
from .arithmetic import LOGARITHMS, PLAIN, Arithmetic, safe_to_multiply
from .circuit import PLAIN_SHARE, Circuit, Packed, logarithms_work
from .recorder import plain_tape_work
from .steps import Positions
from .tape import Tape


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


def reruns_work(
    circuit: Circuit, packed: Packed, inputs: Inputs, asked: Positions, tape: Tape | None = None
) -> Work[Logs]:
    """Each case's total, and its derivatives by the common entries at `asked`.

    A `tape` of the circuit, if one is lent, serves up to the first case that needs logarithms.
    """
    common, varied, cases = inputs
    sweeps, reached = _Sweeps(circuit, inputs, asked), 0.0
    if packed.safe and safe_to_multiply(common[varied]) and safe_to_multiply(cases.ravel()):
        yield from part(sweeps.go_on(packed, PLAIN, tape), 0, PLAIN_SHARE)
        reached = PLAIN_SHARE * min((sweeps.done + 1) / len(cases), 1)
    if sweeps.done < len(cases):
        packed = yield from logarithms_work(packed, Progress(reached, sweeps.held))
        yield from part(sweeps.go_on(packed, LOGARITHMS, None), reached, 1)
    totals, derivatives = sweeps.logs[:, 0], sweeps.logs[:, 1:]
    # From derivatives by the circuit's entries to those by their common factors.
    columns = np.full(len(common), -1)
    columns[varied] = np.arange(len(varied))
    (both,) = (columns[asked] >= 0).nonzero()
    derivatives[:, both] += log(cases[:, columns[asked[both]]])
    return Logs(totals, derivatives)


class _Sweeps:
    """The cases of a circuit, and the answers for those that are done."""

    def __init__(self, circuit: Circuit, inputs: Inputs, asked: Positions) -> None:
        self._circuit, self._inputs = circuit, inputs
        self._asked = np.zeros(len(inputs.common), bool)
        self._asked[asked] = True
        self._answers = np.concatenate([[circuit.total], circuit.derivatives.start + asked])
        self.done, self.logs = 0, np.empty((len(inputs.cases), len(self._answers)))
        """In each row, the total and then the derivatives."""
        self.held = circuit.memory + self.logs.nbytes + 2 * inputs.common.nbytes

    def go_on(self, packed: Packed, how: Arithmetic, tape: Tape | None) -> Work[None]:
        """Run the cases that are left, up to any that plain numbers cannot hold."""
        common, varied, cases = self._inputs
        rows = cases[self.done :]
        soft = any(((each != 0) & (each != 1)).any() for each in (common, rows))
        wanted, rows = (common.copy(), rows) if how is PLAIN else (log(common), log(rows))
        factors = wanted[varied]
        if tape is None:
            tape = yield from plain_tape_work(self._circuit, packed, how, len(rows), self.held)
        for number, row in enumerate(rows):
            start, stop = number / len(rows), (number + 1) / len(rows)
            if number:
                yield Progress(start, self.held)
            with np.errstate(over="ignore"):
                wanted[varied] = how.times(factors, row)
            yield from part(tape.play(wanted, self._asked), start, stop)
            answers = tape.memory[self._answers]
            if how is PLAIN and not (yield from part(tape.checked_work(soft), start, stop)):
                return
            self.logs[self.done] = log(answers) if how is PLAIN else answers
            self.done += 1
