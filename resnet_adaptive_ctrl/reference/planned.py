"""A planner's timed points as a motion."""

from typing import Literal

import numpy as np

from ..numeric import Array
from .curves import Curve, Piecewise, Time, taylor

_COAST_S = 0.5  # how long the first point's velocity holds before its time
_DENSE_S = 0.6  # points closer than this are samples of a motion, others places to pass
_FINEST_S = 0.1  # closer points would only add their rounding to the derivatives
# Coefficients 3 to 5 of a quintic over one second, from what its first three miss at the end.
_HERMITE = np.array([[10.0, -4.0, 0.5], [-15.0, 7.0, -1.0], [6.0, -3.0, 0.5]])


class Planned:
    """Two or more points. `rows` holds their positions, then perhaps derivatives."""

    def __init__(self, times: Array, rows: list[Array]) -> None:
        self.began, self.time = float(times[0]), float(times[-1])
        times = times - self.began
        self._curve = (_sampled if times[-1] < _DENSE_S * (len(times) - 1) else _joined)(
            times, rows
        )

    def at(self, time: float) -> Array:
        """Position, velocity, ... snap. Beyond its points the plan coasts."""
        within = min(max(time, self.began), self.time)
        motion = self._curve(within - self.began)
        if time != within:
            motion[0] += motion[1] * max(time - within, -_COAST_S)
            motion[2:] = 0.0
        return motion


def _sampled(times: Array, rows: list[Array]) -> Curve:
    """Blends the Taylor series of the points on both sides.

    A polynomial through them would turn slightly inconsistent derivatives into huge ones.
    """
    while len(rows) > 1 and not rows[-1].any():  # left at the message's default
        rows = rows[:-1]
    kept = np.unique(times // _FINEST_S, return_index=True)[1]
    kept = np.r_[kept[: max(len(kept) - 1, 1)], len(times) - 1]
    times, points = times[kept], _completed(times[kept], [row[kept] for row in rows], 5)

    def curve(time: Time) -> Array:
        after = min(max(int(times.searchsorted(time)), 1), len(times) - 1)
        since, until = float(time - times[after - 1]), float(times[after] - time)
        motion: Array = until * taylor(since) @ points[after - 1]
        motion += since * taylor(-until) @ points[after]
        return motion / (since + until)

    return curve


def _joined(times: Array, rows: list[Array]) -> Curve:
    """Quintics that meet each point's position, velocity and acceleration."""
    points = _completed(times, rows, 3)
    scale = np.diff(times)[:, None, None] ** np.arange(6.0)[:, None]
    start, end = points[:-1] * scale[:, :3], points[1:] * scale[:, :3]
    missed = end - taylor(1.0)[:3, :3] @ start
    start[:, 2] /= 2
    return Piecewise(times, np.hstack([start, _HERMITE @ missed]) / scale)


def _completed(times: Array, rows: list[Array], count: int) -> Array:
    """The points shaped (n, count, 3), with finite differences for the missing derivatives."""
    while len(rows) < count:
        order: Literal[1, 2] = 2 if len(times) > 2 else 1
        rows = [*rows, np.gradient(rows[-1], times, axis=0, edge_order=order)]
    return np.stack(rows, axis=1)
