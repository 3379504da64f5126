"""Settings of the flight loop."""

from dataclasses import dataclass

from ..control.settings import ControlSettings
from ..reference.settings import ReferenceSettings
from ..schema import setting

FAR = 100_000.0


@dataclass(frozen=True)
class PhaseSettings:
    arm: bool = setting(False, "Let ~/start arm the aircraft and take off.")
    height: float = setting(2.5, "Take-off height above the ground, m.", 1.0, 120.0)
    finish: str = setting("land", "Mode to end in.", choices=("land", "hold"), live=True)


@dataclass(frozen=True)
class SafetySettings:
    strict: bool = setting(
        False, "Refuse to start, rather than warn, when a check cannot be made or is doubtful."
    )
    parameters_checked: bool = setting(
        False, "PX4's failsafe parameters were checked by hand, so the link need not read them."
    )
    min_odometry_hz: float = setting(20.0, "Lowest odometry rate to start with, Hz.", 10.0, 100.0)
    odometry_timeout_s: float = setting(
        0.12, "Time without usable odometry that leads to braking, s.", 0.05, 0.45
    )
    tick_budget_s: float = setting(0.015, "Longest computing time of a tick, s.", 0.001, 0.05)
    start_battery: float = setting(0.3, "Lowest battery charge to start with, 0 to 1.", 0.0, 1.0)
    low_battery: float = setting(0.2, "Battery charge that ends the flight, 0 to 1.", 0.0, 1.0)
    max_error: float = setting(
        1.0, "Tracking error that leads to the fallback law, m.", 0.05, 20.0, live=True
    )
    speed_margin: float = setting(
        1.0, "Speed above the limits that leads to braking, m/s.", 0.1, 10.0, live=True
    )
    saturation_s: float = setting(
        5.0, "Time at the limits that leads to the fallback law, s.", 0.2, 60.0, live=True
    )
    oscillation_accel: float = setting(
        1.5, "Amplitude of a swinging command that counts as oscillation, m/s².", 0.1, 10.0
    )
    position_jump: float = setting(
        0.25, "Smallest position step that counts as an estimator jump, m.", 0.05, 10.0
    )
    sustained_down_accel: float = setting(
        2.4,
        "Largest unbroken downward command while hovering, m/s². More looks like a landing to PX4.",
        0.5,
        10.0,
    )
    min_height: float = setting(
        0.5, "Least height of the path above the take-off ground, m.", -1000.0, 120.0
    )
    fence_margin: float = setting(
        10.0, "Room beside the path and its stopping distance, for error and wind, m.", 0.2, 1000.0
    )
    fence_vertical_margin: float = setting(1.5, "The same above and below the path, m.", 0.2, 100.0)
    fence_low: tuple[float, ...] = setting(
        (-FAR, -FAR, -FAR), "Low corner of a fixed fence, local frame, m.", -FAR, FAR, length=3
    )
    fence_high: tuple[float, ...] = setting(
        (FAR, FAR, FAR), "High corner of a fixed fence, local frame, m.", -FAR, FAR, length=3
    )
    range: float = setting(
        100.0, "How far from the start a target or planner may lead, along each axis, m.", 1.0, FAR
    )
    brake_accel: float = setting(
        5.0, "Deceleration that the autopilot can be relied on for, m/s².", 0.5, 10.0
    )


@dataclass(frozen=True)
class FlightSettings(ReferenceSettings, ControlSettings):
    flight: PhaseSettings = PhaseSettings()
    safety: SafetySettings = SafetySettings()
