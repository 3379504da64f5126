"""A path that is known beforehand, surveyed once so that planning a flight on it is quick."""

import math
from collections.abc import Callable

import numpy as np

from .curves import Curve
from .envelope import Envelope

_CHUNK = 20_000  # samples surveyed at once, which bounds the memory
_OUTLINE_POINTS = 2000
_EDGE_S = 0.5  # of a course that ends; always flown slowly, on ramps that are checked apart


class Course:
    """A curve about its own origin, which repeats every `seconds` or ends after them.

    `advice` says what to set to fly it a given number of times slower. `step` is a spacing in
    time that resolves the curve.
    """

    def __init__(
        self,
        name: str,
        curve: Curve,
        seconds: float,
        periodic: bool,
        step: float,
        advice: Callable[[float], str],
    ) -> None:
        self.name = name
        self.curve = curve
        self.lap_s = seconds if periodic else None
        self.end = math.inf if periodic else seconds
        self.advice = advice
        count = max(math.ceil(seconds / step), 8) + 1
        edge = 0.0 if periodic else min(_EDGE_S, seconds / 4)
        peaks: list[Envelope] = []
        corners = []
        for times in np.array_split(np.linspace(0.0, seconds, count), math.ceil(count / _CHUNK)):
            motion = curve(times)
            flown = (times >= edge) & (times <= seconds - edge)
            peaks += [Envelope.of(motion[flown])] if flown.any() else []
            corners += [motion[:, 0].min(axis=0), motion[:, 0].max(axis=0)]
        self.peaks = Envelope(*np.max(peaks, axis=0).tolist())
        self.low, self.high = np.min(corners, axis=0), np.max(corners, axis=0)
        points = min(count, _OUTLINE_POINTS)
        self.outline = curve(np.linspace(0, seconds, points, dtype=np.float64))[:, 0]
