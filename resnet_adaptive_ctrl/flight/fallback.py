"""A plain low-gain law that stops the aircraft when the adaptive one cannot be trusted."""

import math

import numpy as np

from ..control.settings import Limits
from ..numeric import Array
from .easing import Slowdown
from .odometry import Sample

# Stable with an attitude lag of 0.36 s, a delay of 0.15 s and a lift gain of 1.8.
_KP, _KD = np.array((0.6, 0.6, 3.0)), np.array((1.2, 1.2, 2.6))
_KI = np.array((0.15, 0.15, 1.0))
_LEVEL = np.array((1.0, 1.0, 0.0))
_REST_S = 1.5
_MAX_ERROR, _MAX_SINK = 2.0, 0.25


class Fallback:
    """Slows to a hover at the present height, on top of the last healthy trim. Learns nothing."""

    def __init__(self, sample: Sample, trim: Array, limits: Limits) -> None:
        self.reference = np.zeros((5, 3))
        self._place = sample.position
        self._bias = np.nan_to_num(trim, nan=0.0, posinf=0.0, neginf=0.0)
        # In about 1.5 s, which a slow airframe can follow and the fence has room for.
        accel = min(max(math.hypot(*sample.v[:2]), 0.5), 0.7 * limits.horizontal_accel)
        self._slowdown = Slowdown(sample.velocity * _LEVEL, accel)
        self._left = self._slowdown.left + _REST_S

    @property
    def at_rest(self) -> bool:
        return self._left <= 0.0

    def command(self, sample: Sample, dt: float) -> Array:
        """The next acceleration, before the limits."""
        self._left -= dt
        velocity, acceleration = self._slowdown.advance(dt)
        self._place = self._place + velocity * dt
        self.reference = np.zeros((5, 3))
        self.reference[:3] = self._place, velocity, acceleration
        error = self._place - sample.position
        self._bias += _KI * error * dt
        feedback: Array = _KP * error + _KD * (velocity - sample.velocity)
        command: Array = acceleration + self._bias + feedback
        return command

    def trouble(self, sample: Sample) -> str:
        """Why this law is not enough either, or an empty string."""
        if self._place[2] - sample.p[2] > _MAX_SINK:
            return "the fallback law does not hold the height"
        if math.dist(self._place.tolist(), sample.p) > _MAX_ERROR:
            return "the fallback law does not hold the position"
        return ""

    def shift(self, offset: Array) -> None:
        self._place = self._place + offset
