"""Derivatives by the likelihood vectors, for several cases that share their evidence.

P(evidence) is linear in each variable's vector. So its derivative by the entry for x is
P(x, all findings but the one on that variable), and one sweep retracts every finding in turn.
With a case for each state t of a target, it is the joint of t and x, for every variable at once.

>>> from engine import Network, Variable
>>> from engine.work import finish
>>> rain = Variable("Rain", ["yes", "no"], table=[0.2, 0.8])
>>> net = Network([rain, Variable("Wet", ["yes", "no"], ["Rain"], [[0.9, 0.1], [0.3, 0.7]])])
>>> found = finish(derivatives_work(net, {"Wet": "yes"}, {"Rain": np.eye(2)}, ["Wet"]))
>>> np.exp(found.totals).round(2).tolist(), np.exp(found.derivatives).round(2).tolist()
([0.18, 0.24], [[0.18, 0.02], [0.24, 0.56]])
"""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from ...errors import TooLarge
from ...factors.factor import Array
from ...limits import MAX_QUERY_BYTES, QUERY_MEMORY
from ...model.evidence import Evidence, Findings, likelihood
from ...model.network import Network
from ...work import ITEMS, Progress, Work, in_turn, part
from .contraction import PLANNING_COST
from .narrowing import NarrowedPart, Narrowing
from .parts import CompiledPart, States
from .planner import AFRESH_COST, TOO_DENSE, parts_for_posteriors, parts_for_retractions, states_of
from .queries import Posteriors
from .reruns import Inputs, Logs, reruns_work
from .steps import Positions
from .tuning import LONGEST_SEARCH, UNTUNED_SLOWNESS, TunedPart, history_of, tune_work

_Part = CompiledPart | NarrowedPart | TunedPart

_PLANNED = 0.3
_TUNING_SWEEPS = 8
"""About what tuning costs beyond planning, while its search is short."""
_ANSWER_BYTES = 4 * 8
"""For a derivative, and the copies that its callers make."""


def derivatives_work(
    net: Network,
    evidence: Evidence,
    cases: Mapping[str, Array],
    names: Sequence[str],
    beliefs: Posteriors | None = None,
) -> Work[Logs]:
    """ln P(evidence, case), and ln of its derivative by each state of `names`, side by side.

    `cases` gives some variables a further likelihood vector, with a row for each case. Impossible
    evidence is no error: its total is -inf, and its derivatives may still be finite.

    With the `beliefs` under this evidence, the states that they rule out may be left out, which is
    quicker. A derivative by one of those is then -inf, so no finding can be retracted.
    """
    net.require_plain()
    findings, states = Findings.of(net, evidence), states_of(net)
    rows = np.concatenate([*cases.values()], axis=1, dtype=float)
    varied, asked = _positions(states, cases), _positions(states, names)
    if _ANSWER_BYTES * len(rows) * len(asked) > MAX_QUERY_BYTES:
        raise TooLarge(f"The answers for so many states would need more than {QUERY_MEMORY}.")
    likelihoods = states.ones.copy()
    for name, finding in evidence.items():
        likelihoods[states.span(name)] = likelihood(net[name], finding)
    choice = _circuits(net, findings, cases, names, len(rows), beliefs)
    parts = yield from part(choice, 0, _PLANNED)
    if parts is None:
        raise TooLarge(TOO_DENSE)
    totals, derivatives = np.zeros(0), np.full((len(rows), len(asked)), -np.inf)
    unanswered = np.ones(len(asked), bool)
    for done, each in enumerate(parts):
        start, stop = (_PLANNED + (1 - _PLANNED) * n / len(parts) for n in (done, done + 1))
        places = np.full(len(likelihoods), -1)
        places[each.positions] = np.arange(len(each.positions))
        here, possible = unanswered & (places[asked] >= 0), places[varied] >= 0
        if done and not here.any():
            continue
        if done or len(net) > ITEMS:
            yield Progress(start)
        inputs = Inputs(likelihoods[each.positions], places[varied[possible]], rows[:, possible])
        if isinstance(each, TunedPart):
            sweeps = _on_tuned(each, inputs, places[asked[here]])
        elif isinstance(each, NarrowedPart):
            sweeps = reruns_work(each.circuit, each.packed, inputs, places[asked[here]])
        else:
            packed = yield from part(each.packed_work(net, findings.hard, {}), start, start)
            sweeps = reruns_work(each.circuit, packed, inputs, places[asked[here]])
        totals, derivatives[:, here] = yield from part(sweeps, start, stop)
        unanswered &= ~here
    return Logs(totals, derivatives)


