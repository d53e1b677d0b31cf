"""A cheaper tree of contractions, found by simulated annealing.

A greedy order never takes a choice back. Here one move turns (a × b) × c into (a × c) × b, which
changes only the table in the middle, so it is quick to judge (Kalachev, Panteleev and Yung,
"Multi-tensor contraction for XEB verification of quantum circuits"). The moves are seeded.
"""

import math
import random

from ...work import Pace, Progress, Work, part
from .arithmetic import CACHED_ENTRIES
from .contraction import BATCHED_TERMS, ContractionPlan, Pairing

Variables = frozenset[int]

# What a contraction costs forward and backward, in nanoseconds.
BATCHED_TERM_COST = 5.0
PRODUCT_COST = 3000.0
MATRIX_COST = 80.0
"""For each matrix of a product's stack."""
OPERAND_COST, RESULT_COST = 0.6, 1.8
"""For each entry. Most results are also transposed, and one that misses the cache costs double."""
TERM_COST = 0.13

ROUNDS = 24
HOT, WARM = 0.8, 0.2
"""The temperature is about the share by which a move may raise the cost of its two products."""
THOROUGH = 150
"""With this many moves for each product there is time to cool from hot."""
MOST_HOT_STARTS = 6
MOVES_A_STRETCH = 1000


def product_cost(matrices: int, operand_entries: int, result_entries: int, terms: int) -> float:
    moving = OPERAND_COST * operand_entries + RESULT_COST * result_entries
    if result_entries > 2 * CACHED_ENTRIES:
        moving += RESULT_COST * result_entries
    return PRODUCT_COST + MATRIX_COST * matrices + moving + TERM_COST * terms


def annealed(plan: ContractionPlan, moves: int) -> Work[ContractionPlan]:
    """`plan`, or a cheaper one for the same tables, after trying about so many `moves`."""
    products = sum(terms > BATCHED_TERMS for terms in plan.terms)
    # A hot start may settle badly, so there are several, each from the best plan so far.
    starts = [HOT] * min(moves // (THOROUGH * (products + 1)), MOST_HOT_STARTS) + [WARM]
    rng = random.Random(0)
    for done, start in enumerate(starts):
        cooling = _cooled(plan, moves // len(starts), start, rng)
        plan = yield from part(cooling, done / len(starts), (done + 1) / len(starts))
    return plan


def _cooled(
    plan: ContractionPlan, moves: int, start: float, rng: random.Random
) -> Work[ContractionPlan]:
    tree, pace = _Tree(plan), Pace(MOVES_A_STRETCH)
    yield Progress(0)
    yield from part(tree.build(), 0, 0.1)
    before = sum(tree.costs.values())
    for done in range(ROUNDS):
        temperature = start * (1 - done / (ROUNDS - 1))
        if not (weights := tree.worth_moving()):
            break
        drawn = rng.choices([*weights], [*weights.values()], k=math.ceil(moves / ROUNDS))
        for table in drawn:
            tolerance = 1 + temperature * rng.expovariate(1)
            tree.try_move(table, rng.getrandbits(1), tolerance)
        if pace.due(len(drawn) + len(tree.costs) // 8):
            yield Progress(0.1 + 0.7 * done / ROUNDS)
    if sum(tree.costs.values()) >= before:
        return plan
    return (yield from part(tree.as_plan(), 0.8, 1))


class _Tree:
    """The contractions of a plan, in a form that can be changed."""

    def __init__(self, plan: ContractionPlan) -> None:
        self.plan = plan
        self.scopes: list[Variables] = []
        self.operands: dict[int, list[int]] = {}
        self.parents: dict[int, int] = {}
        self.costs: dict[int, float] = {}
        self.entries = plan.entries.copy()
        self._size = plan.sizes.__getitem__

    def build(self) -> Work[None]:
        scopes, entries, pace = self.scopes, self.entries, Pace()
        scopes += map(frozenset, self.plan.scopes)
        for table in self.plan.results:
            left, right = self.plan.lefts[table], self.plan.rights[table]
            self.operands[table] = [left, right]
            self.parents[left] = self.parents[right] = table
            stacked = scopes[left] & scopes[right] & scopes[table]
            self.costs[table] = self.cost(entries[left], entries[right], entries[table], stacked)
            if pace.due():
                yield Progress(len(self.costs) / len(self.plan.results))

    def cost(self, left: int, right: int, result: int, stacked: Variables) -> float:
        """Of a contraction, from the entries of its three tables and the variables in them all."""
        matrices = math.prod(map(self._size, stacked))
        terms = math.isqrt(left * right * result // matrices)  # Any other variable is in two.
        if terms <= BATCHED_TERMS:
            return BATCHED_TERM_COST * terms
        return product_cost(matrices, left + right, result, terms)

    def worth_moving(self) -> dict[int, float]:
        """Tables in the middle of two contractions, with more weight where those cost more.

        Small ones are left alone: moving them gains little, and makes the tree deeper.
        """
        costs, parents = self.costs, self.parents
        pairs = {table: costs[table] + costs[parents[table]] for table in costs if table in parents}
        return {table: math.sqrt(cost) for table, cost in pairs.items() if cost > PRODUCT_COST}

    def try_move(self, middle: int, side: int, tolerance: float) -> None:
        """Swap an operand of `middle` with its sibling, if the cost grows by under `tolerance`."""
        scopes, entries, top = self.scopes, self.entries, self.parents[middle]
        below, above = self.operands[middle], self.operands[top]
        sibling_side = above[0] == middle
        staying, rising, sinking = below[1 - side], below[side], above[sibling_side]
        # A variable stays in a table for as long as some table outside mentions it.
        scope = (scopes[staying] | scopes[sinking]) & (scopes[rising] | scopes[top])
        size = math.prod(map(self._size, scope))
        stacked_below = scopes[staying] & scopes[sinking] & scope
        stacked_above = scopes[rising] & scopes[top] & scope
        lower = self.cost(entries[staying], entries[sinking], size, stacked_below)
        upper = self.cost(size, entries[rising], entries[top], stacked_above)
        if lower + upper < tolerance * (self.costs[middle] + self.costs[top]):
            below[side], above[sibling_side] = sinking, rising
            self.parents[sinking], self.parents[rising] = middle, top
            scopes[middle], entries[middle] = scope, size
            self.costs[middle], self.costs[top] = lower, upper

    def as_plan(self) -> Work[ContractionPlan]:
        downward = [len(self.scopes) - 1]
        for table in downward:
            downward += [each for each in self.operands[table] if each in self.operands]
        upward = ((table, self.operands[table]) for table in reversed(downward))
        return Pairing(self.plan.given, self.plan.sizes).follow_tree(upward)
