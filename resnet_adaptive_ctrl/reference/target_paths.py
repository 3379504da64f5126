"""True motions for a simulated target, on the ground plane and starting at the origin."""

import functools
import math

import numpy as np

from ..numeric import Array
from .curves import Curve, Piecewise, turned
from .figures import eight
from .settings import PathSettings

TARGET_PATHS = ("eight", "car")
_STEP = 0.05  # s
_CAR_SECONDS = 420.0  # then it parks


@functools.lru_cache(maxsize=8)
def target_path(name: str, lap_s: float = 20.0, seed: int = 0) -> Curve:
    """The motion as a function of time: rows are position, velocity, ... snap.

    `lap_s` is the eight's lap time, and `seed` chooses the car's route.
    """
    if name == "eight":
        return eight(PathSettings(lap_s=lap_s)).curve
    if name == "car":
        return _car(np.random.default_rng(seed))
    raise ValueError(f"a target's path must be one of {', '.join(TARGET_PATHS)}, not {name!r}")


def _car(rng: np.random.Generator) -> Curve:
    """A driver who picks a new speed and curvature every few seconds, within about 20 m.

    Speeds are 1 to 4 m/s, with up to 1 m/s² along the road and 2 m/s² across it.
    """
    position, velocity, accel = np.zeros((3, 3))
    speed = bearing = curvature = push = next_choice = 0.0
    pieces: list[Array] = []
    for step in range(round(_CAR_SECONDS / _STEP)):
        time = step * _STEP
        if time >= next_choice:
            next_choice = time + rng.uniform(2.0, 5.0)
            wanted_speed = rng.uniform(1.0, 4.0)
            wanted_curvature = rng.choice([-1, 0, 1]) * rng.uniform(0.08, 0.3)
        steer = float(wanted_curvature)
        if math.hypot(*position) > 8.0:
            home = math.remainder(math.atan2(-position[1], -position[0]) - bearing, math.tau)
            steer = max(-0.3, min(0.3, 0.3 * home))
        grip = 2.0 / max(speed, 1.0) ** 2
        curvature += (max(-grip, min(grip, steer)) - curvature) * _STEP / 0.6
        parking = time > _CAR_SECONDS - 10.0
        push += (max(-1.0, min(1.0, wanted_speed * (not parking) - speed)) - push) * _STEP / 0.25
        speed += push * _STEP
        bearing += speed * curvature * _STEP
        wanted = turned(np.array([push, speed**2 * curvature, 0.0]), math.degrees(bearing))
        drift = turned(np.array([speed, 0.0, 0.0]), math.degrees(bearing)) - velocity
        jerk = (wanted + 0.5 * drift - accel) / _STEP
        pieces.append(np.array([position, velocity, accel / 2, jerk / 6]))
        position = position + _STEP * (velocity + _STEP * (accel / 2 + _STEP * jerk / 6))
        velocity = velocity + _STEP * (accel + _STEP * jerk / 2)
        accel = accel + _STEP * jerk
    pieces.append(np.array([position, *np.zeros((3, 3))]))
    return Piecewise(np.arange(len(pieces) + 1, dtype=float) * _STEP, np.array(pieces))
