"""The speeds and accelerations that a reference may use."""

import math
from typing import NamedTuple

import numpy as np

from ..numeric import Array

_NAMES = (
    "horizontal speed",
    "vertical speed",
    "horizontal acceleration",
    "upward acceleration",
    "downward acceleration",
)
_ORDERS = (1, 1, 2, 2, 2)


class PlanError(ValueError):
    """The path cannot be flown as it is set. The message says what would make it flyable."""


class Envelope(NamedTuple):
    """Limits, or the peaks that a motion reaches. m/s and m/s²."""

    speed: float
    vertical_speed: float
    horizontal_accel: float
    up_accel: float
    down_accel: float

    @classmethod
    def of(cls, motion: Array) -> "Envelope":
        """The peaks of samples shaped (n, 5, 3)."""
        speed, accel = np.hypot(motion[:, 1:3, 0], motion[:, 1:3, 1]).max(axis=0).tolist()
        climb = float(np.abs(motion[:, 1, 2]).max())
        lift = motion[:, 2, 2]
        return cls(speed, climb, accel, max(float(lift.max()), 0.0), max(-float(lift.min()), 0.0))

    def slowdown(self, peaks: "Envelope") -> float:
        """How many times slower a motion with these peaks must go to fit; up to 1 fits."""
        return max(self._slowdowns(peaks))

    def excess(self, peaks: "Envelope") -> str:
        """The limit that `peaks` press hardest, in words."""
        index = int(np.argmax(self._slowdowns(peaks)))
        unit = "m/s" if _ORDERS[index] == 1 else "m/s²"
        return f"{peaks[index]:.3g} {unit} of {_NAMES[index]} where {self[index]:.3g} is allowed"

    def _slowdowns(self, peaks: "Envelope") -> list[float]:
        return [
            math.pow(peak / limit, 1 / order)
            for peak, limit, order in zip(peaks, self, _ORDERS, strict=True)
        ]
