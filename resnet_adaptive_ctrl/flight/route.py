"""Plan what to follow from a hover point, and fit the fence around it."""

from typing import NamedTuple

import numpy as np

from ..control.settings import Limits
from ..numeric import Array
from ..reference.guide import Guide
from ..reference.plan import Envelope, PlanError, plan
from ..reference.target import TargetFeed
from .fence import Fence, stopping_room
from .settings import FlightSettings

_PATH_SHARE = 0.8  # of the acceleration limits; the rest is kept for wind and feedback
_FLOOR_SHARE = 0.5  # of `min_height`: the floor never lies lower


class Route(NamedTuple):
    guide: Guide
    fence: Fence
    start: Array
    yaw: float


def envelope(limits: Limits) -> Envelope:
    """What a path may ask of the aircraft."""
    accels = (limits.horizontal_accel, limits.up_accel, limits.down_accel)
    return Envelope(limits.speed, limits.vertical_speed, *(_PATH_SHARE * a for a in accels))


def plan_route(
    settings: FlightSettings, hover: Array, yaw: float, ground: float | None, target: TargetFeed
) -> Route:
    """Raises `PlanError`, saying what to change, if the path cannot be flown from `hover`."""
    safety = settings.safety
    guide = plan(settings, envelope(settings.limits), hover, np.zeros(3), yaw, target)
    margin = np.array((safety.fence_margin, safety.fence_margin, safety.fence_vertical_margin))
    fixed_low, fixed_high = np.array(safety.fence_low), np.array(safety.fence_high)
    lowest = -np.inf if ground is None else ground + safety.min_height
    low, high = (hover - safety.range, hover + safety.range) if guide.live else guide.bounds
    room = stopping_room(guide.peaks, high - low, safety)
    if guide.live:
        inset = room + 0.5 * margin
        low, high = np.maximum(low, fixed_low + inset), np.minimum(high, fixed_high - inset)
        low[2] = hover[2] - margin[2] if ground is None else max(low[2], lowest + room[2])
        guide.fence = low, high = np.minimum(low, hover), np.maximum(high, hover)
    if low[2] < lowest - 1e-6:
        raise PlanError(
            f"the flight comes down to {low[2] - lowest + safety.min_height:.1f} m above the "
            f"ground, below safety.min_height ({safety.min_height:g} m); start or fly higher"
        )
    needed = (hover, hover) if guide.live else (low - room, high + room)
    for axis, name in enumerate("xyz"):
        if needed[0][axis] < fixed_low[axis] or needed[1][axis] > fixed_high[axis]:
            raise PlanError(
                f"the path and its stopping distance need {name} from {needed[0][axis]:.1f} to "
                f"{needed[1][axis]:.1f} m, outside the fence ({fixed_low[axis]:g} to "
                f"{fixed_high[axis]:g} m); move or shrink the path, or change safety.fence_low "
                "and safety.fence_high"
            )
    low, high = low - room - margin, high + room + margin
    low[2] = max(low[2], lowest - (1.0 - _FLOOR_SHARE) * abs(safety.min_height))
    return Route(guide, Fence(low, high, safety), hover, yaw)
