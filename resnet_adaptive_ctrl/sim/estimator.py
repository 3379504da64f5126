"""EKF2's output as the truth plus skew, slow wander and white noise."""

import math

import numpy as np

from ..numeric import Array, kernel
from .airframe import Airframe
from .dynamics import (
    ATTITUDE,
    POSITION,
    POSITION_ERROR,
    SLOW_ACCEL,
    TILT_ERROR,
    VELOCITY,
    VELOCITY_ERROR,
)
from .noise import Wander

_VERTICAL_SHARE = 0.7  # in the recordings, height wanders less
_WANDER_S = (1.5, 0.8)


@kernel
def _error(state: Array, wander: Array, skew: float, velocity_skew: float, error: Array) -> None:
    for axis in range(3):
        error[POSITION_ERROR, axis] = wander[axis] + skew * state[VELOCITY, axis]
        error[VELOCITY_ERROR, axis] = wander[3 + axis] + velocity_skew * state[SLOW_ACCEL, axis]
        error[TILT_ERROR, axis] = wander[6 + axis]


@kernel
def _measure(state: Array, error: Array, white: Array, sigma: Array, out: Array) -> None:
    """Write position, velocity and the quaternion to `out`, one after the other."""
    for row, truth in enumerate((POSITION, VELOCITY, ATTITUDE)):
        for axis in range(3):
            noise = sigma[row] * white[3 * row + axis]
            out[3 * row + axis] = state[truth, axis] + error[row, axis] + noise
    east, north, yaw = out[6], out[7], out[8]
    tilt = max(math.hypot(east, north), 1e-12)
    lean, upright = math.sin(0.5 * tilt) / tilt, math.cos(0.5 * tilt)
    sine, cosine = math.sin(0.5 * yaw), math.cos(0.5 * yaw)
    out[6] = lean * (east * sine - north * cosine)  # the yaw first, then the tilt
    out[7] = lean * (east * cosine + north * sine)
    out[8], out[9] = upright * sine, upright * cosine


class Estimator:
    """Holds the slow error, which the autopilot's own loops see too."""

    def __init__(self, airframe: Airframe, seed: np.random.SeedSequence) -> None:
        slow, self._rng = map(np.random.default_rng, seed.spawn(2))
        wander = (airframe.position_wander, airframe.velocity_wander, airframe.attitude_wander)
        self._wander = Wander(np.outer(wander, [1, 1, _VERTICAL_SHARE]).ravel(), *_WANDER_S, slow)
        noise = (airframe.position_noise, airframe.velocity_noise, airframe.attitude_noise)
        self._sigma = np.array(noise, dtype=float)
        self._skews = (float(airframe.skew_s), float(airframe.velocity_skew_s))
        self.error = np.zeros((3, 3))

    def update(self, state: Array, time: float) -> None:
        _error(state, self._wander.at(time), *self._skews, self.error)

    def measure(self, state: Array) -> tuple[Array, Array, Array]:
        out = np.empty(10)
        _measure(state, self.error, self._rng.standard_normal(9), self._sigma, out)
        return out[:3], out[3:6], out[6:]
