"""Follows a live target or a planner, and stops when it can no longer be trusted."""

import math

import numpy as np

from ..numeric import Array
from .envelope import Envelope, PlanError
from .estimator import Estimator, adaptive_bank
from .guide import Guide, Stage
from .heading import Heading
from .settings import TargetSettings
from .shaper import Shaper
from .target import TargetFeed

_FADE_IN_S = 2.0
_CAUGHT = 0.25  # m and m/s from the goal, at which the path begins
_LONGEST_ENTRY_S = 120.0
_OUTRUN = 10.0  # m lost on the goal
_AT_REST = 0.005  # of every derivative
_TOLERANCE = 0.3  # m that the goal may stray beyond the fence, as noise takes it


class LiveGuide(Guide):
    live = True

    def __init__(
        self,
        settings: TargetSettings,
        feed: TargetFeed,
        envelope: Envelope,
        start: Array,
        velocity: Array,
        heading: Heading,
        seconds: float,
    ) -> None:
        if problem := feed.problem():
            raise PlanError(problem)
        super().__init__(start, heading)
        self.seconds, self.peaks = seconds, envelope
        self._feed, self._breaks = feed, feed.breaks
        self._first = feed.at()[0] - start
        self._shaper = Shaper(velocity, envelope, settings.command_rate)
        self._time = self._on_path = 0.0
        self._nearest = math.inf

    def _advance(self, now: float, dt: float) -> Array:
        self._time += dt
        if self.stage in (Stage.ENTRY, Stage.PATH):
            self.reason = self._follow(now, dt)
            if self.reason:
                self.stop()
        if self.stage is Stage.PATH:
            self._on_path += dt
            if self._on_path > max(self.seconds, 1.5 * dt):
                self.stop()
        elif self.stage is Stage.STOP:
            self._shaper.brake(dt)
            if np.abs(self._shaper.motion[1:]).max() < _AT_REST:
                self._shaper.motion[1:] = 0.0
                self.stage = Stage.DONE
        return self._shaper.motion.copy()

    def _follow(self, now: float, dt: float) -> str:
        """Take one step, or say why not."""
        feed = self._feed
        if problem := feed.fault if feed.breaks != self._breaks else feed.problem(now):
            return problem
        goal = feed.at(now - dt)  # the reference is still that of the last tick
        goal[0] -= self.centre
        low, high = box = np.array(self.fence) - self.centre
        if not ((goal[0] > low - _TOLERANCE) & (goal[0] < high + _TOLERANCE)).all():
            east, north, up = goal[0] + self.centre
            return (
                f"the {feed.name} leads outside the fence, to ({east:.1f}, {north:.1f}, {up:.1f})"
            )
        distance = math.dist(goal[0], self._shaper.motion[0])
        self._nearest = min(self._nearest, distance)
        if distance > self._nearest + _OUTRUN * (2 if self.stage is Stage.ENTRY else 1):
            return f"the {feed.name} is faster than the limits allow"
        if self.stage is Stage.ENTRY:
            if self._time > _LONGEST_ENTRY_S:
                return f"the {feed.name} was not reached in {_LONGEST_ENTRY_S:g} s"
            if max(distance, math.dist(goal[1], self._shaper.motion[1])) < _CAUGHT:
                self.stage = Stage.PATH
        self._shaper.follow(goal, box, dt, min(self._time / _FADE_IN_S, 1.0))
        return ""

    def stop(self) -> None:
        if self.stage is not Stage.DONE:
            self.stage = Stage.STOP

    def shift(self, offset: Array) -> None:
        super().shift(offset)
        self.fence = self.fence[0] + offset, self.fence[1] + offset

    @property
    def bounds(self) -> tuple[Array, Array]:
        points = self.outline()
        return points.min(axis=0), points.max(axis=0)

    def describe(self) -> str:
        east, north, up = self._first.round(1) + 0.0  # without a "-0.0"
        return (
            f"a live {self._feed.name}, for {self.seconds:.0f} s at up to "
            f"{self.peaks.speed:g} m/s; from the start it now leads {east:.1f} m east, "
            f"{north:.1f} m north and {up:.1f} m up"
        )

    def outline(self) -> Array:
        return np.array([self.centre, self.centre + self._first])


def warm_up() -> None:
    """Compile the kernels, which must not happen in flight."""
    Estimator(adaptive_bank(False), 0.0, np.zeros(3)).update(0.1, [np.zeros(3)])
    Shaper(np.zeros(3), Envelope(1.0, 1.0, 1.0, 1.0, 1.0), 1.0).brake(0.02)
