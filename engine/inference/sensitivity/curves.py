"""An answer as an exact function of one entry.

P(anything, e) is linear in the entry, so any answer under a fixed policy is a mix of its values at
the entry's two bounds. Call the weight of the upper bound the *share*. The expected utility of a
policy is a line in the share, and that of the best policy is the upper envelope of those lines.
"""

import math
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...model.evidence import Evidence
from ...model.network import Network
from ...model.nodes import Array, Node
from ..decisions import Policy, Rule, best_policy
from ..decisions.plan import plan_for
from ..decisions.problem import utilities_of
from ..exact import joint_posterior, log_evidence
from .entries import Entry

MOST_POLICIES = 24
BUDGET = 8_000_000
"""The work, in table entries, that one curve may spend on finding policies."""
_NOISE = 1e-13
_POINTS = 81


class Switch(NamedTuple):
    """As the entry rises past `at`, the best action in the case `given` changes."""

    at: float
    decision: str
    given: dict[str, str]
    below: str
    above: str


class Curve(NamedTuple):
    """Points of the function, close enough to be joined by lines. At a jump there are two."""

    entries: Array
    values: Array


@dataclass(frozen=True, eq=False)
class _Line:
    policy: Policy
    first: float
    slope: float

    def at(self, share: float) -> float:
        return self.first + share * self.slope

    def crossing(self, steeper: "_Line") -> float:
        return (self.first - steeper.first) / (steeper.slope - self.slope)


