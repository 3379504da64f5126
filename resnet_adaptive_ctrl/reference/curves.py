"""Curves: functions from time to position, velocity, acceleration, jerk and snap.

A time of any shape gives that shape followed by (5, 3).
"""

import math
from collections.abc import Callable

import numpy as np

from ..numeric import Array

Time = float | Array
Curve = Callable[[Time], Array]
ORDERS = np.arange(5)


class Harmonics:
    """The sum over k of `amplitudes[k] * sin(rates[k] * t + phases[k])`."""

    def __init__(self, amplitudes: Array, rates: Array, phases: Array) -> None:
        self._amplitudes = amplitudes
        self._rates = rates
        self._gains = rates ** ORDERS[:, None]
        self._phases = phases + ORDERS[:, None] * math.pi / 2

    def __call__(self, time: Time) -> Array:
        angles = np.asarray(time)[..., None, None] * self._rates + self._phases
        motion: Array = (self._gains * np.sin(angles)) @ self._amplitudes
        return motion


class Monomials:
    """1, t, t², ... up to `degree` and their four derivatives, shaped (..., 5, degree + 1)."""

    def __init__(self, degree: int) -> None:
        self._powers = np.maximum(np.arange(degree + 1.0) - ORDERS[:, None], 0.0)
        self._factors = np.array(
            [[math.perm(n, k) for n in range(degree + 1)] for k in ORDERS], "d"
        )

    def __call__(self, time: Time) -> Array:
        values: Array = self._factors * np.asarray(time)[..., None, None] ** self._powers
        return values


_QUARTIC = Monomials(4)
_FACTORIALS = np.array([math.factorial(n) for n in ORDERS], float)


def taylor(dt: float) -> Array:
    """The matrix that takes position, ... snap to their values `dt` later."""
    return np.asarray(_QUARTIC(dt) / _FACTORIALS)


class Piecewise:
    """Polynomials between `breaks`, with ascending `coefficients` shaped (pieces, terms, 3)."""

    def __init__(self, breaks: Array, coefficients: Array, periodic: bool = False) -> None:
        self._starts = breaks[:-1]
        self._inner = breaks[1:-1]
        self._period = float(breaks[-1]) if periodic else None
        self._coefficients = coefficients
        self._monomials = Monomials(coefficients.shape[1] - 1)

    def __call__(self, time: Time) -> Array:
        if self._period:
            time = time % self._period
        piece = self._inner.searchsorted(time, "right")
        motion: Array = self._monomials(time - self._starts[piece]) @ self._coefficients[piece]
        return motion


def turned(points: Array, degrees: float) -> Array:
    """`points` turned about the vertical, from east towards north."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.asarray(points @ [[cos, sin, 0.0], [-sin, cos, 0.0], [0.0, 0.0, 1.0]])
