"""The best policy, and the plain network that following it leaves."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ...caching import cached_property
from ...collector import collector_paused
from ...factors.factor import TIE, Array, Factor
from ...limits import check_table_shape
from ...model.evidence import Evidence
from ...model.network import Interventions, Network
from ...model.nodes import Node, Variable
from ...model.rows import as_evidence
from ...work import STEP_COST, Effort, Work, finish, paced, part
from ..queries import posteriors_work
from .elimination import Solution, solve_work
from .plain import plain_network, undecided, with_table
from .problem import DecisionProblem, Mask

_RULE_COPIES = 5
"""A bound on the tables as large as its prospects that a rule needs to become a variable."""


@dataclass(frozen=True, eq=False)
class Rule:
    """What to do at one decision."""

    decision: Node
    given: tuple[Node, ...]
    """What the action depends on: some of the parents, and perhaps something remembered."""
    choices: NDArray[np.intp]
    """The position of the action, with one axis for each of `given`."""

    @cached_property
    def table(self) -> Factor:
        return Factor((node.name for node in self.given), self.choices)

    def action(self, known: Mapping[str, str] | None = None) -> str:
        """The action to take, when `known` holds a state for each of `given`."""
        row = tuple(node.index((known or {}).get(node.name, "")) for node in self.given)
        return self.decision.states[int(self.choices[row])]


@dataclass(frozen=True, eq=False)
class Policy:
    """A rule for every open decision, and what following them is worth."""

    problem: DecisionProblem
    solution: Solution

    @property
    def expected_utility(self) -> float:
        return self.solution.expected_utility

    @cached_property
    def rules(self) -> dict[str, Rule]:
        """By decision, first to last. One that has been taken has none."""
        return finish(_rules(self))

    @cached_property
    def network(self) -> Network:
        """The plain network: no utilities, interventions done, and each rule as a table."""
        return finish(_followed(self))

    def worth_in_work(self, net: Network) -> Work[float]:
        """The expected utility of keeping to these rules where only the numbers differ."""
        choices = {name: rule.table for name, rule in self.rules.items()}
        return (yield from solve_work(replace(self.problem, net=net), choices)).expected_utility

    def __repr__(self) -> str:
        return f"<Policy for {list(self.problem.open)} worth {self.expected_utility:g}>"


def best_policy(
    net: Network, evidence: Evidence | None = None, do: Interventions | None = None
) -> Policy:
    """The policy of greatest expected utility, for someone who knows `evidence` from the start.

    Naming an action, in `evidence` or in `do`, takes it whatever its parents say.
    """
    with collector_paused():
        return finish(best_policy_work(net, as_evidence(net, evidence), do, network=False))


def best_policy_work(
    net: Network,
    evidence: Evidence | None = None,
    do: Interventions | None = None,
    *,
    network: bool = True,
) -> Work[Policy]:
    """`best_policy`, as work that yields. With `network`, its rules and network are made too."""
    problem = DecisionProblem.of(net, evidence, do)
    policy = Policy(problem, (yield from part(solve_work(problem), 0, 0.7)))
    if policy.solution.log_evidence == -math.inf:
        # This raises, and names the findings and the actions that conflict.
        yield from part(
            posteriors_work(undecided(net, {}), problem.evidence, problem.forced), 0.7, 1
        )
    if network:
        entries = sum(table.values.size for table in policy.solution.prospects.values())
        effort, memory = entries + STEP_COST * len(problem.open), 8 * _RULE_COPIES * entries
        made = vars(policy)  # Where the cached properties look first.
        made["rules"] = yield from part(paced(_rules(policy), effort, memory), 0.7, 0.85)
        made["network"] = yield from part(paced(_followed(policy), effort, memory), 0.85, 1)
    return policy


def _rules(policy: Policy) -> Effort[dict[str, Rule]]:
    net, prospects, rules = policy.problem.net, policy.solution.prospects, {}
    for name in policy.problem.open:
        rules[name] = _rule(net, prospects[name])
        yield STEP_COST + prospects[name].values.size
    return rules


def _followed(policy: Policy) -> Effort[Network]:
    net, decided = policy.problem.net, []
    for rule in policy.rules.values():
        decided.append(_as_variable(net, rule))
        yield STEP_COST + decided[-1].table.size
    return plain_network(net, decided, policy.problem.forced)


def best_among(values: Array) -> Mask:
    """Which of the values along the first axis tie for the greatest."""
    top = values.max(0)
    best: Mask = values >= top - TIE * np.abs(top)
    return best


def _rule(net: Network, prospects: Factor) -> Rule:
    """Drop whatever the choice can do without, and remembered things before parents."""
    decision, best = net[prospects.scope[0]], best_among(prospects.values)
    scope = list(prospects.scope)
    for name in sorted(scope[1:], key=decision.parents.__contains__):
        throughout = np.asarray(best.all(scope.index(name)))
        if throughout.any(0).all():
            best = throughout
            scope.remove(name)
    given = [name for name in decision.parents if name in scope]
    given = [name for name in scope[1:] if name not in given] + given
    choices = best.transpose([0, *map(scope.index, given)]).argmax(0)
    return Rule(decision, tuple(net[name] for name in given), np.asarray(choices))


def _as_variable(net: Network, rule: Rule) -> Variable:
    node = rule.decision
    scope = [*rule.table.scope, node.name]
    check_table_shape(node.name, net.shape(scope))
    chosen = rule.choices[..., None] == np.arange(len(node.states))
    return with_table(net, node, Factor(scope, chosen))
