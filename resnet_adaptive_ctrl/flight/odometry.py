"""Turn raw odometry into the samples that a tick may act on."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..control.signals import State
from ..numeric import Array
from .messages import Odometry
from .settings import SafetySettings
from .timing import Arrivals, SampleClock

_MAX_DISTANCE, _MAX_SPEED = 1e5, 100.0
_AT_REST = 1e-4  # m/s; a noiseless estimate may repeat itself only below this
_SPEED_JUMP, _MAX_ACCEL = 0.8, 12.0
_YAW_JUMP, _MAX_YAW_RATE = 0.25, 4.0
_NOISE_FACTOR = 6.0
_BLIND_S = 0.5  # across a longer gap, motion cannot be told from a jump


class Sample(NamedTuple):
    """A finite, new estimate. `p` and `v` repeat the arrays as floats, which are faster."""

    position: Array
    velocity: Array
    attitude: Array
    p: Sequence[float]
    v: Sequence[float]
    yaw: float

    def state(self, origin: Array) -> State:
        return State(self.position - origin, self.velocity, self.attitude)


class Jump(NamedTuple):
    """A step in the estimate that no motion explains."""

    offset: Array
    turn: float
    text: str
    followable: bool  # the autopilot announced it, and the velocity can still be trusted


class OdometryIntake:
    """Drops unusable samples, finds jumps and thins the rest to 50 Hz."""

    def __init__(self) -> None:
        self.arrivals = Arrivals(50)
        """Of usable samples only."""
        self.latest: Sample | None = None
        self.jump: Jump | None = None
        """The jump that led to `latest`, if one did."""
        self.defect = "stale"
        """What is wrong with the stream, should `latest` be old."""
        self._clock = SampleClock()
        self._stamp = math.nan
        self._resets: int | None = None
        self._position_noise = self._velocity_noise = 0.0  # mean squares
        self._count = 0

    def take(self, now: float, odometry: Odometry, safety: SafetySettings) -> float | None:
        """Return the time since the last tick if `latest` is now due for one."""
        stamp, position, velocity, attitude, resets = odometry
        p, v, (x, y, z, w) = position.tolist(), velocity.tolist(), attitude.tolist()
        speed, last = math.hypot(*v), self.latest
        sound = math.hypot(*p) < _MAX_DISTANCE and speed < _MAX_SPEED  # NaN fails both
        if not (sound and 0.9 < math.hypot(x, y, z, w) < 1.1):
            self.defect = "not finite or out of range"
            return None
        if last and p == last.p and v == last.v and (speed > _AT_REST or stamp == self._stamp):
            self.defect = "frozen"
            return None
        yaw = math.atan2(2.0 * (w * z + x * y), w * w + x * x - y * y - z * z)
        sample = Sample(position, velocity, attitude, p, v, yaw)
        self.jump = None
        if last:
            waited = now - self.arrivals.last
            dt = self._clock.step(stamp - self._stamp, waited)
            longest = max(dt, waited, self._clock.period) + 0.05
            if waited < _BLIND_S:
                announced = resets != self._resets
                self.jump = self._find_jump(last, sample, dt, longest, announced, safety)
        self.latest, self._stamp, self._resets, self.defect = sample, stamp, resets, "stale"
        self.arrivals.note(now)
        return self._clock.tick() if self.jump or self._clock.due else None

    def _find_jump(
        self,
        old: Sample,
        new: Sample,
        dt: float,
        longest: float,
        announced: bool,
        safety: SafetySettings,
    ) -> Jump | None:
        """Compare the change with what any time step up to `longest` could explain."""
        dx, dy, dz = new.p[0] - old.p[0], new.p[1] - old.p[1], new.p[2] - old.p[2]
        vx, vy, vz = old.v
        along = (dx * vx + dy * vy + dz * vz) / (vx * vx + vy * vy + vz * vz + 1e-12)
        along = min(max(along, 0.0), longest)
        moved = math.hypot(dx - vx * along, dy - vy * along, dz - vz * along)
        sped = math.dist(new.v, old.v)
        turn = math.remainder(new.yaw - old.yaw, math.tau)
        span = max(dt, self._clock.period)
        noise = _NOISE_FACTOR * math.sqrt(self._position_noise)
        text, trusted = "", True
        if sped > max(_SPEED_JUMP, _NOISE_FACTOR * math.sqrt(self._velocity_noise)) + (
            _MAX_ACCEL * span
        ):
            text, trusted = f"the velocity estimate jumped by {sped:.1f} m/s", False
        elif moved > max(safety.position_jump, noise) + 0.5 * _MAX_ACCEL * span * span:
            text = f"the position estimate jumped by {moved:.2f} m"
        elif abs(turn) > _YAW_JUMP + _MAX_YAW_RATE * span:
            text = f"the heading estimate jumped by {math.degrees(abs(turn)):.0f}°"
        if announced or text:
            offset = np.array((dx - vx * dt, dy - vy * dt, dz - vz * dt))
            return Jump(offset, turn, text or "the estimator was reset", announced and trusted)
        self._count += 1
        share = max(1.0 / self._count, 0.01)
        self._position_noise += share * (moved * moved - self._position_noise)
        self._velocity_noise += share * (sped * sped - self._velocity_noise)
        return None
