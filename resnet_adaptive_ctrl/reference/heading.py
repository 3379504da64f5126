"""Where the nose points."""

import math

from ..numeric import Array
from .settings import HeadingSettings

_MOVING = 0.3  # m/s; slower than this, a path has no direction to face
_GAIN = 4.0  # 1/s
_SPIN_UP = 0.5  # s to reach the fastest turn


class Heading:
    """Turns towards the wanted heading with a bounded rate and angular acceleration."""

    def __init__(self, settings: HeadingSettings, yaw: float) -> None:
        self.yaw = yaw
        self._mode = settings.mode
        self._wanted = math.radians(settings.yaw_deg) if settings.mode == "fixed" else yaw
        self._fastest = math.radians(settings.rate_deg_s)
        self._rate = 0.0

    def rebase(self, yaw: float) -> None:
        """The heading estimate has jumped to `yaw`. Only a fixed heading is turned back to."""
        if self._mode != "fixed":
            self._wanted += yaw - self.yaw
        self.yaw = yaw

    def advance(self, motion: Array, dt: float) -> None:
        """Turn for `dt` seconds while the reference moves as in `motion`."""
        if self._mode == "hold":
            return
        turning = 0.0
        (east, north, _), (east_accel, north_accel, _) = motion[1:3].tolist()
        if self._mode == "along" and (speed := math.hypot(east, north)) > _MOVING:
            self._wanted = math.atan2(north, east)
            turning = (east * north_accel - north * east_accel) / speed**2
        error = math.remainder(self._wanted - self.yaw, math.tau)
        rate = _clip(turning + min(_GAIN, 1 / max(dt, 1e-3)) * error, self._fastest)
        self._rate += _clip(rate - self._rate, self._fastest * dt / _SPIN_UP)
        self.yaw = math.remainder(self.yaw + self._rate * dt, math.tau)


def _clip(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))
