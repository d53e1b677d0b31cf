"""Axes: where a value lies along one, and the round numbers that label it."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from engine.factors.factor import Array

from . import numerals

_LONG_LABEL = 6
_MARGIN = 0.03
_LEAST = 1e-100
_LADDERS = (1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)
"""The ticks within each power of ten, the finest first."""

Writer = Callable[[float], str]


class Axis(NamedTuple):
    low: float
    high: float

    @classmethod
    def covering(cls, spans: Iterable[tuple[float, float]]) -> Self:
        lows, highs = zip(*spans, strict=True)
        low, high = min(lows), max(highs)
        if high - low <= max(1e-13 * abs(high), _LEAST):
            room = abs(high) / 2 if abs(high) > _LEAST else 1
            low, high = low - room, high + room
        return cls(low - _MARGIN * (high - low), high + _MARGIN * (high - low))

    def share(self, value: float) -> float:
        return round((value - self.low) / (self.high - self.low), 5)

    def round_numbers(self, least_steps: float = 2.2) -> dict[float, str]:
        """Two to six, each with its label."""
        step = round_step((self.high - self.low) / least_steps)
        counts = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return {i * step: numerals.measure(i * step, step) for i in counts}

    def ticks(self) -> list[tuple[float, str]]:
        """The places of the round numbers on a card: only of the outer two if they are long."""
        ticks = [(self.share(value), label) for value, label in self.round_numbers().items()]
        long = max(len(label) for _, label in ticks) > _LONG_LABEL
        return [ticks[0], ticks[-1]] if long else ticks


def round_step(most: float) -> float:
    """The largest of 1, 2, 5, 10, … that is at most `most`."""
    power = 10.0 ** math.floor(math.log10(most))
    return power * next(factor for factor in (5, 2, 1) if factor == 1 or factor * power <= most)


class Scale(NamedTuple):
    """An axis of a plot."""

    axis: Axis
    """Of the values, or if `log`, of their logarithms to base ten."""
    ticks: Mapping[float, str] = {}
    title: str = ""
    log: bool = False
    write: Writer = numerals.measure

    @classmethod
    def linear(cls, axis: Axis, title: str = "", write: Writer | None = None) -> Self:
        ticks = axis.round_numbers()
        if write is None:
            return cls(axis, ticks, title)
        return cls(axis, {value: write(value) for value in ticks}, title, write=write)

    @classmethod
    def logarithmic(cls, values: Iterable[float], title: str, write: Writer, most: int) -> Self:
        """It covers the positive `values`, with at most `most` ticks."""
        logs = [math.log10(value) for value in values if 0 < value < math.inf]
        if not logs:
            return cls(Axis(0, 1), {}, title, log=True)
        room = max(0.04 * (max(logs) - min(logs)), 0.2 - (max(logs) - min(logs)) / 2)
        axis = Axis(min(logs) - room, max(logs) + room)
        powers = range(math.floor(axis.low), math.floor(axis.high) + 1)
        for ladder in _LADDERS:
            rungs = (float(f"{rung}e{power}") for power in powers for rung in ladder)
            ticks = [tick for tick in rungs if tick and axis.low <= math.log10(tick) <= axis.high]
            if len(ticks) <= most:
                break
        stride = math.ceil(len(ticks) / most)
        return cls(
            axis, {tick: write(tick) for tick in ticks[::stride]}, title, log=True, write=write
        )

    def shares(self, values: ArrayLike) -> Array:
        """From 0 to 1 along the axis. A value that has no place, as 0 on a log scale, is NaN."""
        with np.errstate(all="ignore"):
            placed = np.log10(values) if self.log else np.asarray(values, float)
            shares = (placed - self.axis.low) / (self.axis.high - self.axis.low)
        return np.where(np.isfinite(shares), shares, np.nan)

    def reading(self, value: float) -> str:
        """A value that is in view, a little more finely than the eye could tell it."""
        span = value if self.log else self.axis.high - self.axis.low
        return self.write(round(value, 2 - math.floor(math.log10(span))))

    def labels(self) -> list[tuple[float, str]]:
        """The place and the words of each tick."""
        return list(zip(self.shares(list(self.ticks)).tolist(), self.ticks.values(), strict=True))
