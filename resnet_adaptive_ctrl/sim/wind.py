"""Steady, gusty and recorded wind."""

from dataclasses import dataclass

import numpy as np

from ..numeric import Array
from ..schema import setting
from .noise import Wander

_VERTICAL_SHARE = 0.5  # near the ground, vertical gusts are about half as strong
_SMALLEST_EDDY_S = 0.1  # an aircraft averages out anything quicker


@dataclass(frozen=True)
class Wind:
    mean: tuple[float, ...] = setting(
        (0.0, 0.0, 0.0), "Velocity of the air: east, north, up, m/s.", -30.0, 30.0, length=3
    )
    gust: float = setting(0.0, "Deviation of the gusts on each horizontal axis, m/s.", 0.0, 10.0)
    gust_s: float = setting(2.0, "How long a gust lasts, s.", 0.2, 10.0)
    file: str = setting("", "CSV of time, x, y, z in m/s, added to the rest and repeated.")


class WindField:
    """The wind over time."""

    def __init__(self, wind: Wind, rng: np.random.Generator) -> None:
        self._mean = np.array(wind.mean, dtype=float)
        sigma = wind.gust * np.array([1.0, 1.0, _VERTICAL_SHARE])
        self._gusts = Wander(sigma, wind.gust_s, _SMALLEST_EDDY_S, rng) if wind.gust else None

    def at(self, time: float) -> Array:
        """The air's velocity at `time`, which never decreases."""
        air = self._mean
        if self._gusts:
            air = air + self._gusts.at(time)
        return air
