"""Conversions between ROS 2's messages, PX4's frames and our arrays.

Each conversion between east-north-up and north-east-down is its own inverse.
"""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..numeric import Array

_HALF_ROOT = math.sqrt(0.5)


def vector_of(message: Any) -> Array:
    return np.array((message.x, message.y, message.z))


def fill(message: Any, values: Iterable[float]) -> None:
    """Set x, y, z and, for a quaternion, w."""
    for name, value in zip("xyzw", values, strict=False):
        setattr(message, name, float(value))


def seconds_of(stamp: Any) -> float:
    """A Time or Duration message, in seconds."""
    return float(stamp.sec + 1e-9 * stamp.nanosec)


def set_stamp(stamp: Any, seconds: float) -> None:
    stamp.sec, stamp.nanosec = divmod(round(seconds * 1e9), 1_000_000_000)


def rotated(attitude: Array, vector: Array) -> Array:
    """Turn `vector` by the quaternion x, y, z, w. NaN passes through, for the monitors to see."""
    x, y, z, w = attitude.tolist()
    a, b, c = vector.tolist()
    u, v, t = 2 * (y * c - z * b), 2 * (z * a - x * c), 2 * (x * b - y * a)
    return np.array(
        (a + w * u + y * t - z * v, b + w * v + z * u - x * t, c + w * t + x * v - y * u)
    )


def swapped(vector: Array) -> Array:
    """East-north-up to north-east-down, or back."""
    return np.array((vector[1], vector[0], -vector[2]), dtype=float)


def swapped_yaw(yaw: float) -> float:
    """Anticlockwise from east to clockwise from north, or back."""
    return math.remainder(math.pi / 2 - yaw, math.tau)


def swapped_attitude(attitude: Iterable[float]) -> Array:
    """Forward-left-up in ENU to forward-right-down in NED, or back. Both are x, y, z, w."""
    x, y, z, w = map(float, attitude)
    return np.array([_HALF_ROOT * part for part in (x + y, x - y, w - z, w + z)])
