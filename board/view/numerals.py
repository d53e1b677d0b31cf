"""Every way in which a number is written. A probability reads 0 or 1 only if it is exactly so."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.drawing.tables import settled
from engine.drawing.tables import significant as significant
from engine.factors.factor import Array

TINY = 1e-6
"""Below this, a probability has too many zeros to read."""
_ROUNDING = 1e-13


class Style(NamedTuple):
    percentages: bool = True
    places: int = 3
    """Of the probability itself, so 3 gives 37.4% or 0.374."""


_USUAL = Style()
style: ContextVar[Style] = ContextVar("style", default=_USUAL)


@contextmanager
def styled(chosen: Style) -> Iterator[None]:
    """Write all probabilities inside this block as the visitor has chosen."""
    token = style.set(chosen)
    try:
        yield
    finally:
        style.reset(token)


def _format(percentages: bool, places: int) -> str:
    return f".{places - 2}%" if percentages else f".{places}f"


def _written(p: float, places: int) -> str:
    return format(settled(p), _format(style.get().percentages, places))


@cache
def _writer(chosen: Style) -> Callable[[float], str]:
    """`probability` in one style."""
    percentages, places = chosen
    usual, finer = _format(percentages, places), _format(percentages, places + 1)
    rounded_away, least = 0.5 * 10**-places, 10 ** -(places + 1)
    under, over = f"<{least:{finer}}", f">{1 - least:{finer}}"

    @lru_cache(2048)
    def write(p: float) -> str:
        certain, p = p in (0.0, 1.0), settled(p)
        if certain or rounded_away <= p < 1 - rounded_away:
            return format(p, usual)
        return under if p < least else over if p > 1 - least else format(p, finer)

    return write


def probability(p: float) -> str:
    """For the back row. Next to 0 or 1 it takes one more digit, and past that a sign."""
    return _writer(style.get())(p)


def probabilities(distribution: Sequence[float]) -> list[str]:
    """Like `probability`, but a value that has only been rounded to one does not read as one."""
    if 1.0 in distribution and sum(p > 0 for p in distribution) > 1:
        distribution = [min(p, math.nextafter(1, 0)) for p in distribution]
    return list(map(_writer(style.get()), distribution))


def tabulated(values: Array) -> tuple[list[str], NDArray[np.intp]]:
    """A list of texts, and where in it the `probability` of each value is.

    Values that are far from any border between two texts are written once for all.
    """
    scale = 10 ** style.get().places
    units = values * scale
    clear = (units >= 1) & (units <= scale - 1) & (abs(units % 1 - 0.5) > 0.001)
    alike = np.where(clear, units.round() / scale, values)
    alike[(values > 0) & (units < 0.099)] = 0.05 / scale
    alike[(values < 1) & (units > scale - 0.099)] = 1 - 0.05 / scale
    distinct, which = np.unique(alike, return_inverse=True)
    return [*map(probability, distinct.tolist())], which


def from_log(log_value: float) -> str:
    """The number whose natural logarithm is given, even if no float can hold it."""
    if log_value == -math.inf or abs(log_value) < 9:
        return f"{settled(math.exp(log_value)):.4g}"
    if abs(log_value) > 1e9:  # No digit of the number itself is known.
        return f"exp({measure(log_value, abs(log_value) / 100)})"
    exponent = math.floor(log_value / math.log(10) + 1e-3)
    return _scientific(math.exp(log_value - exponent * math.log(10)), exponent)


def count(number: int) -> str:
    """A whole number of any size."""
    return f"{number:,}" if number < 10**12 else from_log(math.log(number))


def _scientific(mantissa: float, exponent: int) -> str:
    return f"{mantissa:.2f}{_times_ten_to(exponent)}"


def _times_ten_to(exponent: int) -> str:
    return " × 10" + str(exponent).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def chance(p: float) -> str:
    """`probability`, but with two significant digits of the distance to 0 or to 1."""
    gap = min(p, 1 - p)
    if not (gap > 0 and round(gap, 12) < 0.01):
        return probability(p)
    if gap < TINY:
        return "1 − " * (p > 0.5) + from_log(math.log(gap))
    return _written(p, max(style.get().places, 1 - _exponent(round(gap, 12))))


def rough(p: float) -> str:
    """An estimate on a card. It reads 0% or 100% only if no sample says otherwise."""
    if 0 < p < 0.01:
        return f"<{_written(0.01, 2)}"
    return f">{_written(0.99, 2)}" if 0.99 < p < 1 else f"≈{_written(p, 2)}"


def points(change: float) -> str:
    """A change of probability, in percentage points. Rounding cannot tell a tiny one from none."""
    if abs(change) <= _ROUNDING:
        return "≈0"
    size = settled(100 * abs(change))
    written = f"{size:.1f}" if size >= 0.1 else significant(size, 1)
    return f"{'+' if change > 0 else '−'}{written}"


def tick_format(top: float = 1) -> str:
    """For an axis of probabilities that reaches `top`."""
    return ".2~e" if top < 10 * TINY else ".6~p" if style.get().percentages else ".6~r"


def ticks(least: float = 1) -> Callable[[float], str]:
    """Writes the round probabilities of an axis. None is a percentage if its `least` is tiny."""
    if style.get().percentages and least >= 20 * TINY:
        return lambda p: f"{measure(100 * p)}%"
    return measure


def thousands(value: float) -> str:
    """A round count on an axis, as 500, 10k or 2M."""
    unit, letter = (1e6, "M") if value >= 1e6 else (1e3, "k") if value >= 1e3 else (1, "")
    return measure(value / unit) + letter


def amount(value: float) -> str:
    """A utility in about four digits, short enough for a card."""
    size = settled(abs(value))
    if size == 0 or not 1e-4 <= size < 1e12:
        written = f"{size:.3g}"
    elif size < 999_999.5:
        decimals = max(0, 3 - math.floor(math.log10(size)))
        written = f"{size:,.{decimals}f}"
        written = written.rstrip("0").rstrip(".") if decimals else written
    else:
        written = f"{size / 1e6:.4g}M" if size < 1e9 else f"{size / 1e9:.4g}bn"
    return f"−{written}" if value < 0 else written


def signed(value: float) -> str:
    return f"+{amount(value)}" if value > 0 else amount(value)


def decimal(value: float, places: int = 4) -> str:
    """For a column of numbers: `places` after the point, unless that hides a gap to 0 or 1."""
    if math.isnan(value):
        return "undefined"
    value = float(f"{value:.11g}")
    written = f"{value:.{places}f}"
    hidden = 0 < abs(value) < 10 ** (1 - places) or (float(written) == 1 != value)
    return significant(value, places) if hidden else written


def precise(value: float) -> str:
    """A number to six places, or in scientific form if that would hide it."""
    if value == 0:
        return "0"
    size = abs(value)
    digits = decimal(size, 6) if size >= 1e-4 else from_log(math.log(size))
    return "−" * (value < 0) + digits


def measure(value: float, resolution: float = 0) -> str:
    """A value of a continuous variable, down to the first digit of `resolution`, or in full.

    >>> measure(1234567.8, 100), measure(-2.5e-6), measure(1e-17, 0.1)
    ('1,234,600', '−2.5 × 10⁻⁶', '0')
    """
    places = 11 - _exponent(value)
    if resolution:
        places = min(places + 3, -_exponent(resolution))
    value = round(value, places)
    if not (power := _power(value)):
        return _fixed(value, places)
    return _fixed(value / 10.0**power, places + power) + _times_ten_to(power)


def spread(mean: float, sd: float) -> str:
    """A mean and a standard deviation, both down to the third digit of that.

    >>> spread(12.666667, 1.490712), spread(2e-6, 5e-7), spread(3, 0)
    ('12.67 ± 1.49', '(2 ± 0.5) × 10⁻⁶', '3')
    """
    if not sd:
        return measure(mean)
    resolution = sd * 10.0 ** (1 - style.get().places)
    power = _power(max(abs(mean), sd))
    pair = " ± ".join(measure(each / 10.0**power, resolution / 10.0**power) for each in (mean, sd))
    return f"({pair}){_times_ten_to(power)}" if power else pair


def correlation(r: float | None) -> str:
    """It reads 0 or ±1 only if it is so, to 11 digits."""
    if r is None:
        return "undefined"
    gap = min(abs(r), 1 - abs(r))
    return measure(r, min(1e-3, gap / 10) if gap > 1e-11 else 1)


def _exponent(value: float) -> int:
    return int(f"{value:.12e}".partition("e")[2])


def _power(value: float) -> int:
    """The power of ten to write it with, or 0 if it reads well without."""
    return 0 if -4 < (exponent := _exponent(value)) < 8 else exponent


def _fixed(value: float, places: int) -> str:
    written = f"{value + 0.0:,.{max(places, 0)}f}".replace("-", "−")
    return written.rstrip("0").rstrip(".") if places > 0 else written
