"""Play a target that reports late and noisily."""

from collections.abc import Callable

import numpy as np

from ..numeric import Array
from ..reference.target import TargetFeed
from .scenario import PlayedTarget


class TargetPlayer:
    def __init__(
        self, motion: Callable[[float], Array], model: PlayedTarget, rng: np.random.Generator
    ) -> None:
        self.motion = motion
        self._model, self._rng = model, rng
        self._next = 0.0  # when the next report is measured

    def play(self, time: float, now: float, feed: TargetFeed | None, frame: str) -> None:
        """Give `feed` the reports that have arrived by `time`; without one they are lost."""
        model = self._model
        while (age := time - self._next) >= model.delay_s:
            if feed:
                rows = self.motion(self._next)
                position = rows[0] + model.noise * self._rng.standard_normal(3)
                feed.observe(now, age, frame, position, rows[1] if model.reports_velocity else None)
            self._next += 1.0 / model.rate_hz
