"""One checked sample of state and reference, packed into the array that the kernels read."""

import math
from typing import Any

import numpy as np

from ..numeric import GRAVITY, Array, kernel
from .signals import Reference, State

# Rows of a sample. A derivative that was not given is zero. TILT holds the horizontal
# acceleration that the attitude gives in level flight. GIVEN holds the two numbers below.
POSITION, VELOCITY, REFERENCE, REF_VELOCITY, REF_ACCEL, REF_JERK, REF_SNAP, TILT, GIVEN = range(9)
HAS_ATTITUDE, ORDER = 0, 1  # ORDER is the highest derivative given

_NAMES = (
    *(f"state.{name}" for name in State._fields[:2]),
    *(f"reference.{name}" for name in Reference._fields),
    "state.attitude",
)
_LARGEST = (1e7, 1e3, 1e7, 1e3, 1e4, 1e6, 1e8)
_LEAST_UPRIGHT = 0.2  # cosine of the tilt beyond which a larger one tells nothing more


@kernel
def _complete(sample: Array, quaternion: Array, has_attitude: bool, order: int) -> int:
    """Fill in the last rows. Return the first row that is bad, or -1."""
    for row in range(TILT):
        for axis in range(3):
            if not abs(sample[row, axis]) <= _LARGEST[row]:
                return row
    sample[TILT] = 0.0
    if has_attitude:
        x, y, z, w = quaternion[0], quaternion[1], quaternion[2], quaternion[3]
        norm = x * x + y * y + z * z + w * w
        if not 0.01 < norm < 100.0:
            return TILT
        upright = max(norm - 2.0 * (x * x + y * y), _LEAST_UPRIGHT * norm)
        sample[TILT, 0] = GRAVITY * 2.0 * (x * z + w * y) / upright
        sample[TILT, 1] = GRAVITY * 2.0 * (y * z - w * x) / upright
    sample[GIVEN, HAS_ATTITUDE] = has_attitude
    sample[GIVEN, ORDER] = order
    return -1


class SampleReader:
    """Packs samples into one reused array."""

    def __init__(self) -> None:
        self._sample = np.zeros((GIVEN + 1, 3))
        self._rows = [*self._sample[:TILT], np.zeros(4)]

    def read(self, state: State, reference: Reference, dt: float) -> Array:
        """Return the packed sample, or raise `ValueError` naming what is wrong with it."""
        if not 0.0 < dt <= 1.0:
            raise ValueError(f"dt must be in (0, 1] s, not {dt}")
        position, velocity, attitude = state
        given: tuple[Any, ...] = (position, velocity, *reference, attitude)
        order = 1
        for index, (row, value) in enumerate(zip(self._rows, given, strict=True)):
            if value is None and index > REF_VELOCITY:
                row.fill(0.0)
                continue
            try:
                if len(value) != len(row):
                    raise ValueError
                row[:] = value
            except (TypeError, ValueError, OverflowError):
                raise ValueError(f"{_NAMES[index]} must hold {len(row)} numbers") from None
            if index == REF_VELOCITY + order and index < TILT:
                order += 1
        bad = _complete(self._sample, self._rows[TILT], attitude is not None, order)
        if bad >= 0:
            finite = all(map(math.isfinite, self._rows[bad]))
            flaw = "is not a rotation" if bad == TILT else "is absurdly large"
            raise ValueError(f"{_NAMES[bad]} {flaw if finite else 'is not finite'}: {given[bad]}")
        return self._sample
