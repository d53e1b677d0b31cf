"""The default search, over orders of the variables.

Given an order, each variable can choose its parents from those before it with no fear of a cycle.
Each variable in turn is moved to the place where the total is highest, as in the best order score
search of Andrews and others. One such move can turn many edges at once, which hill climbing cannot.

A round settles the order of the graph so far, shakes it here and there, and ends with a climb. The
first graph is that of hill climbing, so the result is never worse. Effort is counted, not timed, so
a seed gives one result on any machine.
"""

import math
import random
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...independence.statements import markov_blanket
from ...model.graph import Graph
from ...work import Effort, Progress, Work, part
from .choosing import Choice, Chooser, bits_of, members, names_of, ranked
from .climbing import climb
from .constraints import Constraints
from .counter import Mask
from .families import FamilyScore, total

_STRONGEST = 8
"""Within a round, parents come from a variable's Markov blanket and so many more."""
_SHAKEN = 5
"""The neighbours that one shake moves, each to one of its few best places."""
_PLACES = 3
_IDLE_ROUNDS = 3
_LEAST_EFFORT = 30_000_000
_LOOK, _CHOICE = 100, 2_000
"""The effort of passing a place in the order, and of choosing again there."""


class _Move(NamedTuple):
    gain: float
    node: int
    place: int
    changes: dict[int, Choice]


def order_search(score: FamilyScore, constraints: Constraints, seed: int) -> Work[Graph]:
    graph = yield from part(climb(score, constraints), 0, 0.25)
    rng, free, tolerance = random.Random(seed), constraints.free(), score.tolerance
    budget = score.allowance * len(graph) * (min(len(graph), 100) + len(graph.edges))
    budget = max(budget, _LEAST_EFFORT)
    start, moving, idle = score.effort, 0, 0

    def spent() -> float:
        return (score.effort - start + moving) / budget

    def progress() -> Progress:
        return Progress(0.25 + 0.75 * min(spent(), 1), score.memory)

    while idle < _IDLE_ROUNDS and spent() < 1:
        choosers = []
        for at in range(len(graph)):
            yield progress()
            choosers.append(_chooser(score, constraints, graph, at, free[:, at]))
        order = _Order(choosers, [score.names.index(n) for n in graph.topological_order], tolerance)
        for effort in order.start(rng):
            moving += effort
            yield progress()
        for _ in graph:
            if spent() >= 1:
                break
            for effort in order.shake(rng):
                moving += effort
                yield progress()
        found = graph.with_edges(
            (parent, score.names[child])
            for child, choice in order.choices.items()
            for parent in names_of(choice.parents, score)
        )
        done = progress().done
        found = yield from part(climb(score, constraints, found), done, done)
        idle = 0 if total(score, found) > total(score, graph) + tolerance else idle + 1
        graph = found
    return graph


def _chooser(
    score: FamilyScore, constraints: Constraints, graph: Graph, at: int, free: Mask
) -> Chooser:
    name, candidates = score.names[at], np.zeros_like(free)
    candidates[list(members(bits_of(markov_blanket(graph, name).nodes, score)))] = True
    strongest = ranked(score.gains(name, (), free), score.tolerance)
    candidates[list(islice(strongest, _STRONGEST))] = True
    required = bits_of(constraints.required.parents_of[name], score)
    known = bits_of(graph.parents_of[name], score)
    return Chooser(score, name, candidates & free, required, constraints.max_parents, known)


class _Order:
    def __init__(self, choosers: list[Chooser], order: list[int], tolerance: float) -> None:
        self._choosers, self._order, self._tolerance = choosers, order, tolerance
        self.choices: dict[int, Choice] = {}

    def start(self, rng: random.Random) -> Effort[None]:
        before = 0
        for node in self._order:
            yield _CHOICE
            self.choices[node] = self._choosers[node].choose(before)
            before |= 1 << node
        yield from self._settle(before, rng)

    def shake(self, rng: random.Random) -> Effort[None]:
        """Move a few neighbours and settle again, and go back if that is worse."""
        order, choices, before = list(self._order), dict(self.choices), self._total()
        centre, touched = rng.randrange(len(order)), 0
        children = (node for node, choice in choices.items() if choice.parents >> centre & 1)
        group = [centre, *members(choices[centre].parents), *children]
        for node in rng.sample(group, min(len(group), _SHAKEN)):
            moves = list(self._moves(node))
            yield _LOOK * len(order) + _CHOICE * len(moves)
            if moves:
                best = list(ranked(np.array([move.gain for move in moves]), self._tolerance))
                touched |= self._make(moves[rng.choice(best[:_PLACES])])
        yield from self._settle(touched, rng)
        if self._total() < before - self._tolerance:
            self._order, self.choices = order, choices

    def _total(self) -> float:
        return math.fsum(choice.score for choice in self.choices.values())

    def _settle(self, waiting: int, rng: random.Random) -> Effort[None]:
        """Move each waiting node to its best place. Those whose edges change then wait in turn."""
        while waiting:
            nodes = list(members(waiting))
            rng.shuffle(nodes)
            for node in nodes:
                waiting &= ~(1 << node)
                moves, best = list(self._moves(node)), _Move(0.0, node, 0, {})
                yield _LOOK * len(self._order) + _CHOICE * len(moves)
                for move in moves:
                    if move.gain > best.gain + self._tolerance:
                        best = move
                if best.changes:
                    waiting |= self._make(best)

    def _moves(self, node: int) -> Iterator[_Move]:
        """Slide the node to each end of the order, stopping wherever a choice may change."""
        order, choices, choosers = self._order, self.choices, self._choosers
        bit, start = 1 << node, order.index(node)
        first = sum(1 << other for other in order[:start])
        for step, stop in (-1, -1), (1, len(order)):
            before, own, gain, changes = first, choices[node], 0.0, {}
            for place in range(start + step, stop, step):
                other = order[place]
                before ^= 1 << other
                theirs = choices[other]
                if not (theirs.hinges & bit or own.hinges >> other & 1):
                    continue
                if theirs.hinges & bit:
                    earlier = before | bit if step < 0 else before ^ 1 << other
                    changes[other] = choosers[other].choose(earlier)
                    gain += changes[other].score - theirs.score
                if own.hinges >> other & 1:
                    changes[node] = choosers[node].choose(before)
                    gain, own = gain + changes[node].score - own.score, changes[node]
                if gain == -math.inf:
                    break
                yield _Move(gain, node, place, dict(changes))

    def _make(self, move: _Move) -> int:
        """Returns the members of the families that changed."""
        self._order.remove(move.node)
        self._order.insert(move.place, move.node)
        touched = 0
        for node, new in move.changes.items():
            if (old := self.choices[node].parents) != new.parents:
                touched |= old | new.parents | 1 << node
        self.choices.update(move.changes)
        return touched
