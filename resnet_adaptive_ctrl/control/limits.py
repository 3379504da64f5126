"""The limits that every command obeys."""

import math

from ..numeric import Array, kernel

_BRAKING_SHARE = 0.3  # of the limit; the rest is for wind, lag and the path itself


@kernel
def limit(accel: Array, horizontal: float, up: float, down: float) -> bool:
    """Clip `accel` in place, keeping its horizontal direction. Return whether it was clipped."""
    norm = math.hypot(accel[0], accel[1])
    clipped = norm > horizontal or not -down <= accel[2] <= up
    if norm > horizontal:
        scale = horizontal / norm * (1.0 - 1e-15)  # rounding must not put it back outside
        accel[0] *= scale
        accel[1] *= scale
    accel[2] = min(max(accel[2], -down), up)
    return clipped


@kernel
def pursued_share(error: Array, axis: int, closing_rate: float, limits: Array) -> float:
    """The share of a position `error` to act on, so as to close it no faster than can be braked.

    `closing_rate` is the speed that the law asks for per metre. `limits` is as in `Limits`.
    """
    if axis < 2:
        distance, accel, speed = math.hypot(error[0], error[1]), limits[0], limits[3]
    else:
        distance, accel, speed = abs(error[2]), min(limits[1], limits[2]), limits[4]
    allowed = min(math.sqrt(2.0 * _BRAKING_SHARE * accel * distance), speed)
    return float(min(allowed / max(closing_rate * distance, 1e-12), 1.0))
