"""Formulas in the probabilities of a joint distribution: P(a | b), sums, products and ratios.

A sum binds its variables, so an inner one may reuse the name of an outer one, as the front-door
formula does with x. Printing tells them apart with primes.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from ..caching import cached_property
from ..factors.factor import Factor
from ..model.graph import Graph
from ..model.network import Network


class Expression:
    """A formula. It prints, simplifies and evaluates."""

    @property
    def variables(self) -> frozenset[str]:
        """The variables that it mentions and does not sum over."""
        raise NotImplementedError

    @property
    def parts(self) -> tuple["Expression", ...]:
        return ()

    @cached_property
    def mentioned(self) -> frozenset[str]:
        """Every variable in it, summed or not."""
        return self.variables.union(*(part.mentioned for part in self.parts))

    @cached_property
    def size(self) -> int:
        """How many probabilities it is written with."""
        return sum(part.size for part in self.parts) or 1

    def simplified(self, graph: Graph) -> "Expression":
        """A shorter formula with the same value on every distribution that `graph` allows."""
        from .algebra import Algebra

        return Algebra(graph).simplified(self)

    def table(self, net: Network) -> Factor:
        """Its value for every state of its variables; NaN where it is undefined."""
        from .evaluation import Evaluator, exact_joint

        return Evaluator(exact_joint(net)).table(self)

    def evaluate(self, net: Network, values: Mapping[str, str]) -> float:
        """Its value on the joint of `net`, with a state for each of its variables."""
        from .evaluation import value_at

        return value_at(self, net, values)

    def __str__(self) -> str:
        from .notation import FormulaWriter

        return FormulaWriter().write(self)


@dataclass(frozen=True)
class Probability(Expression):
    """P(of | given)."""

    of: tuple[str, ...]
    given: tuple[str, ...] = ()

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset(self.of + self.given)


@dataclass(frozen=True)
class Product(Expression):
    """The product of `factors`, over the product of `divisors`. With neither it is 1."""

    factors: tuple[Expression, ...] = ()
    divisors: tuple[Expression, ...] = ()

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset().union(*(part.variables for part in self.parts))

    @property
    def parts(self) -> tuple[Expression, ...]:
        return self.factors + self.divisors


@dataclass(frozen=True)
class Sum(Expression):
    """`body`, summed over every state of the variables in `over`."""

    over: tuple[str, ...]
    body: Expression

    @cached_property
    def variables(self) -> frozenset[str]:
        return self.body.variables.difference(self.over)

    @property
    def parts(self) -> tuple[Expression, ...]:
        return (self.body,)


def as_product(expression: Expression) -> Product:
    return expression if isinstance(expression, Product) else Product((expression,))
