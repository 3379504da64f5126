"""The limits that every command obeys."""

import math

from ..numeric import Array, kernel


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
