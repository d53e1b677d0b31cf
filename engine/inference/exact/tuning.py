"""A quicker circuit for a network that is asked again and again.

Making it costs about as much as ten queries, and it holds only for the network's present tables,
so it waits until several have been answered. A small network keeps its plan and only gets a tape.
"""

import math

import numpy as np

from ...factors.factor import Array
from ...limits import MAX_QUERY_BYTES
from ...model.network import Network, per_network
from ...work import Work, part
from .annealing import annealed
from .circuit import Circuit, Packed
from .contraction import PLANNING_COST, ContractionPlan, cheapest_plan
from .narrowing import Narrowing, reachable_work
from .parts import CompiledPart
from .planner import ready_for_posteriors, states_of, whole_part
from .recording import record_work
from .steps import Positions
from .tape import Tape

UNTUNED_QUERIES = 8
"""How many queries a network answers before it is tuned, unless they are slow."""
NOTICEABLE = 1e7
"""The cost of a query, in nanoseconds, that holds up a frame."""
UNTUNED_SLOWNESS = 2
"""A plan of the same cost takes about this many times as long without a tape."""
LIGHT_COST, LIGHT_VARIABLE_COST = 40_000, 1000
"""A plan that costs less than this, in all or for each variable, is not worth improving."""
SHORTEST_SEARCH, LONGEST_SEARCH = 5e6, 4e8
"""For a better plan, in nanoseconds. Between the two, it takes as long as two runs."""
MOVE_COST = 3000


class TunedPart:
    """The whole network, for its present tables and no interventions."""

    def __init__(
        self, circuit: Circuit, packed: Packed, positions: Positions, tape: Tape | None
    ) -> None:
        self.circuit, self.packed = circuit, packed
        self.positions = positions
        """Where its states lie in the row of all states. The others are impossible."""
        self._idle = [tape] if tape else []

    def borrow_tape(self) -> Tape | None:
        """The tape, unless there is none or another run has it."""
        try:
            return self._idle.pop()  # In one step, so that no two threads get it.
        except IndexError:
            return None

    def return_tape(self, tape: Tape) -> None:
        self._idle.append(tape)

    def run(self, likelihoods: Array, soft: bool) -> Work[tuple[float, Array]]:
        """ln P(evidence), and weights for the row of all states."""
        circuit, packed = self.circuit, self.packed
        whole_row = len(self.positions) == len(likelihoods)
        wanted = likelihoods if whole_row else likelihoods[self.positions]
        tape = self.borrow_tape()
        if tape is None:
            answer = yield from circuit.run(packed, wanted, backward=True)
        else:
            try:
                yield from tape.play(wanted)
                played = yield from tape.checked_work(soft)
            finally:
                self.return_tape(tape)
            answer = played or (yield from circuit.run_on_logarithms(packed, wanted, backward=True))
        if whole_row:
            return answer
        weights = np.zeros(len(likelihoods))
        total, weights[self.positions] = answer
        return total, weights


class History:
    """What has been asked of one network. Threads may miscount, which only moves the tuning."""

    def __init__(self, net: Network) -> None:
        self.tuned: TunedPart | None = None
        self.declined = 0.0
        """The cost of a tuned plan that was found too dear, if there was one."""
        self._queries, self._spent = 0, 0.0

    @property
    def tried(self) -> bool:
        return bool(self.tuned or self.declined)

    def note(self, net: Network, parts: list[CompiledPart]) -> None:
        """`parts` answer a query."""
        planning = 0 if ready_for_posteriors(net) else PLANNING_COST * len(net)
        self._queries += 1
        self._spent += sum([planning + UNTUNED_SLOWNESS * each.cost for each in parts])

    def due(self) -> bool:
        enough = self._queries >= UNTUNED_QUERIES or self._spent >= LONGEST_SEARCH
        return enough and self._spent > 2 * self.declined * self._queries

    @property
    def noticeably_slow(self) -> bool:
        """Whether a caller with time to spare should tune before that is due."""
        return not self.tried and self._queries > 1 and self._spent > NOTICEABLE * self._queries

    def cost_to_beat(self, net: Network) -> float:
        return math.inf if ready_for_posteriors(net) else self._spent / max(self._queries, 1)

    def restart(self, net: Network) -> float:
        """Count afresh, in case the tuning is stopped, and return the cost that it must beat."""
        usual = self.cost_to_beat(net)
        self._queries, self._spent = 0, 0.0
        return usual


history_of = per_network(History)


def tune_work(net: Network, cost_to_beat: float = math.inf) -> Work[TunedPart | None]:
    """The tuned part, unless it does not fit or a run would cost more than `cost_to_beat`."""
    history = history_of(net)
    if history.tuned is None:
        whole = yield from part(whole_part(net), 0, 0.1)
        work: Work[TunedPart | None]
        if whole and whole.cost < max(LIGHT_COST, LIGHT_VARIABLE_COST * len(net)):
            packed = yield from part(whole.packed_work(net, {}, {}), 0.1, 0.1)
            work = _recorded(net, whole.circuit, packed, whole.positions)
        else:
            work = _planned_again(net, cost_to_beat)
        tuned = yield from part(work, 0.1, 1)
        history.tuned = history.tuned or tuned
    return history.tuned


def _planned_again(net: Network, cost_to_beat: float) -> Work[TunedPart | None]:
    possible, names = (yield from part(reachable_work(net), 0, 0.05)), states_of(net).rank
    narrowing = Narrowing(net, possible, names, names)
    plan = yield from part(_plan(narrowing), 0.05, 0.6)
    if plan is None or plan.memory > MAX_QUERY_BYTES:
        history_of(net).declined = math.inf
        return None
    if plan.cost > cost_to_beat:
        history_of(net).declined = plan.cost
        return None
    compiled = yield from part(narrowing.compile(plan), 0.6, 0.8)
    return (yield from part(_recorded(net, *compiled), 0.8, 1))


def _plan(narrowing: Narrowing) -> Work[ContractionPlan | None]:
    scopes = yield from part(narrowing.scopes_work(), 0, 0.05)
    plan = yield from part(cheapest_plan(scopes, narrowing.sizes, quick=False), 0.05, 0.4)
    if plan is None:
        return None
    moves = int(min(SHORTEST_SEARCH + 2 * plan.cost, LONGEST_SEARCH) / MOVE_COST)
    return (yield from part(annealed(plan, moves), 0.4, 1))


def _recorded(
    net: Network, circuit: Circuit, packed: Packed, positions: Positions
) -> Work[TunedPart]:
    tape = yield from record_work(circuit, packed, (node.table for node in net.values()))
    return TunedPart(circuit, packed, positions, tape)
