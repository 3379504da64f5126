"""Smooth random signals that depend on a seed and the time, not on when they are read."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..numeric import Array, kernel

_STEP_S = 0.02
_ROWS = 1000


@kernel
def _extend(table: Array, white: Array, stages: Array, keep: Array, scale: Array) -> None:
    """Continue from the table's last row, by two first-order filters in series."""
    table[0] = table[-1]
    for row in range(1, len(table)):
        for i in range(len(scale)):
            stages[0, i] = keep[0, i] * stages[0, i] + white[row, i]
            stages[1, i] = keep[1, i] * stages[1, i] + stages[0, i]
            table[row, i] = scale[i] * stages[1, i]


@kernel
def _between_rows(table: Array, place: float, out: Array) -> None:
    row = int(place)
    for i in range(len(out)):
        out[i] = table[row, i] + (place - row) * (table[row + 1, i] - table[row, i])


class Wander:
    """Independent signals with deviations `sigma` and the time constants `slow_s` and `fast_s`."""

    def __init__(
        self, sigma: ArrayLike, slow_s: float, fast_s: float, rng: np.random.Generator
    ) -> None:
        deviations = np.array(sigma, dtype=float)
        a, b = math.exp(-_STEP_S / slow_s), math.exp(-_STEP_S / fast_s)
        variance = (1 + a * b) / ((1 - a * b) * (1 - a * a) * (1 - b * b))
        self._scale = deviations / math.sqrt(variance)
        self._keep = np.outer([a, b], np.ones_like(deviations))
        self._stages = np.zeros_like(self._keep)
        self._table = np.zeros((_ROWS + 1, len(deviations)))
        self._value = np.zeros_like(deviations)
        self._rng = rng
        self._first_row = -2 * _ROWS  # the first table only lets the filters settle

    def at(self, time: float) -> Array:
        """The signals at `time`, which never decreases, in an array that the next call reuses."""
        while (place := time / _STEP_S - self._first_row) >= _ROWS:
            white = self._rng.standard_normal(self._table.shape)
            _extend(self._table, white, self._stages, self._keep, self._scale)
            self._first_row += _ROWS
        _between_rows(self._table, place, self._value)
        return self._value
