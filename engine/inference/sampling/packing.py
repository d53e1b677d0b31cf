"""Counts several variables at once, as the digits of one number.

Counting is the dearest part of a run. It costs the same for a pack of six coins as for one coin.
"""

import math

import numpy as np

from ...factors.factor import Array
from ...model.network import Network, per_structure
from .tables import States

CELLS_IN_PACK = 64


class Packing:
    """Splits the variables into packs. A *cell* is a joint state of one pack."""

    def __init__(self, net: Network) -> None:
        packs: list[list[int]] = []
        for size in net.shape(net):
            if not packs or size == 1 or math.prod(packs[-1]) * size > CELLS_IN_PACK:
                packs.append([])
            packs[-1].append(size)
        self.starts = np.cumsum([0, *map(math.prod, packs)])
        """The first cell of each pack, then the number of cells."""
        shape = max(map(len, packs), default=0), len(packs)
        self._rows = np.zeros(shape, np.intp)
        self._dtype = np.min_scalar_type(np.diff(self.starts).max(initial=0))
        self._strides = np.zeros(shape, self._dtype)
        states, row, first_state = [np.empty(0, np.intp)], 0, 0
        cells = states.copy()
        for pack, sizes in enumerate(packs):
            numbers, stride = np.arange(math.prod(sizes)), 1
            for digit, size in enumerate(sizes):
                self._rows[digit, pack], self._strides[digit, pack] = row, stride
                states.append(first_state + numbers // stride % size)
                cells.append(self.starts[pack] + numbers)
                row, stride, first_state = row + 1, stride * size, first_state + size
        self._states, self._cells = np.concatenate(states), np.concatenate(cells)
        """Pairs of a variable's state and a cell in which it has that state."""

    def pack(self, states: States) -> States:
        """Each sample's cell within each pack, as [pack, sample]."""
        packed = np.zeros((self._rows.shape[1], states.shape[1]), self._dtype)
        for rows, strides in zip(self._rows, self._strides, strict=True):
            packed += states[rows] * strides[:, None]
        return packed

    def by_state(self, by_cell: Array) -> Array:
        """Sums for each cell, turned into sums for each state of each variable."""
        return np.bincount(self._states, by_cell[self._cells]).astype(float, copy=False)


packing = per_structure(Packing)
