"""Reading tables and drawing from them, for many samples at once.

A batch of samples is an array of state positions, one row a variable and one column a sample.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...factors.factor import Array, Factor
from ...work import STEP_COST, Effort
from .pieces import pieces

States = NDArray[np.unsignedinteger[Any]]
Positions = NDArray[np.integer[Any]]
Bounds = NDArray[np.uint32]
Random = np.random.Generator

FORBIDDEN = -1e9
"""Stands for ln 0. It is finite, so no sum is NaN, and a chain can climb out of an impossible
state by breaking fewer tables. Nothing possible comes near it."""

CELLS_IN_CACHE = 2**16
_LEAST_WIDTH = 256
"""With fewer samples in a row, NumPy spends its time starting loops."""


def log(values: Array) -> Array:
    return np.log(values, out=np.full(values.shape, FORBIDDEN), where=values > 0)


def possible(log_values: Array) -> NDArray[np.bool_]:
    return log_values > FORBIDDEN / 2


def choose(distributions: Array, random: Random) -> NDArray[np.intp]:
    """One draw from each distribution along the first axis. They need not sum to one."""
    uniform = random.random(distributions.shape[1:])
    if uniform.size < _LEAST_WIDTH:  # Too few to pay for a call a state.
        cumulative = distributions.cumsum(axis=0)
        passed: NDArray[np.intp] = np.add.reduce(cumulative[:-1] <= uniform * cumulative[-1])
        return passed
    left = uniform * np.add.reduce(distributions)
    chosen = np.zeros(left.shape, np.intp)
    for probability in distributions[:-1]:
        left -= probability
        chosen += left >= 0
    return chosen


def upper_bounds(distributions: Array) -> Bounds:
    """Along the first axis, the cumulative probabilities on the scale of `random_bits`."""
    cumulative = distributions.cumsum(axis=0)
    bounds: Array = np.rint(cumulative / cumulative[-1] * 2**31)
    return bounds.astype(np.uint32)


def random_bits(random: Random, count: int) -> NDArray[np.uint32]:
    """Whole numbers below 2³¹. One raw number serves two, and they compare quicker than floats."""
    uniform = random.bit_generator.random_raw((count + 1) // 2).view(np.uint32)[:count]
    uniform >>= 1
    return uniform


def table_rows(
    states: States, rows: Sequence[int], sizes: Sequence[int], dtype: np.dtype[Any]
) -> States:
    """For each sample, the row of a table that the variables in `rows` select."""
    if not rows:
        return np.zeros(1, dtype)
    index: States = states[rows[0]].astype(dtype)
    for row, size in zip(rows[1:], sizes[1:], strict=True):
        index *= size
        index += states[row]
    return index


class Draw:
    """Draws the last variable of a conditional table, given the others.

    It searches each row's cumulative probabilities by halving, with 31 random bits a sample.
    """

    __slots__ = ("_dtype", "_given", "_levels", "_row", "_sizes", "table", "variable")

    def __init__(self, table: Factor, row_of: Mapping[str, int], levels: Sequence[Bounds]) -> None:
        self.table = table
        self.variable = table.scope[-1]
        self._given = tuple(map(row_of.__getitem__, table.scope[:-1]))
        self._row = row_of[self.variable]
        self._sizes = table.values.shape[:-1]
        self._levels = tuple(levels)
        """A search tree a row: the middle bound, then the middles of both halves, and so on."""
        self._dtype = np.min_scalar_type(math.prod(self._sizes) * 2 ** len(levels))

    @classmethod
    def of(cls, table: Factor, row_of: Mapping[str, int]) -> Effort[Self]:
        values, size = table.values, table.values.shape[-1]
        depth, row_count = (size - 1).bit_length(), values.size // size
        levels = [np.empty(row_count * 2**level, np.uint32) for level in range(depth)]
        draw, top = cls(table, row_of, levels), 0
        for piece in pieces(values.shape):
            rows = values[piece].reshape(-1, size)
            # Rows are padded to a power of two, with bounds that no random number reaches.
            bounds = np.empty((len(rows), 2**depth), np.uint32)
            bounds[:, :size], bounds[:, size:] = upper_bounds(rows.T).T, 2**31
            for level, middles in enumerate(levels):
                half = 2 ** (depth - level - 1)
                found = bounds.ravel()[half - 1 :: 2 * half]
                middles[top * 2**level :][: len(found)] = found
            top += len(rows)
            yield STEP_COST + rows.size
        return draw

    def __call__(self, states: States, random: Random) -> None:
        uniform = random_bits(random, states.shape[1])
        position = table_rows(states, self._given, self._sizes, self._dtype)
        for bounds in self._levels:
            above = uniform >= bounds.take(position, mode="clip")
            # Each level appends one binary digit of the state to the number of the row.
            position = position + position + above.view(np.uint8)
        state_bits = 2 ** len(self._levels) - 1
        np.bitwise_and(position, state_bits, out=states[self._row], casting="unsafe")


def batch_sizes(total: int, most: int) -> Iterator[int]:
    """`total` in as few parts as can be. The short one comes first, for an early result."""
    whole, rest = divmod(total, most)
    if rest:
        yield rest
    for _ in range(whole):
        yield most


def draw_all(draws: Iterable[Draw], states: States, random: Random) -> Effort[None]:
    for draw in draws:
        draw(states, random)
        yield STEP_COST + states.shape[1] * len(draw.table.scope)


class Stack(NamedTuple):
    """Many log tables laid end to end, so that one NumPy call reads them all."""

    values: Array
    starts: NDArray[np.intp]
    rows: NDArray[np.intp]
    strides: Positions
    """Entry [i, j], here and in `rows`, is for axis i of table j; 0 if it has fewer axes."""

    @classmethod
    def of(cls, factors: Sequence[Factor], row_of: Mapping[str, int]) -> Effort[Self]:
        sizes = [factor.values.size for factor in factors]
        values, starts = np.empty(sum(sizes)), np.cumsum([0, *sizes])[:-1]
        widest = max((len(factor.scope) for factor in factors), default=0)
        rows = np.zeros((widest, len(factors)), np.intp)
        # Narrow numbers multiply quickest. With uint32, a sum would outgrow a browser's index.
        strides = np.zeros(rows.shape, np.uint16 if max(sizes, default=0) < 2**16 else np.int32)
        filled = 0
        for which, factor in enumerate(factors):
            table, stride = factor.values, factor.values.size
            for axis, name in enumerate(factor.scope):
                stride //= table.shape[axis]
                rows[axis, which], strides[axis, which] = row_of[name], stride
            for piece in pieces(table.shape):
                run = table[piece].ravel()
                values[filled : filled + len(run)] = run
                filled += len(run)
                yield STEP_COST // 4 + len(run)
        return cls(values, starts, rows, strides)

    def total(self, states: States) -> Effort[Array]:
        """For each sample, the sum of its entries in all the tables."""
        total = np.zeros(states.shape[1])
        width = max(_LEAST_WIDTH, CELLS_IN_CACHE // max(1, self.rows.size))
        height = CELLS_IN_CACHE // max(1, min(width, len(total)) * len(self.rows)) + 1
        for left in range(0, len(total), width):
            part = slice(left, left + width)
            samples = np.ascontiguousarray(states[:, part])
            for top in range(0, len(self.starts), height):
                tables = slice(top, top + height)
                where = entries(self.rows[:, tables], self.strides[:, tables], samples)
                total[part] += self.values.take(where + self.starts[tables, None]).sum(axis=0)
                yield STEP_COST + where.size
        return total


def entries(rows: NDArray[np.intp], strides: Positions, states: States) -> Positions:
    """Each sample's position in each of some tables, whose axes run down `rows` and `strides`."""
    steps = states.take(rows, axis=0) * strides[..., None]
    positions: Positions = np.add.reduce(steps, dtype=strides.dtype)
    return positions
