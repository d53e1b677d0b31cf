"""P(x | y), written once, as plain text, HTML or LaTeX. The caller has escaped its parts."""

from collections.abc import Iterable
from typing import NamedTuple


class Notation(NamedTuple):
    """
    >>> PLAIN.probability(["Wet"], given=["Rain = no"], do=["Hose = on"])
    'P(Wet | Rain = no, do(Hose = on))'
    """

    comma: str
    bar: str
    do: str

    def probability(
        self,
        of: Iterable[str],
        given: Iterable[str] = (),
        do: Iterable[str] = (),
        symbol: str = "P",
    ) -> str:
        return f"{symbol}({self.comma.join(of)}{self.condition(given, do)})"

    def condition(self, given: Iterable[str] = (), do: Iterable[str] = ()) -> str:
        """The bar and what follows it, or nothing."""
        listed = self.comma.join(filter(None, [*given, self.intervention(do)]))
        return listed and self.bar + listed

    def intervention(self, do: Iterable[str]) -> str:
        listed = self.comma.join(do)
        return listed and f"{self.do}({listed})"


PLAIN = Notation(", ", " | ", "do")
"""Also for HTML."""
LATEX = Notation(", ", r" \mid\nobreak ", r"\mathrm{do}")
LATEX_WRAPPING = LATEX._replace(comma=r",\allowbreak ")
"""For a term so long that a line may have to break inside it."""
