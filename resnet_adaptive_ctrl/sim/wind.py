"""Steady, gusty and recorded wind."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..numeric import Array
from ..reference.track_file import read_track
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
    file: str = setting("", "CSV of time, x, y, z in m/s, added from a row chosen by the seed.")


class WindField:
    """The wind over time."""

    def __init__(self, wind: Wind, rng: np.random.Generator) -> None:
        self._mean = np.array(wind.mean, dtype=float)
        sigma = wind.gust * np.array([1.0, 1.0, _VERTICAL_SHARE])
        self._gusts = Wander(sigma, wind.gust_s, _SMALLEST_EDDY_S, rng) if wind.gust else None
        self._recorded = read_track(Path(wind.file), units={"mps": 1.0}) if wind.file else None
        self._start = rng.uniform() * self._recorded[0][-1] if self._recorded else 0.0

    def at(self, time: float) -> Array:
        """The air's velocity at `time`, which never decreases."""
        air = self._mean
        if self._gusts:
            air = air + self._gusts.at(time)
        if self._recorded:
            times, velocities = self._recorded
            # Played forwards and then backwards, so that it never jumps.
            place = abs(math.remainder(self._start + time, 2.0 * times[-1]))
            row = max(int(times.searchsorted(place)), 1)
            part = (place - times[row - 1]) / (times[row] - times[row - 1])
            air = air + (1.0 - part) * velocities[row - 1] + part * velocities[row]
        return air
