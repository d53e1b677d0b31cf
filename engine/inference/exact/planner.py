"""Which parts of a network to compile for a query, decided by cost.

One circuit for the whole network serves all evidence, and is used whenever it runs in less time
than planning afresh would take. Otherwise the evidence is put to work: observed variables leave the
tables, and so do barren ones, which are no ancestors of the evidence or of what is asked.

Each function returns None if the query does not fit in memory. Only finished parts are remembered,
so work that is abandoned leaves nothing behind, and two that plan the same do not meet.
"""

import math
from collections.abc import Callable, Collection, Hashable
from typing import NamedTuple

from ...caching import Recent
from ...limits import QUERY_MEMORY
from ...model.graph import Graph, spread
from ...model.network import Network, per_structure
from ...work import ITEMS, Progress, Work, one_of_many, part
from .barren import unpredictable
from .contraction import PLANNING_COST, ContractionPlan
from .parts import CompiledPart, PartOutline, States

Leaves = tuple[str, ...]

TOO_DENSE = (
    f"Exact inference would need more than {QUERY_MEMORY} here, because the variables "
    "are too densely connected. Sampling can estimate the answer."
)
AFRESH_COST = 3.5 * PLANNING_COST
"""For each variable, of planning, compiling and packing a part."""
WORTH_PRUNING = 0.1
"""The first findings get a plan of their own if that leaves out this share of the variables."""
TEXTBOOK_VARIABLES = 25
"""Up to here pruning saves little, and one plan for all findings keeps even the last digit."""
REMEMBERED = 8
"""How many kinds of query keep their parts, so that editing a table plans nothing again."""
REMEMBERED_BYTES = 32 * 2**20
"""Fewer are kept if they hold more than this between them."""

states_of = per_structure(States)


class _Memo:
    """What has been compiled for one structure. No parts means that the query does not fit."""

    def __init__(self, net: Network) -> None:
        self.whole: list[CompiledPart] | None = None
        self.first: tuple[frozenset[str], frozenset[str]] | None = None
        """The first hard and soft findings, if they were answered without the whole part."""
        self.joints: Recent[Hashable, list[CompiledPart]] = Recent(REMEMBERED, REMEMBERED_BYTES)
        self.covers: Recent[Hashable, list[CompiledPart]] = Recent(REMEMBERED, REMEMBERED_BYTES)


_memo_of = per_structure(_Memo)


class _Demand(NamedTuple):
    """The variables whose posteriors must come from parts."""

    names: Collection[str]
    leaves: Leaves
    """Those that are no ancestors of the others."""
    left_out: int
    """How many variables the parts can do without: the observed, and those above no leaf."""


class _Planned(NamedTuple):
    draft: PartOutline
    plan: ContractionPlan | None


class _Splitting(NamedTuple):
    """How to halve leaves that are in topological order."""

    halves: Callable[[Leaves], tuple[Leaves, Leaves]]
    sweeps: float
    """About how many a part will run. With more, a cheaper plan repays more planning."""


