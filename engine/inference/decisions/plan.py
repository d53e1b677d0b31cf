"""The order of elimination for a decision problem, worked out on scopes alone.

Sums and maxima do not commute, so the order runs against time: first what is never seen, then the
last decision, then what came to light just before it, and so on. Within a group it is greedy.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache, partial
from typing import NamedTuple

from ...errors import TooLarge
from ...limits import MAX_QUERY_BYTES, MAX_TABLE_AXES
from ...model.graph import Graph
from ...model.network import Network, per_structure
from ..exact.ordering import greedy_order
from .problem import DecisionProblem, Stage

Scope = tuple[str, ...]

STEP_COST = 2_000
"""The fixed cost of a step, in table entries that take as long."""
_WORKING_COPIES = 5
_REMEMBERED = 64
_EVIDENCE = ""
"""Stands among a table's heads for a finding, which no sum takes away."""


class DecisionStep(NamedTuple):
    """Eliminates `scope[0]`. Tables are numbered, and so are the two that the step leaves."""

    scope: Scope
    probabilities: list[int]
    utilities: list[int]
    probability: int | None
    """None if it is all ones."""
    utility: int | None
    weighed: Scope
    """What the probabilities mention. For a chance variable, `scope` begins with it."""


class DecisionPlan(NamedTuple):
    nodes: Scope
    """The nodes whose tables come first."""
    findings: Scope
    """The variables whose likelihoods come next."""
    sliced: Scope
    """The observed variables that leave the tables."""
    steps: list[DecisionStep]
    cost: int


def plan_for(problem: DecisionProblem) -> DecisionPlan:
    """A finding on what a decision sees stays a vector, so that its rule covers every case."""
    revealed = {name for names, _ in problem.stages for name in names}
    sliced: list[str] = []
    weighted: list[str] = []
    for name, finding in problem.evidence.items():
        hard = isinstance(finding, str) and name not in revealed and name not in problem.forced
        (sliced if hard else weighted).append(name)
    planner = _planner(problem.net)
    return planner(problem.stages, frozenset(problem.forced), tuple(sliced), tuple(weighted))


@per_structure
def _planner(net: Network) -> Callable[..., DecisionPlan]:
    sizes = {name: len(node.states) for name, node in net.items()}
    decisions = {name for name, node in net.items() if node.chosen}
    return lru_cache(_REMEMBERED)(partial(_plan, net.graph, sizes, decisions))


def _plan(
    graph: Graph,
    sizes: dict[str, int],
    decisions: set[str],
    stages: tuple[Stage, ...],
    forced: frozenset[str],
    sliced: Scope,
    weighted: Scope,
) -> DecisionPlan:
    timed = {name for revealed, decision in stages for name in (*revealed, decision)}
    utilities = [name for name, size in sizes.items() if not size]
    relevant = graph.ancestors([*utilities, *timed, *sliced, *weighted]) - decisions - forced
    nodes = tuple(name for name in graph.topological_order if name in relevant)
    gone = forced.union(sliced)
    pool = _Pool(sizes)
    for name in nodes:
        scope = [member for member in (*graph.parents_of[name], name) if member not in gone]
        if sizes[name]:
            pool.add(scope, {_EVIDENCE if name in gone else name})
        else:
            pool.add(scope[:-1], None)
    for name in weighted:
        pool.add([] if name in gone else [name], {_EVIDENCE})
    pool.sum_out([n for n in nodes if sizes[n] and n not in timed and n not in gone])
    for revealed, decision in reversed(stages):
        pool.eliminate(decision, chance=False)
        pool.sum_out(revealed)
    return DecisionPlan(nodes, weighted, sliced, pool.steps, pool.cost)


class _Pool:
    """The tables not yet used. A probability has heads, the variables it is a distribution of."""

    def __init__(self, sizes: dict[str, int]) -> None:
        self.sizes = sizes
        self.scopes: list[Scope] = []
        self.heads: list[set[str] | None] = []
        self.holders: dict[str, set[int]] = defaultdict(set)
        self.steps: list[DecisionStep] = []
        self.cost = self.stored = 0

    def add(self, scope: Iterable[str], heads: set[str] | None) -> int:
        table = len(self.scopes)
        self.scopes.append(tuple(scope))
        self.heads.append(heads)
        for name in self.scopes[table]:
            self.holders[name].add(table)
        return table

    def sum_out(self, names: Collection[str]) -> None:
        if len(names) > 1:
            tables = sorted({table for name in names for table in self.holders[name]})
            scopes = [self.scopes[table] for table in tables]
            keep = set().union(*scopes).difference(names)
            for step in greedy_order(scopes, self.sizes, "weighted-min-fill", keep):
                self.eliminate(step.variable)
        else:
            for name in names:
                self.eliminate(name)

    def eliminate(self, name: str, chance: bool = True) -> None:
        tables = sorted(self.holders[name])
        probabilities = [table for table in tables if self.heads[table] is not None]
        utilities = [table for table in tables if self.heads[table] is None]
        weighed = self._union([name], probabilities)
        scope = self._union(weighed if chance else [name], utilities)
        self._charge(max(scope, weighed, key=self._entries))
        for table in tables:
            for member in self.scopes[table]:
                self.holders[member].remove(table)
        heads = set().union(*(self.heads[table] or () for table in probabilities)) - {name}
        probability = self.add(weighed[1:], heads) if heads else None
        utility = self.add(scope[1:], None) if utilities else None
        self.steps.append(
            DecisionStep(scope, probabilities, utilities, probability, utility, weighed)
        )

    def _union(self, first: Iterable[str], tables: list[int]) -> Scope:
        return tuple(dict.fromkeys([*first, *(n for table in tables for n in self.scopes[table])]))

    def _entries(self, scope: Scope) -> int:
        return math.prod(map(self.sizes.__getitem__, scope))

    def _charge(self, scope: Scope) -> None:
        entries = self._entries(scope)
        self.cost += STEP_COST + entries
        self.stored += entries
        if (
            8 * (self.stored + _WORKING_COPIES * entries) > MAX_QUERY_BYTES
            or len(scope) > MAX_TABLE_AXES
        ):
            raise TooLarge(
                f"Finding the best policy would need more than 2 GB, because {scope[0]} must be "
                f"weighed together with {len(scope) - 1} other variables."
            )
