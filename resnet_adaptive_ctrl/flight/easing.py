"""Let an offset or a velocity die away without a jerk."""

import math

import numpy as np
from numpy.polynomial import Polynomial

from ..numeric import Array

# From 1 to 0 on [0, 1], flat to the third derivative at both ends. Rows: it and four derivatives.
_FADE = Polynomial((1, 0, 0, 0, -35, 84, -70, 20))
_ROWS = np.array([np.pad(_FADE.deriv(order).coef, (0, order)) for order in range(5)])
_POWERS, _ORDERS = np.arange(8.0), np.arange(5.0)


class Fade:
    """An offset that goes to zero in `seconds`."""

    def __init__(self, offset: Array, seconds: float) -> None:
        self.left = self._seconds = seconds
        self._scaled = offset / seconds ** _ORDERS[:, None]

    def advance(self, dt: float) -> Array:
        """The offset and its four derivatives, as rows."""
        self.left = max(self.left - dt, 0.0)
        shape = _ROWS @ (1.0 - self.left / self._seconds) ** _POWERS
        rows: Array = shape[:, None] * self._scaled
        return rows


class Slowdown:
    """A velocity that goes to zero along half a cosine, decelerating by at most `accel`."""

    def __init__(self, velocity: Array, accel: float) -> None:
        self._velocity = velocity
        self.left = self._seconds = max(0.5 * math.pi * math.hypot(*velocity) / accel, 0.2)

    @property
    def distance(self) -> Array:
        """The whole way to the stop."""
        return 0.5 * self._seconds * self._velocity

    def advance(self, dt: float) -> tuple[Array, Array]:
        """The velocity and the acceleration."""
        self.left = max(self.left - dt, 0.0)
        angle = math.pi * self.left / self._seconds
        slope = -0.5 * math.pi / self._seconds * math.sin(angle)
        return self._velocity * (0.5 - 0.5 * math.cos(angle)), self._velocity * slope
