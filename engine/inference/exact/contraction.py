"""Variable elimination as a tree of pairwise products, planned on scopes and sizes alone.

A contraction multiplies two tables and sums out the variables that no other table mentions. That
is a matrix product, so the table over a whole clique is never stored.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from ...limits import MAX_QUERY_BYTES
from ...work import ITEMS, Pace, Progress, Work, part
from .arithmetic import CACHED_ENTRIES
from .attempts import ATTEMPTS, Attempt, Orders
from .ordering import best_of

Scope = tuple[int, ...]

# Rough costs in nanoseconds. Only their proportions matter.
ENTRY_COST = 4.0
"""Of an entry that is stored; half this if it is only read, twice if it misses the cache."""
UNCACHED_ENTRIES = 4 * CACHED_ENTRIES
TERM_COST = 0.15
PLANNING_COST = 40_000
"""For each variable, of finding one order and its contractions."""

BATCHED_TERMS = 700
"""Up to here a contraction costs less in a batch than as NumPy calls of its own."""
LARGE_HOST = 4096
"""A larger table is not copied for the sake of a vector, which can wait for a smaller one."""
SMALL_ENTRIES = 200
"""Tables this small are not worth a search for the best pair."""
SEARCHED_TABLES = 8
"""Nor are more tables than this, since the pairs grow as their square."""


@dataclass(frozen=True)
class ContractionPlan:
    """Contractions that turn some tables into one number, the sum of their product.

    Tables are numbered: first the given ones, then the results, and last that number. Each list
    has an item for each table, since an object for each would keep the garbage collector busy.
    """

    given: Sequence[Scope]
    sizes: Sequence[int]
    scopes: list[Scope]
    entries: list[int]
    depths: list[int]
    """The longest run of contractions that leads to the table."""
    lefts: list[int]
    rights: list[int]
    """The two tables that a result is made from."""
    summed: list[Scope]
    terms: list[int]
    """How many products a result adds up."""
    cost: float
    memory: int
    """The bytes of the tables and derivatives, working copies and positions."""

    @property
    def results(self) -> range:
        return range(len(self.given), len(self.scopes))

    @property
    def upward(self) -> list[int]:
        """The results, each after those that it is made from."""
        return sorted(self.results, key=self.depths.__getitem__)


def cheapest_plan(
    scopes: Sequence[Scope], sizes: Sequence[int], quick: bool, ceiling: float = math.inf
) -> Work[ContractionPlan | None]:
    """The best of a few orders that fits in memory, if any; `quick` tries only one.

    No heuristic always wins, so the search goes on until it has cost as much as the plan will.
    It also ends if the first plan costs more than `ceiling`, for a caller who has another way.
    """
    orders = yield from part(Orders(sizes).prepare(scopes), 0, 0.1)

    def enough(best: ContractionPlan | None, made: int) -> bool:
        if quick or not orders.core or best is None:
            return True
        return best.cost > ceiling or best.cost <= made * PLANNING_COST * len(sizes)

    plans = (_plan(scopes, sizes, orders, attempt) for attempt in ATTEMPTS)
    best = yield from part(best_of(plans, lambda plan: plan.cost, enough), 0.1, 1)
    return best if best and best.memory <= MAX_QUERY_BYTES else None


def _plan(
    scopes: Sequence[Scope], sizes: Sequence[int], orders: Orders, attempt: Attempt
) -> Work[ContractionPlan | None]:
    if attempt != ATTEMPTS[0]:
        yield Progress(0)
    order = yield from part(orders.find(attempt), 0, 0.6)
    if order is None:
        return None
    return (yield from part(Pairing(scopes, sizes).follow(order), 0.6, 1))


class Pairing:
    """Builds a plan. Each variable must be in at least two of the scopes, or in none."""

    def __init__(self, scopes: Sequence[Scope], sizes: Sequence[int]) -> None:
        self.given, self.sizes = scopes, sizes
        self.scopes = list(scopes)
        blank = [0] * len(scopes)
        self.depths, self.lefts, self.rights, self.terms = blank, blank[:], blank[:], blank[:]
        self.summed: list[Scope] = [()] * len(scopes)
        entries, mentions = [], [0] * len(sizes)
        for scope in scopes:
            size = 1
            for variable in scope:
                size *= sizes[variable]
                mentions[variable] += 1
            entries.append(size)
        self.entries = entries
        self.mentions = mentions
        """For each variable, how many tables mention it and are not yet used."""

    def follow(self, order: Sequence[int]) -> Work[ContractionPlan]:
        """Bucket elimination: a table waits for the turn of the first of its variables."""
        scopes, last, pace = self.scopes, len(order), Pace(2 * ITEMS)
        if pace.due(last):
            yield Progress(0)
        tables = self.absorb_vectors()
        if pace.due(last):
            yield self.progress()
        turns = dict(zip(order, range(last), strict=True))
        buckets: defaultdict[int, list[int]] = defaultdict(list)  # The last is for numbers.

        def put(table: int) -> None:
            first = last
            for variable in scopes[table]:
                if turns[variable] < first:
                    first = turns[variable]
            buckets[first].append(table)

        for table in tables:
            put(table)
        for turn in range(last + 1):
            if bucket := buckets.pop(turn, None):
                if len(bucket) > ITEMS:
                    bucket = yield from self.thin_out(bucket)
                put(self.contract_all(bucket))
                if pace.due(len(bucket)):
                    yield self.progress()
        return self.plan()

    def follow_tree(self, tree: Iterable[tuple[int, Sequence[int]]]) -> Work[ContractionPlan]:
        """Repeat another plan's contractions: each table with the two it is made from, upward."""
        numbers: dict[int, int] = {}  # Given tables keep theirs.
        pace = Pace(2 * ITEMS)
        for table, (left, right) in tree:
            numbers[table] = self.contract(numbers.get(left, left), numbers.get(right, right))
            if pace.due():
                yield self.progress()
        return self.plan()

    def plan(self) -> ContractionPlan:
        """The finished plan, once all the tables are contracted."""
        while self.turn():
            pass
        given, made = self.entries[: len(self.given)], self.entries[len(self.given) :]
        uncached = sum([entries for entries in made if entries > UNCACHED_ENTRIES])
        cost = ENTRY_COST * (sum(given) / 2 + sum(made) + uncached) + TERM_COST * sum(self.terms)
        batched = sum([terms for terms in self.terms if terms <= BATCHED_TERMS])
        tables_and_derivatives, working_copies = 2 * sum(self.entries), 4 * max(self.entries)
        memory = 8 * (tables_and_derivatives + working_copies + 16 * batched)
        return ContractionPlan(
            self.given,
            self.sizes,
            self.scopes,
            self.entries,
            self.depths,
            self.lefts,
            self.rights,
            self.summed,
            self.terms,
            cost,
            memory,
        )

    def progress(self) -> Progress:
        """Each contraction leaves one table fewer."""
        return Progress(len(self.scopes) / len(self.given) - 1)

    def turn(self) -> bool:
        """Move the root one step toward the middle of the tree, unless it is there.

        The root multiplies (aside × deeper) by shallow; turned, it multiplies deeper by (aside ×
        shallow). That is the same work, and from the middle it takes about half as many levels.
        """
        root, depths, lefts, rights = len(self.scopes) - 1, self.depths, self.lefts, self.rights
        shallow, deep = sorted((lefts[root], rights[root]), key=depths.__getitem__)
        aside, deeper = sorted((lefts[deep], rights[deep]), key=depths.__getitem__)
        turned = 1 + max(depths[aside], depths[shallow])
        if turned >= depths[deep]:  # As it is if `deep` is a given table.
            return False
        scope, entries = self.scopes[deeper], self.entries[deeper]
        self.summed[deep] = tuple({*self.scopes[aside], *self.scopes[shallow]}.difference(scope))
        self.scopes[deep], self.entries[deep], depths[deep] = scope, entries, turned
        self.summed[root], self.terms[root], depths[root] = scope, entries, depths[root] - 1
        lefts[deep], rights[deep], lefts[root], rights[root] = aside, shallow, deeper, deep
        return True

    def absorb_vectors(self) -> list[int]:
        """Multiply a vector of each variable into its smallest other table, and list what is left.

        A vector left until its variable's turn would force a large table to keep that axis.
        """
        given, entries = self.given, self.entries
        vectors = {scope[0]: table for table, scope in enumerate(given) if len(scope) == 1}
        latest = dict(enumerate(range(len(given))))  # What has become of each table.
        for vector in vectors.values():
            del latest[vector]
        largest_first = sorted(latest, key=entries.__getitem__)[::-1]
        hosts = {variable: table for table in largest_first for variable in given[table]}
        for variable, vector in vectors.items():
            host = hosts[variable]
            if entries[host] > LARGE_HOST and self.mentions[variable] > 2:
                latest[vector] = vector
            else:
                latest[host] = self.contract(latest[host], vector)
        return list(latest.values())

    def thin_out(self, tables: Sequence[int]) -> Work[list[int]]:
        """Make a crowd of tables a few, each from those of about one size."""
        ranked, products = sorted(tables, key=self.entries.__getitem__), []
        for start in range(0, len(ranked), ITEMS):
            products.append(self.contract_all(ranked[start : start + ITEMS]))
            yield self.progress()
        return products

    def contract_all(self, tables: Sequence[int]) -> int:
        """Make `tables` one, small ones first, in a tree as shallow as that allows."""
        if len(tables) <= 2:
            return tables[0] if len(tables) == 1 else self.contract(tables[0], tables[1])
        entries, depths = self.entries, self.depths
        queue = sorted([(entries[table], depths[table], table) for table in tables])
        while len(queue) > 2:
            if len(queue) <= SEARCHED_TABLES and max(queue)[0] > SMALL_ENTRIES:
                pairs = combinations([table for _, _, table in queue], 2)
                left, right = min(pairs, key=self.result)
                queue = sorted([entry for entry in queue if entry[-1] not in (left, right)])
            else:
                _, _, right = heapq.heappop(queue)
                _, _, left = heapq.heappop(queue)
            product = self.contract(left, right)
            heapq.heappush(queue, (entries[product], depths[product], product))
        (_, _, right), (_, _, left) = queue
        return self.contract(left, right)

    def result(self, pair: tuple[int, int]) -> int:
        """How many entries the contraction of two tables would have."""
        left, right = pair
        entries, scope = self.entries[left] * self.entries[right], self.scopes[left]
        for variable in self.scopes[right]:
            # A shared variable was counted twice, and goes altogether if no other table has it.
            if variable in scope:
                entries //= self.sizes[variable] ** (2 if self.mentions[variable] == 2 else 1)
        return entries

    def contract(self, left: int, right: int) -> int:
        """Add the contraction of two tables, and return the number of its result."""
        scopes, sizes, mentions, depths = self.scopes, self.sizes, self.mentions, self.depths
        scope, other, terms, states = scopes[left], scopes[right], self.entries[left], 1
        summed: Scope = ()
        for variable in other:
            if variable not in scope:
                scope += (variable,)
                terms *= sizes[variable]
            elif mentions[variable] > 2:
                mentions[variable] -= 1
            else:
                axis = scope.index(variable)
                scope = scope[:axis] + scope[axis + 1 :]
                summed += (variable,)
                states *= sizes[variable]
        result = len(scopes)
        scopes.append(scope)
        self.entries.append(terms // states)
        depths.append(1 + (depths[left] if depths[left] > depths[right] else depths[right]))
        self.lefts.append(left)
        self.rights.append(right)
        self.summed.append(other if summed == other else summed)  # Mostly it can share a tuple.
        self.terms.append(terms)
        return result
