"""Building formulas that stay short, by the rules of probability and a graph's independences.

While a formula is being built, each probability is of one variable and given only what it
depends on, so that equal terms look equal and cancel. `finished` then joins chains back up.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

from ..independence import d_separated
from ..model.graph import Graph
from .expression import Expression, Probability, Product, Sum, as_product


class Algebra:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.rank = {name: i for i, name in enumerate(graph.topological_order)}
        self.relevant = cache(self._relevant)

    def ordered(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(names, key=self.rank.__getitem__))

    def separated(self, x: Iterable[str], y: Iterable[str], given: Iterable[str]) -> bool:
        """d-separation that claims nothing when a hidden variable is given."""
        x, y, given = tuple(x), tuple(y), tuple(given)
        return not y or (
            self.graph.hidden.isdisjoint(given) and d_separated(self.graph, x, y, given)
        )

    def _relevant(self, name: str, given: frozenset[str]) -> frozenset[str]:
        """The part of `given` that `name` depends on when all of it is known."""
        return frozenset(v for v in given if not self.separated([name], [v], given - {v}))

    def probability(self, of: Iterable[str], given: Iterable[str] = ()) -> Product:
        """P(of | given), by the chain rule."""
        known, factors = frozenset(given), []
        for name in self.ordered(of):
            factors.append(Probability((name,), self.ordered(self.relevant(name, known))))
            known |= {name}
        return self.product(factors)

    def product(
        self, factors: Iterable[Expression], divisors: Iterable[Expression] = ()
    ) -> Product:
        """One flat ratio, with equal terms cancelled."""
        powers: Counter[Expression] = Counter()
        for sign, parts in ((1, factors), (-1, divisors)):
            for part in map(as_product, parts):
                for term in part.factors:
                    powers[term] += sign
                for term in part.divisors:
                    powers[term] -= sign
        above, below = (sorted(side.elements(), key=self._place) for side in (powers, -powers))
        return Product(tuple(above), tuple(below))

    def _place(self, term: Expression) -> tuple[int, ...]:
        """Effects before their causes, as textbooks write them, and sums last."""
        if isinstance(term, Probability):
            return 0, -self.rank[term.of[-1]]
        return 1, *sorted(self.rank[name] for name in term.variables)

    def sum(self, over: Iterable[str], body: Expression) -> Product:
        """Σ body, carried out where it can be, and otherwise moved in as far as it goes."""
        pending, rest = self._unnested(set(over), as_product(body))
        progress = True
        while progress:
            progress = False
            for name in reversed(self.ordered(pending)):
                if (smaller := self._without(name, rest)) is not None:
                    pending.remove(name)
                    rest, progress = smaller, True
        return self._nested(pending, rest)

    def _unnested(self, over: set[str], body: Product) -> tuple[set[str], Product]:
        """Join inner sums to the outer one, unless their variables are in use outside them."""
        for term in body.factors:
            if not isinstance(term, Sum) or over.isdisjoint(term.variables):
                continue
            if (over | body.variables).isdisjoint(term.over):
                over = over.union(term.over)
                body = self.product([body, term.body], [term])
        return over, body

    def _without(self, name: str, body: Product) -> Product | None:
        """Σ_name body with no sum sign, if the terms that mention it are one distribution."""
        terms = [term for term in body.factors if name in term.variables]
        if not terms or any(name in term.variables for term in body.divisors):
            return None
        joint = self._joined(terms)
        if joint is None or name not in joint.of:
            return None
        return self.product([body, self.probability(set(joint.of) - {name}, joint.given)], terms)

    def _joined(self, terms: Sequence[Expression]) -> Probability | None:
        """The one probability that is the product of `terms`, if the chain rule gives one."""
        chain = [term for term in reversed(terms) if isinstance(term, Probability)]
        of = [name for term in chain for name in term.of]
        if len(chain) < len(terms) or len(set(of)) < len(of):
            return None
        given = set().union(*(term.given for term in chain)).difference(of)
        known = set(given)
        for term in chain:
            if not known.issuperset(term.given):
                return None
            if not self.separated(term.of, known.difference(term.given), term.given):
                return None
            known.update(term.of)
        return Probability(self.ordered(of), self.ordered(given))

    def _nested(self, over: set[str], body: Product) -> Product:
        """A sum for each group of terms that share summed variables; the others stay outside."""
        while over:
            group, size = {min(over, key=self.rank.__getitem__)}, 0
            while size < len(group):
                size = len(group)
                for term in body.factors + body.divisors:
                    if not group.isdisjoint(term.variables):
                        group |= term.variables & over
            above, below = (
                tuple(term for term in side if not group.isdisjoint(term.variables))
                for side in (body.factors, body.divisors)
            )
            inner = Product(above, below)
            body = self.product([body, Sum(self.ordered(group), inner)], [inner])
            over = over - group
        return body

    def simplified(self, expression: Expression) -> Expression:
        return self.finished(self._rebuilt(expression))

    def _rebuilt(self, expression: Expression) -> Product:
        if isinstance(expression, Probability):
            self.graph.require(expression.variables)
            return self.probability(expression.of, expression.given)
        if isinstance(expression, Sum):
            return self.sum(self.graph.require(expression.over), self._rebuilt(expression.body))
        whole = as_product(expression)
        return self.product(map(self._rebuilt, whole.factors), map(self._rebuilt, whole.divisors))

    def finished(self, expression: Expression) -> Expression:
        """The formula as people write it: P(y | x, z) P(x | z) becomes P(x, y | z)."""
        if isinstance(expression, Sum):
            return Sum(expression.over, self.finished(expression.body))
        if isinstance(expression, Product):
            above, below = self._chained(expression.factors), self._chained(expression.divisors)
            return above[0] if len(above) == 1 and not below else Product(above, below)
        return expression

    def _chained(self, terms: Sequence[Expression]) -> tuple[Expression, ...]:
        row: list[Expression] = []
        for term in map(self.finished, terms):
            match row[-1:], term:
                case [Probability(of, given)], Probability() if set(given) == term.variables:
                    row[-1] = Probability(self.ordered(term.of + of), term.given)
                case _:
                    row.append(term)
        return tuple(row)
