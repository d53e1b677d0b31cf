"""Writing formulas down, as plain text or as LaTeX."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from .expression import Expression, Probability, Product, Sum, as_product

_STRUT = r"\rule{0pt}{1.45em}"
"""Keeps a large Σ clear of the limits of one on the line above."""


class Notation:
    """Plain text, such as `Σ_{B} P(D | A, B, C) P(B | A)`. A sum reaches as far right as it can."""

    comma, bar, times = ", ", " | ", " "

    def __init__(self, symbol: Callable[[str], str] = str) -> None:
        self.symbol = symbol

    def write(self, expression: Expression, taken: Iterable[str] = ()) -> str:
        """The formula. A summed variable is primed if it is in use outside, or in `taken`."""
        return self._write(expression, Counter({*expression.variables, *taken}))

    def _write(self, expression: Expression, uses: Counter[str]) -> str:
        if isinstance(expression, Probability):
            of, given = self._names(expression.of, uses), self._names(expression.given, uses)
            return self.probability(of + self.bar + given if given else of)
        if isinstance(expression, Sum):
            uses = uses + Counter(expression.over)
            over = [self._names([name], uses) for name in expression.over]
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

    def _names(self, names: Iterable[str], uses: Counter[str]) -> str:
        return self.comma.join(self.symbol(name) + "'" * (uses[name] - 1) for name in names)

    def probability(self, event: str) -> str:
        return f"P({event})"

    def sum(self, over: Sequence[str], body: str, whole: Sum) -> str:
        return f"Σ_{{{', '.join(over)}}} {body}"

    def bracketed(self, inner: str) -> str:
        return f"[{inner}]"

    def ratio(self, above: str, below: str, whole: Product) -> str:
        return f"{self.bracketed(above)} / {self.bracketed(below)}"


class Latex(Notation):
    """LaTeX that can break across lines. `symbol` gives each name, escaped.

    Nothing is set unbreakably if it is wider than about `width` characters.
    """

    comma, bar, times = r",\allowbreak ", r" \mid ", r"\,\allowbreak "

    def __init__(
        self, symbol: Callable[[str], str], measure: Callable[[str], int] = len, width: int = 36
    ) -> None:
        super().__init__(symbol)
        self._measure, self._width = measure, width

    def _write(self, expression: Expression, uses: Counter[str]) -> str:
        written = super()._write(expression, uses)
        whole = isinstance(expression, Probability) and self._fits([expression])
        return f"{{{written}}}" if whole else written

    def _fits(self, row: Sequence[Expression]) -> bool:
        plain = Notation(lambda name: "x" * self._measure(name)).write(Product(tuple(row)))
        return len(plain.replace(" ", "").replace("_{", "")) <= self._width

    def sum(self, over: Sequence[str], body: str, whole: Sum) -> str:
        if self._fits([Sum(whole.over, Product(as_product(whole.body).factors[:1]))]):
            return rf"{_STRUT}\sum_{{{','.join(over)}}}{body}"
        signs = (",".join(over[i : i + 3]) for i in range(0, len(over), 3))
        return "".join(rf"\sum_{{{names}}}\allowbreak " for names in signs) + body

    def bracketed(self, inner: str) -> str:
        return rf"\big[{inner}\big]"

    def ratio(self, above: str, below: str, whole: Product) -> str:
        if self._fits(whole.factors) and self._fits(whole.divisors):
            return rf"\dfrac{{{above}}}{{{below}}}".replace(_STRUT, "")
        return rf"{self.bracketed(above)}\allowbreak\big/{self.bracketed(below)}"
