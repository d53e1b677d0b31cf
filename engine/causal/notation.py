"""Writing formulas down, as plain text. A subclass can write another language."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from .expression import Expression, Probability, Product, Sum, as_product


class FormulaWriter:
    """Plain text, such as `Σ_{B} P(D | A, B, C) P(B | A)`. A sum reaches as far right as it can."""

    times = " "

    def __init__(self, symbol: Callable[[str], str] = str) -> None:
        self.symbol = symbol

    def write(self, expression: Expression, taken: Iterable[str] = ()) -> str:
        """The formula. A summed variable is primed if it is in use outside, or in `taken`."""
        return self._write(expression, Counter({*expression.variables, *taken}))

    def _write(self, expression: Expression, uses: Counter[str]) -> str:
        if isinstance(expression, Probability):
            of, given = self._names(expression.of, uses), self._names(expression.given, uses)
            return self.probability(of, given, expression)
        if isinstance(expression, Sum):
            uses = uses + Counter(expression.over)
            over = self._names(expression.over, uses)
            return self.sum(over, self._write(expression.body, uses), expression)
        assert isinstance(expression, Product)
        above = self._row(expression.factors, uses)
        if not expression.divisors:
            return above
        return self.ratio(above, self._row(expression.divisors, uses), expression)

    def _row(self, factors: Sequence[Expression], uses: Counter[str]) -> str:
        written = [self._write(factor, uses) for factor in factors]
        for i, factor in enumerate(factors):
            open_ended = not isinstance(factor, Probability) and i < len(factors) - 1
            if open_ended or (len(factors) > 1 and as_product(factor).divisors):
                written[i] = self.bracketed(written[i])
        return self.times.join(written) or "1"

    def _names(self, names: Iterable[str], uses: Counter[str]) -> list[str]:
        return [self.symbol(name) + "'" * (uses[name] - 1) for name in names]

    def probability(self, of: Sequence[str], given: Sequence[str], whole: Probability) -> str:
        return f"P({', '.join(of)}{' | ' * bool(given)}{', '.join(given)})"

    def sum(self, over: Sequence[str], body: str, whole: Sum) -> str:
        return f"Σ_{{{', '.join(over)}}} {body}"

    def bracketed(self, inner: str) -> str:
        return f"[{inner}]"

    def ratio(self, above: str, below: str, whole: Product) -> str:
        return f"{self.bracketed(above)} / {self.bracketed(below)}"
