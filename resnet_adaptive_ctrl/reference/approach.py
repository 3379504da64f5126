"""The way from wherever the aircraft is to rest at a path's first point."""

import math

from ..numeric import Array
from .clocks import PEAK_SLOPE, running, starting
from .curves import Time
from .envelope import Envelope

_NEAR = 1.0  # m; from this close, braking and moving over happen together
_CRUISE = 3.0  # m/s
_JERK = 3.0  # m/s³
_PEAK_CURVATURE = 7.52  # of a starting clock's rate, over one second
_SHORTEST = 1.0  # s


def ramp_seconds(velocity: Array, envelope: Envelope) -> float:
    """How long it takes to gain or lose `velocity` gently in a straight line."""
    vertical = min(envelope.up_accel, envelope.down_accel)
    return max(
        PEAK_SLOPE * math.hypot(velocity[0], velocity[1]) / envelope.horizontal_accel,
        PEAK_SLOPE * abs(float(velocity[2])) / vertical,
        math.sqrt(_PEAK_CURVATURE * math.hypot(*velocity) / _JERK),
        _SHORTEST,
    )


class Approach:
    """A curve that brakes from `offset` and `velocity`, then moves straight to zero and stays.

    With `overlap`, a near start does both at once; the caller checks that this fits.
    """

    def __init__(self, offset: Array, velocity: Array, envelope: Envelope, overlap: bool) -> None:
        self._offset = offset
        self._velocity = velocity
        self._brake = ramp_seconds(velocity, envelope)
        way = -(offset + velocity * self._brake / 2)
        self.near = overlap and math.hypot(*way) < _NEAR
        self._leave = 0.0 if self.near or math.hypot(*velocity) < 1e-9 else self._brake
        self._cruise = max(  # seconds that the way takes at its top speed
            math.hypot(way[0], way[1]) / min(0.9 * envelope.speed, _CRUISE),
            abs(float(way[2])) / min(0.9 * envelope.vertical_speed, _CRUISE / 2),
            _SHORTEST,
        )
        while (ramp := ramp_seconds(way / self._cruise, envelope)) > self._cruise:
            self._cruise *= 1.1
        self._ramp = ramp
        self._top = way / self._cruise
        self.seconds = max(self._brake, self._leave + self._cruise + ramp)

    def __call__(self, time: Time) -> Array:
        braking = running(time) - starting(time, self._brake)
        away = time - self._leave
        moving = starting(away, self._ramp) - starting(away - self._cruise, self._ramp)
        motion: Array = braking[..., None] * self._velocity + moving[..., None] * self._top
        motion[..., 0, :] += self._offset
        return motion
