"""Users' names as text: escaping for each language, and wording shared by pages."""

import html
import re
from collections.abc import Sequence

from engine.names import listing as listing

from .numerals import count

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
_REMARK = rf"(?:(?:\d+ )?{_WORDS}(?:[ _-]?\d+)?|\d+(?:[-–]\d+)?)"
_RIGHT_TO_LEFT_NAME = re.compile(
    rf"{_WORDS}(?:[ _-]?\d+(?![.,]?\d|%))?(?: ?(?:\({_REMARK}\)|\[{_REMARK}\]))*"
)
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


def latex(text: str) -> str:
    """`text` for LaTeX's text mode."""
    return text.translate(_LATEX).replace("--", "-{}-")


def math_name(text: str) -> str:
    """A variable or state inside a formula: a single letter in italics, anything else upright."""
    return text if re.fullmatch("[A-Za-z0-9]", text) else rf"\text{{{latex(text)}}}"


def plotly(text: str) -> str:
    """`text` for a Plotly label, which reads a little HTML."""
    return html.escape(isolated(text), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def plural(number: int, noun: str) -> str:
    return f"{count(number)} {noun}{'' if number == 1 else 's'}"


def usual_state(states: Sequence[str], chosen: str | None = None) -> str:
    """`chosen` if it is a state, else the one that people mean by the variable's name alone."""
    if chosen is not None and chosen in states:
        return chosen
    return next((s for s in states if s.lower() in ("true", "yes", "1", "present")), states[0])


def file_name(title: str, extension: str) -> str:
    return (re.sub(r"\W+", "-", title).strip("-")[:60] or "network") + extension
