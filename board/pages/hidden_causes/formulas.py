"""Typesetting formulas with the user's names."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from math import isnan

import streamlit as st

from board.view import markup, text
from engine import Network
from engine.causal import Expression
from engine.causal.notation import Latex

_MAX_TERMS = 40
_MAX_NAMES = 12
_UNBROKEN = 30


class Typesetter:
    def __init__(self, network: Network) -> None:
        self._titles = {name: node.title for name, node in network.items()}
        self._spellings = Counter(title.lower() for title in self._titles.values())
        self._latex = Latex(self.value, self._width)

    def _title(self, name: str) -> str:
        return self._titles.get(name, name)

    def _width(self, name: str) -> int:
        """Bytes, as the scripts with wide letters take several."""
        return len(self._title(name).encode())

    def variable(self, name: str) -> str:
        title = self._title(name)
        return _indexed(title) or text.math_name(title)

    def value(self, name: str) -> str:
        """As in the textbook, b stands for a state of B. Longer names stay as they are."""
        title = self._title(name).lower()
        return (self._spellings[title] < 2 and _indexed(title)) or self.variable(name)

    def variables(self, names: Iterable[str]) -> str:
        return _listed([self.variable(name) for name in names])

    def values(self, names: Iterable[str]) -> str:
        return _listed([self.value(name) for name in names])

    def given(self, symbol: str, of: Sequence[str], given: Sequence[str], do: bool = False) -> str:
        """Such as q(b, d | a, c), or P(y | do(x))."""
        condition = self.values(given)
        if condition:
            condition = rf" \mid \mathrm{{do}}({condition})" if do else rf" \mid {condition}"
        written = f"{symbol}({self.values(of)}{condition})"
        short = sum(self._width(name) + 1 for name in (*of, *given)) <= _UNBROKEN
        return f"{{{written}}}" if short else written

    def formula(self, expression: Expression, taken: Iterable[str] = ()) -> str:
        if expression.size > _MAX_TERMS:
            return rf"\text{{a formula of {expression.size:,} probabilities}}"
        return self._latex.write(expression, taken)


def _indexed(title: str) -> str | None:
    match = re.fullmatch("([A-Za-z])([0-9]*)", title)
    return match and match[1] + (f"_{{{match[2]}}}" if match[2] else "")


def _listed(symbols: list[str]) -> str:
    if len(symbols) > _MAX_NAMES:
        symbols[3:-1] = [r"\dots"]
    return Latex.comma.join(symbols)


def show(latex: str, caption: str = "") -> None:
    """A formula that wraps at the panel's edge, under a line of HTML."""
    if caption:
        st.html(markup.paragraph(caption))
    st.markdown(rf"$\displaystyle {latex}$")


def number(value: float) -> str:
    if isnan(value):
        return "undefined"
    # Two routes to one value must not round a final 5 in different directions.
    value = float(f"{value:.11g}")
    if 0.9999 < value < 1:
        return ">0.9999"
    return f"{value:.4g}" if 0 < value < 1e-3 else f"{value:.4f}"