class Sweep:
    """What happens as `entry` runs between its bounds, with the best policy at every value."""

    def __init__(
        self,
        net: Network,
        entry: Entry,
        evidence: Evidence | None = None,
        do: Mapping[str, str] | None = None,
    ) -> None:
        self.net, self.entry, self._question = net, entry, (evidence, do)
        self.low, self.high = entry.bounds(net)
        self._policy = None if net.plain else best_policy(net, evidence, do)
        self._plain = self._policy.network if self._policy else net.intervene(do)
        self._evidence = self._policy.problem.evidence if self._policy else evidence
        self._ends = [entry.changed(net, bound) for bound in (self.low, self.high)]
        self._moves = entry.node in self._plain and entry.node not in (do or {})
        logs = [log_evidence(self._with(self._plain, end), self._evidence) for end in self._ends]
        self._weights = [math.exp(log - max(logs)) for log in logs]
        self._noise = _NOISE * sum(np.abs(net[name].table).max() for name in utilities_of(net))
        self.complete = True
        """False if there were too many policies to find them all. Curves then run a little low."""
        self._lines = self._envelope(self._policy) if self._policy else []
        self._shares = [0.0, *(a.crossing(b) for a, b in pairwise(self._lines)), 1.0]

    def utility(self) -> Curve:
        """The expected utility of the best policy."""
        return self._curve([(line.at(0), line.at(1)) for line in self._lines])

    def belief(self, target: str, state: str) -> Curve:
        """P(target = state | evidence)."""
        i = self.net.node(target).index(state)

        def under(plain: Network) -> tuple[float, float]:
            def chance(end: Node) -> float:
                return joint_posterior(self._with(plain, end), target, self._evidence).values.item(
                    i
                )

            return self._at_ends(chance)

        networks = [line.policy.network for line in self._lines] or [self._plain]
        return self._curve([under(plain) for plain in networks])

    def switches(self) -> list[Switch]:
        """Where the best policy changes, each with the first decision that differs."""
        found = []
        for (below, above), share in zip(pairwise(self._lines), self._shares[1:], strict=False):
            at = float(self._entry_at(share))
            plain = self._with(below.policy.network, self.entry.changed(self.net, at))
            for pair in zip(below.policy.rules.values(), above.policy.rules.values(), strict=True):
                if switch := self._switch(at, plain, *pair):
                    found.append(switch)
                    break
        return found

    def _switch(self, at: float, plain: Network, below: Rule, above: Rule) -> Switch | None:
        names = list(dict.fromkeys(below.table.scope + above.table.scope))
        chances = joint_posterior(plain, names, self._evidence).values
        one, other = below.table.aligned(names), above.table.aligned(names)
        differing = np.asarray(chances * (one != other))
        if not differing.any():
            return None
        known = dict(zip(names, self.net.states_at(names, int(differing.argmax())), strict=True))
        unsure = {n: state for n, state in known.items() if (self._evidence or {}).get(n) != state}
        return Switch(at, below.decision.name, unsure, below.action(known), above.action(known))

    def _with(self, plain: Network, node: Node) -> Network:
        return plain.replace(node) if self._moves else plain

    def _at_ends(self, answer: Callable[[Node], float]) -> tuple[float, float]:
        """If the evidence is impossible at one bound, the other's answer holds throughout."""
        found = [
            answer(end) for end, weight in zip(self._ends, self._weights, strict=True) if weight
        ]
        return found[0], found[-1]

    def _entry_at(self, share: ArrayLike) -> Array:
        shares, (first, last) = np.asarray(share), self._weights
        if first and last:
            shares = shares * first / (shares * first + (1 - shares) * last)
        return np.asarray(self.low + (self.high - self.low) * shares)

    def _share_at(self, entries: Array) -> Array:
        part, (first, last) = (entries - self.low) / (self.high - self.low), self._weights
        if first and last:
            part = part * last / (part * last + (1 - part) * first)
        return np.asarray(part)

    def _curve(self, ends: list[tuple[float, float]]) -> Curve:
        even = np.linspace(self.low, self.high, _POINTS)
        wanted = np.append(even, self.entry.value(self.net))
        # Even steps of the share are even steps of the answer, which may be steep in the entry.
        grid = np.union1d(self._share_at(wanted), np.linspace(0, 1, _POINTS))
        shares, values = [], []
        for (start, stop), (first, last) in zip(pairwise(self._shares), ends, strict=True):
            shares.append(np.array([start, *grid[(grid > start) & (grid < stop)], stop]))
            values.append(first + shares[-1] * (last - first))
        return Curve(self._entry_at(np.concatenate(shares)), np.concatenate(values))

    def _line(self, policy: Policy) -> _Line:
        first, last = self._at_ends(lambda end: policy.worth_in(self.net.replace(end)))
        return _Line(policy, first, last - first)

    def _best_at(self, share: float) -> _Line:
        changed = self.entry.changed(self.net, float(self._entry_at(share)))
        return self._line(best_policy(self.net.replace(changed), *self._question))

    def _envelope(self, policy: Policy) -> list[_Line]:
        """Where two best lines cross, any line above both shows itself (Eisner and Severance)."""
        if not policy.rules or not all(self._weights):
            return [self._line(policy)]
        most = min(MOST_POLICIES, BUDGET // plan_for(policy.problem).cost)
        lines = [self._best_at(0), self._best_at(1)]
        waiting = deque([(lines[0], lines[1])])
        while waiting and len(lines) < most:
            left, right = waiting.popleft()
            if right.slope - left.slope > self._noise and 0 < (share := left.crossing(right)) < 1:
                middle = self._best_at(share)
                if middle.at(share) > left.at(share) + self._noise:
                    lines.append(middle)
                    waiting += (left, middle), (middle, right)
        self.complete = not waiting
        return self._upper(lines if self.complete else [*lines, self._line(policy)])

    def _upper(self, lines: list[_Line]) -> list[_Line]:
        """The lines that are highest somewhere between the shares 0 and 1, from left to right."""
        upper: list[_Line] = []
        starts: list[float] = []
        for line in sorted(lines, key=lambda line: line.slope):
            if upper and line.at(1) <= upper[-1].at(1) + self._noise:
                continue
            while upper and line.at(starts[-1]) >= upper[-1].at(starts[-1]) - self._noise:
                del upper[-1], starts[-1]
            starts.append(upper[-1].crossing(line) if upper else 0.0)
            upper.append(line)
        return upper