def cost_work(
    net: Network, varied: Collection[str], names: Sequence[str], count: int
) -> Work[float]:
    """About what each of `count` cases costs without evidence, in the planner's units."""
    parts = yield from _circuits(net, Findings({}, {}), varied, names, count, None)
    return math.inf if parts is None else _cost(parts)


def _on_tuned(tuned: TunedPart, inputs: Inputs, asked: Positions) -> Work[Logs]:
    """By its tape, unless another run has that."""
    tape = tuned.borrow_tape()
    try:
        return (yield from reruns_work(tuned.circuit, tuned.packed, inputs, asked, tape))
    finally:
        if tape:
            tuned.return_tape(tape)


def _circuits(
    net: Network,
    findings: Findings,
    varied: Collection[str],
    names: Sequence[str],
    count: int,
    beliefs: Posteriors | None,
) -> Work[Sequence[_Part] | None]:
    """The tuned part, if there is one or `count` cases repay it, else the planner's parts."""
    history = history_of(net)
    sweeps = (1 + count) / 2  # Each case after the first takes about half a sweep.
    if history.tuned:
        return [(yield from _narrowed(net, history.tuned, beliefs, sweeps))]
    planned = yield from part(_parts(net, findings, varied, names), 0, 0.4)
    if planned is None:
        return None
    narrowing = in_turn([_narrowed(net, each, beliefs, sweeps) for each in planned])
    parts = yield from part(narrowing, 0.4, 0.5)
    sweep = _cost(parts)
    tuning = min(_TUNING_SWEEPS * sweep, LONGEST_SEARCH) + 2 * AFRESH_COST * len(net)
    if history.tried or sweeps * sweep <= tuning:
        return parts
    tuned = yield from part(tune_work(net, sweep), 0.5, 0.9)
    return [(yield from part(_narrowed(net, tuned, beliefs, sweeps), 0.9, 1))] if tuned else parts


def _narrowed(
    net: Network, wide: CompiledPart | TunedPart, beliefs: Posteriors | None, sweeps: float
) -> Work[_Part]:
    """`wide` without the states that `beliefs` rule out, if so many `sweeps` repay compiling it."""
    states, plan = states_of(net), wide.circuit.layout.plan
    compiling = PLANNING_COST * wide.circuit.layout.fixed
    if beliefs is None or sweeps * plan.cost <= 2 * compiling:
        return wide
    possible = np.concatenate([*map(beliefs.vector, states.rank)]) > 0
    if isinstance(wide, TunedPart):
        narrowing, slowness = Narrowing(net, possible, states.rank, states.rank), UNTUNED_SLOWNESS
    else:
        narrowing, slowness = Narrowing(net, possible, wide.names, wide.weighted), 1
    narrow = yield from part(narrowing.following(plan), 0, 0.3)
    if compiling + sweeps * slowness * narrow.cost >= sweeps * plan.cost:
        return wide
    return (yield from part(narrowing.compile(narrow), 0.3, 1))


def _parts(
    net: Network, findings: Findings, varied: Collection[str], names: Sequence[str]
) -> Work[list[CompiledPart] | None]:
    hard, soft = findings.hard.keys() - varied, findings.soft.keys() | varied
    if 2 * len(names) <= len(net) - len(hard) or not hard.isdisjoint(names):
        return (yield from parts_for_retractions(net, names, hard, soft))
    # The parts for these findings are remembered, and serve any target that each of them has.
    parts = yield from part(parts_for_posteriors(net, findings.hard, findings.soft), 0, 0.5)
    if parts and all(set(varied).issubset(each.weighted) for each in parts):
        return parts
    return (yield from part(parts_for_posteriors(net, hard, soft), 0.5, 1))


def _cost(parts: Sequence[_Part]) -> float:
    return sum(each.circuit.layout.plan.cost for each in parts)


def _positions(states: States, names: Iterable[str]) -> Positions:
    """Where the states of `names` lie in the row of all states."""
    spans = map(states.span, names)
    return np.array([at for span in spans for at in range(span.start, span.stop)], np.intp)
