"""Watch a flight under acceleration control. Each check returns a cause, or an empty string."""

import math
from collections.abc import Sequence

from ..control.controller import Controller
from ..control.settings import Limits
from ..control.signals import NETWORK
from ..reference.plan import Envelope
from .fence import Fence
from .odometry import Sample
from .settings import FlightSettings

_SWINGS, _SLOWEST_SWING_S = 6, 1.5
_PRESS_S, _RELIEF_S = 0.21, 0.05
_SLIP, _OVERPOWERED_S = 0.2, 0.8
_WILD_OUTPUT = 20.0  # m/s²: twice what any aircraft could cancel


class Lasting:
    """Time spent in a condition, less the time spent out of it."""

    def __init__(self) -> None:
        self.seconds = 0.0

    def add(self, present: bool, dt: float) -> float:
        self.seconds = self.seconds + dt if present else max(self.seconds - dt, 0.0)
        return self.seconds


class Swings:
    """Counts large, quick swings of a signal about its own mean, for as long as they go on."""

    def __init__(self) -> None:
        self.count = 0
        self._mean = math.nan
        self._side = self._since = 0.0

    def add(self, value: float, amplitude: float, dt: float) -> int:
        if math.isnan(self._mean):
            self._mean = value
        self._mean += (value - self._mean) * dt  # over about a second
        self._since += dt
        if self._since > _SLOWEST_SWING_S:
            self.count = 0
        swing = value - self._mean
        if abs(swing) > amplitude and swing * self._side <= 0.0:
            self._side, self._since = swing, 0.0
            self.count += 1
        return self.count


class MotionMonitor:
    """What calls for braking at once, whichever law flies."""

    def __init__(self) -> None:
        self._fast, self._overpowered = Lasting(), Lasting()

    def check_lift(self, command: float, slip: float, dt: float, limits: Limits) -> str:
        """`slip` is the vertical velocity less the reference's. PX4's own loop has more thrust."""
        rising = command <= -limits.down_accel and slip > _SLIP
        sinking = command >= limits.up_accel and slip < -_SLIP
        if self._overpowered.add(rising or sinking, dt) > _OVERPOWERED_S:
            return f"the aircraft {'rises' if rising else 'sinks'} with the command at its limit"
        return ""

    def check(
        self,
        fence: Fence,
        sample: Sample,
        drift: Sequence[float],
        dt: float,
        settings: FlightSettings,
    ) -> str:
        if side := fence.threatened(sample.p, sample.v, drift):
            return f"the aircraft is within stopping distance of the fence ({side})"
        limits, (vx, vy, vz) = settings.limits, sample.v
        excess = max(math.hypot(vx, vy) - limits.speed, abs(vz) - limits.vertical_speed)
        if self._fast.add(excess > settings.safety.speed_margin, dt) > 0.1:
            return f"the speed is {excess:.1f} m/s over its limit"
        return ""


class LawMonitor:
    """What shows that the adaptive law is not coping."""

    def __init__(self, controller: Controller, peaks: Envelope) -> None:
        self.healthy = True
        """Nothing is even near its threshold."""
        self._controller = controller
        # Feedforward never cancels a quick path exactly, and what is left swings with the path.
        self._path_swing = 0.3 * peaks.horizontal_accel, 0.3 * peaks.up_accel
        self._swings = (Swings(), Swings(), Swings())
        self._far, self._saturated = Lasting(), Lasting()

    def diverged(self, weight_norm: float) -> bool:
        controller = self._controller
        output = math.hypot(*controller.terms[NETWORK].tolist())
        return not (weight_norm <= 1.01 * controller.weight_bound and output < _WILD_OUTPUT)

    def check(
        self, error: float, correction: Sequence[float], dt: float, settings: FlightSettings
    ) -> str:
        """`correction` is the command less its feedforward."""
        safety, limits, saturated = settings.safety, settings.limits, self._controller.saturated
        # Tight limits clip an oscillation, so the amplitude that counts shrinks with them.
        level, upright = (safety.oscillation_accel + swing for swing in self._path_swing)
        level = min(level, 0.8 * limits.horizontal_accel)
        upright = min(upright, 0.4 * (limits.up_accel + limits.down_accel))
        x, y, z = self._swings
        swings = max(
            x.add(correction[0], level, dt),
            y.add(correction[1], level, dt),
            z.add(correction[2], upright, dt),
        )
        self.healthy = error < 0.5 * safety.max_error and swings < 2 and not saturated
        # Where the wind takes most of the limit, a gust takes the rest, and no law would do better.
        windy = math.hypot(*self._controller.trim[:2].tolist()) > 0.6 * limits.horizontal_accel
        if self._far.add(error > safety.max_error * (2.0 if windy else 1.0), dt) > 0.1:
            return f"the tracking error is {error:.2f} m, over safety.max_error"
        if swings >= _SWINGS:
            return "the command oscillates"
        if self._saturated.add(saturated, dt) > safety.saturation_s:
            return f"the command has been at its limits for {safety.saturation_s:g} s"
        return ""


class DownGuard:
    """Keeps PX4 from taking a hover in an updraught for a landing.

    Under acceleration control, an unbroken third of a second of low thrust without motion counts
    as ground contact, and PX4 then cuts the thrust. So a strong downward command is interrupted.
    """

    def __init__(self) -> None:
        self._pressing = self._relief = 0.0

    def floor(self, wanted: float, v: Sequence[float], dt: float, sustained: float) -> float:
        """The vertical command to send instead of `wanted`."""
        still = abs(v[2]) < 0.35 and math.hypot(v[0], v[1]) < 1.8
        self._pressing = self._pressing + dt if still and wanted < -sustained else 0.0
        self._relief = _RELIEF_S if self._pressing > _PRESS_S else self._relief - dt
        if self._relief <= 0.0:
            return wanted
        self._pressing = 0.0
        return max(wanted, -sustained)
