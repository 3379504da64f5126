"""Clocks that start and stop smoothly. A curve played on one keeps its shape.

A clock's reading is shaped (..., 5): its time and that time's first four derivatives.
"""

import numpy as np

from ..numeric import Array
from .curves import ORDERS, Curve, Monomials, Time

PEAK_SLOPE = 35 / 16  # of the rate, over a ramp of one second
_MONOMIALS = Monomials(8)
# The integral of the smoothstep whose first three derivatives vanish at both ends.
_RAMP = np.array([0.0, 0.0, 0.0, 0.0, 0.0, 7.0, -14.0, 10.0, -2.5])


def running(time: Time) -> Array:
    """The clock that reads `time`."""
    reading = np.zeros((*np.shape(time), 5))
    reading[..., 0] = time
    reading[..., 1] = 1.0
    return reading


def starting(time: Time, seconds: float) -> Array:
    """A clock that stands at 0 until time 0 and runs at full rate from `seconds` on.

    It loses half of `seconds`. Subtracted from a running clock, it stops that one.
    """
    fraction = np.minimum(np.maximum(time / seconds, 0.0), 1.0)
    reading: Array = (_MONOMIALS(fraction) @ _RAMP) * seconds ** (1.0 - ORDERS)
    reading[..., 0] += np.maximum(time - seconds, 0.0)
    return reading


def played(curve: Curve, reading: Array) -> Array:
    """The motion along `curve` when its time is the clock's (Faà di Bruno's formula)."""
    time, rate, second, third, _ = reading.T
    chain = np.zeros((*reading.shape, 5))
    chain[..., :, 1] = reading
    chain[..., 0, :2] = 1.0, 0.0
    chain[..., 2, 2] = rate**2
    chain[..., 3, 2] = 3 * rate * second
    chain[..., 3, 3] = rate**3
    chain[..., 4, 2] = 3 * second**2 + 4 * rate * third
    chain[..., 4, 3] = 6 * rate**2 * second
    chain[..., 4, 4] = rate**4
    motion: Array = chain @ curve(time)
    return motion
