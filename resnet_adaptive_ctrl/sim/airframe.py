"""An aircraft as the simulator sees it: its response, its estimator and its link."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml

from ..schema import SettingError, setting, updated, values
from ..settings_file import read_settings

_FOLDER = Path(__file__).parent / "airframes"
AIRFRAMES = tuple(sorted(path.stem for path in _FOLDER.glob("*.yaml")))


@dataclass(frozen=True)
class Airframe:
    """The defaults are PX4's x500 in Gazebo, with its GPS delay set rightly."""

    attitude_gain: float = setting(4.45, "Attitude P gain, the inverse of its lag, 1/s.", 1.0, 30.0)
    rate_lag_s: float = setting(0.052, "Lag of the body-rate loop, s.", 0.005, 0.3)
    delay_s: float = setting(0.009, "Delay from a setpoint to the autopilot, s.", 0.0, 0.5)
    max_tilt_deg: float = setting(45.0, "Tilt limit, degrees.", 5.0, 80.0)
    decoupled: bool = setting(True, "MPC_ACC_DECOUPLE: tilt ignores the vertical setpoint.")
    motor_lag_s: float = setting(0.025, "Lag of the thrust, s.", 0.005, 0.3)
    lift_gain: float = setting(1.6, "Vertical acceleration per unit of command.", 0.2, 4.0)
    lift_curve: float = setting(0.64, "Quadratic term of the thrust curve.", 0.0, 2.0)
    lift_bias: float = setting(0.0, "Lift that the autopilot never learns of, m/s².", -5.0, 5.0)
    hover_thrust: float = setting(0.727, "Normalised thrust that hovers.", 0.15, 0.9)
    hover_thrust_setting: float = setting(0.6, "MPC_THR_HOVER.", 0.1, 0.9)
    hover_estimator: bool = setting(True, "Whether the autopilot estimates the hover thrust.")
    drag: float = setting(0.135, "Drag in the rotor plane, 1/s.", 0.0, 3.0)
    axial_drag: float = setting(0.0, "Drag along the thrust axis, 1/s.", 0.0, 3.0)
    body_drag: float = setting(0.0, "Quadratic drag, 1/m.", 0.0, 0.5)
    skew_s: float = setting(0.0, "How far the position estimate leads the truth, s.", -0.3, 0.3)
    velocity_skew_s: float = setting(0.0, "Likewise for slow changes of velocity, s.", -0.3, 0.3)
    position_wander: float = setting(0.02, "Slow error of the position estimate, m.", 0.0, 2.0)
    velocity_wander: float = setting(0.012, "Slow error of the velocity estimate, m/s.", 0.0, 2.0)
    attitude_wander: float = setting(0.001, "Slow error of the tilt estimate, rad.", 0.0, 0.1)
    position_noise: float = setting(0.0002, "White error of the position estimate, m.", 0.0, 0.5)
    velocity_noise: float = setting(0.0005, "White error of the velocity estimate, m/s.", 0.0, 0.5)
    attitude_noise: float = setting(0.0001, "White error of the tilt estimate, rad.", 0.0, 0.1)
    odometry_hz: float = setting(50.0, "Rate of the odometry, Hz.", 0.5, 400.0)
    jitter_s: float = setting(0.002, "How early or late a sample may be, s.", 0.0, 0.1)


ENVELOPE = {
    "attitude_gain": (2.8, 8.0),
    "delay_s": (0.0, 0.12),
    "lift_gain": (0.7, 1.8),
    "lift_bias": (-2.6, 2.6),
    "drag": (0.1, 0.9),
    "skew_s": (0.0, 0.11),
    "odometry_hz": (30.0, 100.0),
}
"""The airframes that the default law must fly with one tuning."""


def envelope_airframe(**chosen: float) -> Airframe:
    """An airframe with a straight thrust curve and thrust to spare, for `ENVELOPE`'s values."""
    plain = Airframe(lift_curve=0.0, hover_thrust=0.45, hover_thrust_setting=0.45, jitter_s=0.003)
    return updated(plain, chosen)


def random_airframe(rng: np.random.Generator) -> Airframe:
    """An airframe drawn evenly from `ENVELOPE`, with some variety beyond it."""
    chosen = {name: rng.uniform(*span) for name, span in ENVELOPE.items()}
    return envelope_airframe(
        rate_lag_s=rng.uniform(0.03, 0.06),
        motor_lag_s=rng.uniform(0.015, 0.04),
        axial_drag=chosen["drag"] * rng.uniform(0.0, 0.5),
        velocity_skew_s=chosen["skew_s"] * rng.uniform(),
        **chosen,
    )


def load_airframe(source: str | os.PathLike[str]) -> Airframe:
    """A built-in airframe by name, or a YAML file; what a file leaves out is the x500's."""
    name = str(source).lower()
    if name not in AIRFRAMES and not Path(source).suffix and not Path(source).exists():
        raise SettingError(f"{source} is neither a file nor an airframe ({', '.join(AIRFRAMES)})")
    changes = read_settings(_FOLDER / f"{name}.yaml" if name in AIRFRAMES else source)
    try:
        return updated(Airframe(), changes)
    except SettingError as error:
        raise SettingError(f"{source}: {error}") from None


def save_airframe(path: str | os.PathLike[str], airframe: Airframe, comment: str = "") -> None:
    """Write a file that `load_airframe` reads, with `comment` at its top."""
    heading = "".join(f"# {line}\n" for line in comment.splitlines())
    Path(path).write_text(heading + yaml.safe_dump(values(airframe), sort_keys=False), "utf-8")
