"""The box that the aircraft must be able to stop in."""

import math
from collections.abc import Sequence

import numpy as np

from ..numeric import Array
from ..reference.plan import Envelope
from .settings import SafetySettings

# PX4's velocity loop stops in 0.67 s times the speed (0.3 s vertically); the rest is reaction.
_STOP_S, _VERTICAL_STOP_S, _REACTION_S = 0.9, 0.5, 0.4
# From 1.16 PX4 forgets the wind under acceleration control, and drifts until it has relearned it.
# It drifts further while a slow status delays the change to Hold.
_DRIFT_S2, _WAITING_DRIFT_S = 0.8, 0.5
_SIDES = (("west", "east"), ("south", "north"), ("floor", "ceiling"))


def stopping_time(speed: float, brake_accel: float) -> float:
    """Horizontal stopping distance divided by speed."""
    return max(_STOP_S, _REACTION_S + 0.5 * speed / brake_accel)


def handover_drift(trim: Array, status_hz: float) -> tuple[float, float]:
    """How far east and north a handover drifts. `trim` holds the aircraft against the wind."""
    factor = _DRIFT_S2 + _WAITING_DRIFT_S / max(status_hz, 1.0)
    east, north, _ = trim.tolist()
    return -factor * east, -factor * north


def stopping_room(peaks: Envelope, extent: Array, safety: SafetySettings) -> Array:
    """How far beyond its own bounds a path's stopping point can lie, along each axis.

    At a distance d from its bound the path closes at no more than v = sqrt(2 a d), so the
    stopping point is at most v t - v² / 2a beyond it.
    """
    time = stopping_time(peaks.speed, safety.brake_accel)
    times = np.array((time, time, _VERTICAL_STOP_S))
    vertical = max(peaks.up_accel, peaks.down_accel)
    accel = np.array((peaks.horizontal_accel, peaks.horizontal_accel, vertical)) + 1e-9
    speed = np.minimum((peaks.speed, peaks.speed, peaks.vertical_speed), np.sqrt(accel * extent))
    speed = np.minimum(speed, accel * times)
    room: Array = speed * times - 0.5 * speed**2 / accel
    return room


class Fence:
    """Follows the path through estimator resets; its fixed part stays in the local frame."""

    def __init__(self, low: Array, high: Array, safety: SafetySettings) -> None:
        self._corners = np.array((low, high))
        self._safety = safety
        self.shift(np.zeros(3))

    def shift(self, offset: Array) -> None:
        self._corners += offset
        self.low: Array = np.maximum(self._corners[0], self._safety.fence_low)
        self.high: Array = np.minimum(self._corners[1], self._safety.fence_high)
        self._walls = list(zip(self.low.tolist(), self.high.tolist(), _SIDES, strict=True))

    def threatened(self, p: Sequence[float], v: Sequence[float], drift: Sequence[float]) -> str:
        """The side that braking now would only just clear, or an empty string."""
        time = stopping_time(math.hypot(v[0], v[1]), self._safety.brake_accel)
        stop = (
            p[0] + v[0] * time + drift[0],
            p[1] + v[1] * time + drift[1],
            p[2] + v[2] * _VERTICAL_STOP_S,
        )
        for place, (low, high, sides) in zip(stop, self._walls, strict=True):
            if not low <= place <= high:
                return sides[place > high]
        return ""

    def describe(self) -> str:
        spans = zip("xyz", self.low, self.high, strict=True)
        return ", ".join(f"{axis} {low:.1f} to {high:.1f} m" for axis, low, high in spans)
