"""Probabilities with enough digits to tell estimates apart, however near 0 or 1 they are."""

import math

from board.view import text

TINY = 1e-6
"""Below this, a percentage has too many zeros to read."""


def chance(p: float) -> str:
    """`text.percent`, but with two significant digits of the distance to 0 or to 1."""
    gap = min(p, 1 - p)
    if not 0 < gap < 0.01:
        return text.percent(p)
    if gap < TINY:
        return "1 − " * (p > 0.5) + text.from_log(math.log(gap))
    return f"{100 * p:.{-1 - math.floor(math.log10(gap))}f}%"


def rough(p: float) -> str:
    """An estimate on a card. It reads 0% or 100% only if no sample says otherwise."""
    if 0 < p < 0.01:
        return "<1%"
    return ">99%" if 0.99 < p < 1 else f"≈{100 * p:.0f}%"


def tick_format(top: float) -> str:
    """For an axis of probabilities that reaches `top`."""
    return ".2~e" if top < 10 * TINY else ".6~p"