_FOR_POSTERIORS = _Splitting(lambda group: (group[: len(group) // 2], group[len(group) // 2 :]), 1)
_FOR_RETRACTIONS = _Splitting(lambda group: (group[::2], group[1::2]), 4)
"""Findings at one depth tend to cut the same loops, so they are dealt to different parts."""


def whole_part(net: Network) -> Work[CompiledPart | None]:
    memo = _memo_of(net)
    if memo.whole is None:
        states = states_of(net)
        memo.whole = yield from _single(states, states.rank, (), states.rank)
    return memo.whole[0] if memo.whole else None


def ready_for_posteriors(net: Network) -> list[CompiledPart] | None:
    """The whole part, if it is compiled and quicker than planning. Most queries need no more."""
    whole = _memo_of(net).whole
    return whole if whole and whole[0].cost <= AFRESH_COST * len(net) else None


def parts_for_posteriors(
    net: Network, hard: Collection[str], soft: Collection[str], predicting: bool = False
) -> Work[list[CompiledPart] | None]:
    """Parts that hold every variable, except perhaps those that the caller is `predicting`."""
    hard, soft, memo = frozenset(hard), frozenset(soft), _memo_of(net)
    known, key, start = memo.covers, (hard, soft, predicting), 0.0
    if memo.whole is None and hard and memo.first in (None, (hard, soft)):
        start = 0.4
        planning = _first_parts(net, hard, soft, predicting)
        first = known.get(key) or (yield from part(planning, 0, start))
        if _cheap(net, first):
            return first
    whole = yield from part(whole_part(net), start, 0.6)
    if ready := ready_for_posteriors(net):
        return ready
    parts = known.get(key)
    if parts is None:
        names, leaves, _ = yield from part(_demand(net.graph, hard, soft, predicting), 0.6, 0.6)
        cover = _cover(states_of(net), hard, soft, leaves, _cost(whole), names)
        parts = _keep(known, key, (yield from part(cover, 0.6, 1)))
    if _cost_of_all(parts) < _cost(whole):
        return parts
    return [whole] if whole else None


def _first_parts(
    net: Network, hard: frozenset[str], soft: frozenset[str], predicting: bool
) -> Work[list[CompiledPart]]:
    """For the first findings on a structure, which may well be the last.

    The whole network can wait if they leave much of it out, or one order makes it look too heavy.
    """
    memo, states, ceiling = _memo_of(net), states_of(net), AFRESH_COST * len(net)
    names, leaves, left_out = yield from _demand(net.graph, hard, soft, predicting)
    plan, start = None, 0.0
    if len(net) <= TEXTBOOK_VARIABLES or left_out < WORTH_PRUNING * len(net):
        if len(net) > ITEMS:
            yield Progress(0)
        draft, start = PartOutline(states, states.rank, (), states.rank), 0.5
        plan = yield from part(draft.plan_work(ceiling=ceiling), 0, start)
        if plan and plan.cost <= ceiling:
            memo.whole = [(yield from part(draft.compile(plan), start, 1))]
            return memo.whole
    cover = yield from part(_cover(states, hard, soft, leaves, _cost(plan), names), start, 1)
    memo.first = hard, soft
    return _keep(memo.covers, (hard, soft, predicting), cover)


def _demand(
    graph: Graph, hard: frozenset[str], soft: frozenset[str], predicting: bool
) -> Work[_Demand]:
    if len(graph) > ITEMS:
        yield Progress(0)
    order, parents_of = graph.topological_order, graph.parents_of
    # A part cannot be empty, so it answers at least for a root.
    names = (unpredictable(graph, hard, soft) or {order[0]}) if predicting else set(order)
    above = spread(parents_of, [parent for name in names for parent in parents_of[name]])
    leaves = tuple(filter(names.difference(above).__contains__, order))
    return _Demand(names, leaves, len(graph) - len(above) - len(leaves) + len(hard))


def part_for_joint(
    net: Network, names: tuple[str, ...], hard: Collection[str], soft: Collection[str]
) -> Work[CompiledPart | None]:
    hard, soft = frozenset(hard), frozenset(soft)
    known, key = _memo_of(net).joints, (names, hard, soft)
    parts = known.get(key)
    if parts is None:
        relevant = net.graph.ancestors([*names, *hard, *soft])
        parts = _keep(known, key, (yield from _single(states_of(net), relevant, hard, soft, names)))
    return parts[0] if parts else None


def part_for_total(
    net: Network, hard: Collection[str], soft: Collection[str]
) -> Work[CompiledPart | None]:
    """The search for a conflict asks often, each time about other findings."""
    relevant = len(net.graph.ancestors([*hard, *soft]))
    whole = yield from part(_whole_if_promising(net, relevant), 0, 0.5)
    if _cost(whole) <= AFRESH_COST * relevant:
        return whole
    return (yield from part(part_for_joint(net, (), hard, soft), 0.5, 1))


def parts_for_retractions(
    net: Network, names: Collection[str], hard: Collection[str], soft: Collection[str]
) -> Work[list[CompiledPart] | None]:
    """Parts that each hold all the evidence, and between them a vector for each of `names`.

    A finding among `names` cannot leave the tables of the part that answers for it.
    """
    memo, states, hard, soft = _memo_of(net), states_of(net), frozenset(hard), frozenset(soft)
    asked = tuple(sorted(names, key=states.rank.__getitem__))

    def cover(budget: float) -> Work[list[CompiledPart]]:
        key = hard, soft, asked
        parts = memo.covers.get(key)
        if parts is None:
            parts = _keep(memo.covers, key, (yield from _cover(states, hard, soft, asked, budget)))
        return parts

    if memo.whole is None and memo.first:
        parts = yield from part(cover(math.inf), 0, 0.3)
        if _cheap(net, parts):
            return parts
    relevant = len(net.graph.ancestors([*names, *hard, *soft]))
    whole = yield from part(_whole_if_promising(net, relevant), 0.3, 0.5)
    if whole and whole.cost <= AFRESH_COST * relevant:
        return [whole]
    parts = yield from part(cover(_cost(whole)), 0.5, 1)
    if _cost_of_all(parts) < _cost(whole):
        return parts
    return [whole] if whole else None


def _cheap(net: Network, parts: list[CompiledPart]) -> bool:
    """Whether no search for an order of the whole network could repay itself."""
    return _cost_of_all(parts) <= 2 * AFRESH_COST * len(net)


def _whole_if_promising(net: Network, relevant: int) -> Work[CompiledPart | None]:
    """The whole part, unless so few variables are `relevant` that it is not worth compiling."""
    return (yield from whole_part(net)) if 8 * relevant > len(net) else None


def _keep(
    known: Recent[Hashable, list[CompiledPart]], key: Hashable, parts: list[CompiledPart]
) -> list[CompiledPart]:
    return known.keep(key, parts, sum(each.footprint for each in parts))


def _cost(plan: ContractionPlan | CompiledPart | None) -> float:
    return math.inf if plan is None else plan.cost


def _cost_of_all(parts: list[CompiledPart]) -> float:
    return sum([each.cost for each in parts]) if parts else math.inf


def _single(
    states: States,
    names: Collection[str],
    observed: Collection[str],
    weighted: Collection[str],
    joint: tuple[str, ...] | None = None,
) -> Work[list[CompiledPart]]:
    """The one part of an outline with these arguments, if it fits."""
    if len(names) > ITEMS:
        yield Progress(0)
    draft = PartOutline(states, names, observed, weighted, joint)
    plan = yield from part(draft.plan_work(), 0, 0.7)
    return [(yield from part(draft.compile(plan), 0.7, 1))] if plan else []


def _cover(
    states: States,
    hard: frozenset[str],
    soft: frozenset[str],
    leaves: Leaves,
    budget: float,
    weighted: Collection[str] | None = None,
) -> Work[list[CompiledPart]]:
    """Parts that hold the `leaves` and their ancestors, and cost less than `budget`; or none.

    They answer for what they hold of `weighted`, or else for the leaves, even if observed.
    """
    graph = states.graph
    latest: Recent[Leaves, _Planned] = Recent(2)  # A split meets all the leaves again.

    def planned(leaves: Leaves) -> Work[_Planned]:
        if known := latest.get(leaves):
            return known
        yield Progress(0)
        names = spread(graph.parents_of, [*leaves, *hard, *soft])
        if weighted is None:
            draft = PartOutline(states, names, hard.difference(leaves), soft.union(leaves))
        else:
            draft = PartOutline(states, names, hard, weighted)
        plan = yield from draft.plan_work(quick=len(leaves) > 1)
        return latest.keep(leaves, _Planned(draft, plan))

    draft, plan = yield from part(planned(leaves), 0, 0.2)
    best = [(draft, plan)] if plan and plan.cost < budget else []
    budget = min(budget, _cost(plan))
    how = _FOR_RETRACTIONS if weighted is None else _FOR_POSTERIORS
    if leaves and how.sweeps * budget > AFRESH_COST * len(graph):
        floor = 0.0  # No split helps the deepest leaf, but a small budget is spent sooner.
        if budget > AFRESH_COST * len(graph):
            floor = _cost((yield from part(planned(leaves[-1:]), 0.2, 0.2)).plan)
        best = (yield from part(_split(leaves, planned, how, floor, budget), 0.2, 0.8)) or best
    parts = []
    for done, (draft, plan) in enumerate(best):
        start, stop = (0.8 + 0.2 * count / len(best) for count in (done, done + 1))
        yield Progress(start)
        parts.append((yield from part(draft.compile(plan), start, stop)))
    return parts


def _split(
    leaves: Leaves,
    planned: Callable[[Leaves], Work[_Planned]],
    how: _Splitting,
    floor: float,
    budget: float,
) -> Work[list[tuple[PartOutline, ContractionPlan]]]:
    """Halve the dearest group of leaves until all are cheap, or planning has cost what they do.

    Every leaf ties its parents together, so two halves may cost far less than their union. They
    may also cost more, so this returns the cheapest groups that it met under `budget`, if any.
    No part is expected to cost less than `floor`.
    """
    groups = {leaves: (yield from part(planned(leaves), 0, 0))}
    best, spent, rounds = list[tuple[PartOutline, ContractionPlan]](), 0.0, 0

    def planning(group: Leaves, cost: float = PLANNING_COST) -> float:
        return cost * len(groups[group].draft.names) / how.sweeps

    def running(group: Leaves) -> float:
        return _cost(groups[group].plan)

    def worth_halving(group: Leaves) -> bool:
        return len(group) > 1 and running(group) > planning(group, AFRESH_COST) + 2 * floor

    while spent + floor < budget:
        dearest = max(filter(worth_halving, groups), key=running, default=None)
        if dearest is None:
            break
        del groups[dearest]
        for half in how.halves(dearest):
            groups[half] = yield from one_of_many(planned(half), rounds, len(leaves).bit_length())
            spent, rounds = spent + planning(half), rounds + 1
            if len(half) == 1 and running(half) >= budget:
                return best
        if (cost := sum(planning(group) + running(group) for group in groups)) < budget:
            best, budget = [(draft, plan) for draft, plan in groups.values() if plan], cost
    return best
