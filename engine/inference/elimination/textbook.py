"""Enumeration and variable elimination, as in Russell and Norvig, section 13.3 (4th edition).

Both find P(query | evidence) = α Σ_hidden Π_i P(x_i | parents(X_i)). Here is the book's burglary:

>>> from engine import load
>>> net = load("examples/networks/burglary.json")
>>> calls = {"JohnCalls": "true", "MaryCalls": "true"}
>>> enumeration_ask(net, "Burglary", calls).values.round(3).tolist()
[0.284, 0.716]
>>> elimination_ask(net, "Burglary", calls).values.round(3).tolist()
[0.284, 0.716]
"""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass

from ...errors import InvalidQuery
from ...factors.factor import Factor
from ...factors.log_factor import LogFactor, sum_product
from ...factors.pool import Pool, Scope
from ...model.network import Network
from ...work import Effort, finish
from .plan import make_plan, too_large
from .problem import Problem, known_states


def enumeration_ask(net: Network, query: str, evidence: Mapping[str, str]) -> Factor:
    """Add up the joint distribution, one full assignment at a time."""
    known, variables = _observed(net, query, evidence), net.graph.topological_order
    states = range(len(net[query].states))
    joint = [enumerate_all(net, variables, known | {query: state}) for state in states]
    return Factor([query], joint).normalised()


def enumerate_all(net: Network, variables: Sequence[str], known: dict[str, int]) -> float:
    """The product of the tables of `variables`, parents first, summed over those not `known`."""
    if not variables:
        return 1.0
    first, rest = net[variables[0]], variables[1:]
    if first.name in known:
        chance: float = first.table[tuple(known[name] for name in first.family)]
        return chance * enumerate_all(net, rest, known)
    states = range(len(first.states))
    return sum(enumerate_all(net, variables, known | {first.name: state}) for state in states)


def elimination_ask(net: Network, query: str, evidence: Mapping[str, str]) -> Factor:
    """Work the same sum from the inside out, and keep each inner sum as a factor."""
    known = _observed(net, query, evidence)
    factors = Pool(LogFactor.of(net.factor(name).restrict(known)) for name in net)
    hidden = [name for name in net.graph.topological_order if name not in known and name != query]
    _require_room(net, query, evidence, hidden[::-1])
    finish(eliminate_all(net, factors, reversed(hidden)))
    return LogFactor.product(list(factors), [query]).normalised()


def eliminate_all(
    net: Network, factors: Pool[LogFactor], order: Iterable[str], maximised: Container[str] = ()
) -> Effort[list["EliminationStep"]]:
    """For each variable, multiply the factors that mention it, and sum it out of the product.

    `eliminate`, `most_probable` and the Elimination page all run this loop.
    """
    steps = []
    for variable in order:
        inputs = factors.take(variable)
        others = net.ordered({name for factor in inputs for name in factor.scope} - {variable})
        result = yield from sum_product(inputs, variable, others, maximise=variable in maximised)
        factors.add(result)
        steps.append(EliminationStep(variable, tuple(inputs), result))
    return steps


@dataclass(frozen=True)
class EliminationStep:
    variable: str
    inputs: tuple[LogFactor, ...]
    result: LogFactor

    @property
    def scope(self) -> Scope:
        """The variables of the new factor."""
        return self.result.scope

    @property
    def product(self) -> LogFactor:
        """The product of the inputs. It is the largest table, so it is made again when wanted."""
        return LogFactor.product(self.inputs, (*self.scope, self.variable))

    def __repr__(self) -> str:
        return f"EliminationStep(variable={self.variable!r}, scope={self.scope!r})"


def _observed(net: Network, query: str, evidence: Mapping[str, str]) -> dict[str, int]:
    """The position of each observed state."""
    known = known_states(net, evidence, None)
    net.require_plain()
    if net.node(query).name in evidence or len(known) < len(evidence):
        raise InvalidQuery("The textbook versions take observed states, and none on the query.")
    return known


def _require_room(net: Network, query: str, evidence: Mapping[str, str], order: list[str]) -> None:
    """The book's order can make huge factors, even in a polytree."""
    plan = make_plan(Problem.of(net, query, evidence, prune=()), order)
    if not plan.fits:
        raise too_large(plan)
