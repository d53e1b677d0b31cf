"""Users' names and numbers as text: escaping for each language, and wording shared by pages."""

import html
import math
import re
from collections.abc import Sequence

from engine.names import listing as listing

_LATEX = str.maketrans(
    {sign: "\\" + sign for sign in "#%&_{}"}
    | {
        "$": r"\textdollar{}",
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r'\texttt{"}',  # The roman fonts have only curly ones.
    }
)

_RIGHT_TO_LEFT = (
    r"\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
)
_WORDS = rf"""[{_RIGHT_TO_LEFT}](?:[{_RIGHT_TO_LEFT}\d _'"\u200c\u200d-]*[{_RIGHT_TO_LEFT}])?"""
# A name may end in a number or a bracketed remark, but takes no part of a figure that follows it.
_RIGHT_TO_LEFT_NAME = re.compile(rf"{_WORDS}(?:[ _-]?\d+(?![.,]?\d|%)| \({_WORDS}\))?")
_SENTENCE_END = re.compile(r"[.!?؟](?!\d)")
_FORMULA = re.compile("[A-Za-z=≠|→←↔⊥]")


def isolated(text: str) -> str:
    """`text` with each right-to-left name between Unicode's invisible isolates.

    Otherwise two such names take the sign between them along, and P(A | B) reads P(B | A).
    """
    if text.isascii():
        return text
    if _SENTENCE_END.search(text) and _RIGHT_TO_LEFT_NAME.match(text) and not _FORMULA.search(text):
        return f"\u2067{text}\u2069"  # A user's own sentences run one way throughout.
    return _RIGHT_TO_LEFT_NAME.sub("\u2067\\g<0>\u2069", text)


def markdown(text: str) -> str:
    """`text` for a widget's label or st.markdown."""
    # A word joiner stops Streamlit from making links, emoji, colours and arrows of the text.
    return re.sub(
        r"[!-/:-@\[-`{-~]", lambda sign: f"\\{sign[0]}" + "\u2060" * _joins(sign), isolated(text)
    )


def _joins(sign: re.Match[str]) -> bool:
    pair = sign.string[sign.start() : sign.end() + 1]
    return (
        pair[0] in ":@"
        or pair in ("->", "<-", "--", ">=", "<=", "~=")
        or sign.string.endswith("www.", 0, sign.end())
    )


def latex(text: str) -> str:
    """`text` for LaTeX's text mode."""
    return text.translate(_LATEX).replace("--", "-{}-")


def math_name(text: str) -> str:
    """A variable or state inside a formula: a single letter in italics, anything else upright."""
    return text if re.fullmatch("[A-Za-z0-9]", text) else rf"\text{{{latex(text)}}}"


def plotly(text: str) -> str:
    """`text` for a Plotly label, which reads a little HTML."""
    return html.escape(isolated(text), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def percent(p: float) -> str:
    """A probability for the back row. It reads 0.0% or 100.0% only when exactly so."""
    if 0.0005 <= p < 0.9995 or p in (0, 1):
        return f"{100 * p:.1f}%"
    if p < 0.5:
        return f"{100 * p:.2f}%" if p >= 0.0001 else "<0.01%"
    return f"{100 * p:.2f}%" if p <= 0.9999 else ">99.99%"


def percents(distribution: Sequence[float]) -> list[str]:
    """Like `percent`, but a value that has only been rounded to one does not read 100.0%."""
    if 1 in distribution and sum(p > 0 for p in distribution) > 1:
        return [percent(min(p, 0.99999)) for p in distribution]
    return [percent(p) for p in distribution]


def from_log(log_value: float) -> str:
    """The number whose natural logarithm is given, even if no float can hold it."""
    if log_value == -math.inf or abs(log_value) < 9:
        return f"{math.exp(log_value):.4g}"
    exponent = math.floor(log_value / math.log(10) + 1e-3)
    return _scientific(math.exp(log_value - exponent * math.log(10)), exponent)


def count(number: int) -> str:
    """A whole number of any size."""
    return f"{number:,}" if number < 10**12 else from_log(math.log(number))


def _scientific(mantissa: float, exponent: int) -> str:
    power = str(exponent).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{mantissa:.2f} × 10{power}"


def plural(number: int, noun: str) -> str:
    return f"{count(number)} {noun}{'' if number == 1 else 's'}"


def usual_state(states: Sequence[str], chosen: str | None = None) -> str:
    """`chosen` if it is a state, else the one that people mean by the variable's name alone."""
    if chosen is not None and chosen in states:
        return chosen
    return next((s for s in states if s.lower() in ("true", "yes", "1", "present")), states[0])
