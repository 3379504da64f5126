"""Estimates the derivatives that a reference leaves out, from the past of those it gives."""

import math

import numpy as np

from ..numeric import Array, kernel
from .filters import clip
from .sample import GIVEN, ORDER, REF_SNAP, REFERENCE

_BANDWIDTH = 8.0
_LARGEST = (0.0, 0.0, 10.0, 30.0, 100.0)  # by order; a step in the reference must not kick


def new_differentiator() -> Array:
    """Rows: the highest derivative given, filtered; the next two; and its order."""
    return np.zeros((4, 3))


@kernel
def fill_in_derivatives(memory: Array, sample: Array, fresh: bool, dt: float) -> None:
    """Write up to two more derivatives into `sample`, by a critically damped observer."""
    order = int(sample[GIVEN, ORDER])
    given = REFERENCE + order
    restart = fresh or memory[3, 0] != order
    memory[3, 0] = order
    pole = math.exp(-_BANDWIDTH * dt)
    for axis in range(3 if given < REF_SNAP else 0):
        value, rate, curve = memory[0, axis], memory[1, axis], memory[2, axis]
        if restart:
            value, rate, curve = sample[given, axis], 0.0, 0.0
        surprise = sample[given, axis] - value - dt * (rate + 0.5 * dt * curve)
        rate += dt * curve + 1.5 * (1.0 - pole) ** 2 * (1.0 + pole) * surprise / dt
        curve += (1.0 - pole) ** 3 * surprise / dt**2
        memory[0, axis] = sample[given, axis] - pole**3 * surprise
        memory[1, axis], memory[2, axis] = rate, curve
        for step in range(1, min(2, REF_SNAP - given) + 1):
            sample[given + step, axis] = clip(memory[step, axis], _LARGEST[order + step])
