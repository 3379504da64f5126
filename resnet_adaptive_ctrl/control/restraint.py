"""Lowers the vertical gains for the rest of a flight if the thrust keeps shaking.

Nothing reports the thrust, so its delay is inferred from the tilt's. Where that is far out, as
with a slow rate loop over quick motors, the vertical loop can ring.
"""

import numpy as np

from ..numeric import Array, kernel
from .filters import share

_SHAKING_RATE, _MEMORY_S, _PATIENCE_S, _EASING_S = 5.0, 0.3, 2.0, 2.0  # the first in m/s³
_LEAST_GAINS, _LEAST_OBSERVER = 0.6, 0.35
_RESTRAINT, _LAST, _SQUARE_RATE, _SHAKING_S = range(4)


def new_restraint() -> Array:
    return np.zeros(4)


@kernel
def follow_shaking(memory: Array, correction: float, fresh: bool, dt: float) -> None:
    """Take in the vertical command less its feedforward."""
    if fresh:
        memory[:] = 0.0
    else:
        square = min(((correction - memory[_LAST]) / dt) ** 2, 25.0 * _SHAKING_RATE**2)
        memory[_SQUARE_RATE] += share(dt, _MEMORY_S) * (square - memory[_SQUARE_RATE])
    memory[_LAST] = correction
    shaking = memory[_SQUARE_RATE] > _SHAKING_RATE**2
    memory[_SHAKING_S] = min(max(memory[_SHAKING_S] + (dt if shaking else -dt), 0.0), _PATIENCE_S)
    if memory[_SHAKING_S] >= _PATIENCE_S:
        memory[_RESTRAINT] = min(memory[_RESTRAINT] + dt / _EASING_S, 1.0)


@kernel
def restrained(memory: Array) -> tuple[float, float]:
    """The factors on the vertical gains and on their observer's bandwidth."""
    restraint = memory[_RESTRAINT]
    return 1.0 - restraint * (1.0 - _LEAST_GAINS), 1.0 - restraint * (1.0 - _LEAST_OBSERVER)
