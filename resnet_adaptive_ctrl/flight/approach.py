"""Bring the aircraft to a steady hover on the autopilot's own position control."""

import math

import numpy as np

from ..numeric import Array
from .easing import Slowdown
from .messages import Setpoint
from .odometry import Sample

_SLOWING_ACCEL = 1.5
_CLIMB_LEAD = 1.0  # m; with PX4's stock gain this climbs at 1 m/s
_NEAR, _SLOW = 0.3, 0.6
_SETTLE_S, _LONGEST_SETTLE_S = 2.0, 10.0
# PX4 caps the tilt at 12° while it lifts off, so a strong wind carries it metres away at first.
_DRIFT, _DRIFT_S, _MAX_DRIFT = 5.0, 5.0, 15.0


def hover_point(sample: Sample, climb: float) -> Array:
    """Where an approach that began now would end. `climb` is zero in the air."""
    up: Array = np.array((0.0, 0.0, climb))
    return sample.position + (up if climb else Slowdown(sample.velocity, _SLOWING_ACCEL).distance)


class Approach:
    """Takes off, or slows down from whatever the pilot was doing, and then holds still."""

    def __init__(self, sample: Sample, climb: float) -> None:
        self.climb = climb
        self.yaw = sample.yaw
        self.hover: Array | None = None
        self.settled = False
        self._slowdown: Slowdown | None = None
        self._elapsed = self._at_height = self._steady = self._astray = 0.0

    def steer(self, sample: Sample, dt: float, expected: bool, in_control: bool) -> Setpoint:
        """`expected`: Offboard may begin at any moment. `in_control`: it has, and armed."""
        if self.hover is not None:
            return self._hold(self.hover, sample, dt)
        if not expected:
            self.yaw = sample.yaw
        if self.climb:
            if in_control:
                self.hover = hover_point(sample, self.climb)
            return Setpoint(self.yaw, velocity=np.zeros(3))  # no demand to climb: it stays down
        if not expected:
            return Setpoint(self.yaw, velocity=sample.velocity)
        self._slowdown = self._slowdown or Slowdown(sample.velocity, _SLOWING_ACCEL)
        velocity, acceleration = self._slowdown.advance(dt)
        if in_control and not self._slowdown.left:
            self.hover = sample.position
        return Setpoint(self.yaw, velocity=velocity, acceleration=acceleration)

    def _hold(self, hover: Array, sample: Sample, dt: float) -> Setpoint:
        x, y, z = hover.tolist()
        self._elapsed += dt
        if self._at_height or abs(z - sample.p[2]) < _NEAR:
            self._at_height += dt
        if math.dist((x, y, z), sample.p) < _NEAR and math.hypot(*sample.v) < _SLOW:
            self._steady += dt
        self._astray = self._astray + dt if self._drift(hover, sample) > _DRIFT else 0.0
        waited = self._at_height > _LONGEST_SETTLE_S and not self._astray
        self.settled = self._steady > _SETTLE_S or waited
        return Setpoint(self.yaw, position=np.array((x, y, min(z, sample.p[2] + _CLIMB_LEAD))))

    def trouble(self, sample: Sample) -> str:
        """Why the approach has failed, or an empty string."""
        if self.hover is None:
            return ""
        if self._elapsed > 15.0 + 2.0 * self.climb and not self._at_height:
            return "the aircraft did not reach its height; check its load and MPC_THR_HOVER"
        if self._astray > _DRIFT_S or self._drift(self.hover, sample) > _MAX_DRIFT:
            return "the autopilot does not hold the aircraft's position"
        return ""

    def _drift(self, hover: Array, sample: Sample) -> float:
        """The distance from the hover point, or from the way up to it."""
        x, y, z = hover.tolist()
        return math.dist((x, y, min(max(sample.p[2], z - self.climb), z)), sample.p)

    def shift(self, offset: Array, turn: float) -> None:
        self.yaw += turn
        if self.hover is not None:
            self.hover = self.hover + offset
