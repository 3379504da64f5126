"""What the flight loop follows: one reference a tick, from the start to a final hover."""

import math
from abc import ABC, abstractmethod
from enum import Enum

import numpy as np

from ..numeric import Array
from .course import Course
from .curves import Curve
from .envelope import Envelope
from .heading import Heading
from .journey import Journey

_COMPASS = (
    *("east", "north-east", "north", "north-west"),
    *("west", "south-west", "south", "south-east"),
)


class Stage(Enum):
    ENTRY = "entry"
    PATH = "path"
    STOP = "stop"
    DONE = "done"


class Guide(ABC):
    """Positions are in the local frame."""

    seconds: float  # planned time on the path
    peaks: Envelope  # the most that the planned flight asks for
    lap_s: float | None = None
    live = False  # whether it follows what is not known beforehand

    def __init__(self, centre: Array, heading: Heading) -> None:
        self.centre = centre
        self.stage = Stage.ENTRY
        self.reason = ""  # why it stopped by itself
        self.fence = (np.full(3, -math.inf), np.full(3, math.inf))
        self._heading = heading

    @property
    def yaw(self) -> float:
        """The heading to command, from east towards north."""
        return self._heading.yaw

    @yaw.setter
    def yaw(self, yaw: float) -> None:
        self._heading.rebase(yaw)

    def advance(self, now: float, dt: float) -> Array:
        """Move on by `dt` and return a new array of position, velocity, ... snap."""
        motion = self._advance(now, dt)
        motion[0] += self.centre
        self._heading.advance(motion, dt)
        return motion

    def shift(self, offset: Array) -> None:
        """Move the whole reference, as after a jump of the local frame."""
        self.centre = self.centre + offset

    @abstractmethod
    def _advance(self, now: float, dt: float) -> Array:
        """The next reference as a new array, relative to the centre."""

    @abstractmethod
    def stop(self) -> None:
        """Slow smoothly to a hover from now on."""

    @property
    @abstractmethod
    def bounds(self) -> tuple[Array, Array]:
        """The lowest and highest corner of all that is known of the flight."""

    @abstractmethod
    def describe(self) -> str:
        """The footprint and the direction, in words."""

    @abstractmethod
    def outline(self) -> Array:
        """Points along the path, shaped (n, 3)."""


class CourseGuide(Guide):
    """Flies a journey along a course whose origin is at `origin`."""

    def __init__(
        self, course: Course, journey: Journey, origin: Array, start: Array, heading: Heading
    ) -> None:
        self._middle = (course.low + course.high) / 2
        super().__init__(origin + self._middle, heading)
        self.lap_s = course.lap_s
        self.peaks = journey.peaks
        self.seconds = journey.leaving - journey.joined
        self._course = course
        self._journey = journey
        self._start = start - origin
        self._curve: Curve = journey
        self._end = journey.end
        self._time = 0.0

    def _advance(self, now: float, dt: float) -> Array:
        self._time = min(self._time + float(dt), self._end)
        # One stage a tick, so that the shortest flight still has a tick on the path.
        if self.stage is Stage.ENTRY and self._time >= self._journey.joined:
            self.stage = Stage.PATH
        elif self.stage is Stage.PATH and self._time >= self._journey.leaving:
            self.stage = Stage.STOP
        elif self.stage is Stage.STOP and self._time >= self._end:
            self.stage = Stage.DONE
        motion = self._curve(self._time)
        motion[0] -= self._middle
        return motion

    def stop(self) -> None:
        if self.stage in (Stage.ENTRY, Stage.PATH):
            self._curve, self._end = self._journey.stop(self._time)
            self.stage = Stage.STOP

    @property
    def bounds(self) -> tuple[Array, Array]:
        origin = self.centre - self._middle
        return origin + self._journey.low, origin + self._journey.high

    def describe(self) -> str:
        behind = np.maximum(self._start - self._journey.low, 0.0)
        ahead = np.maximum(self._journey.high - self._start, 0.0)
        text = (
            f"{self._course.name}, for {self.seconds:.0f} s at up to "
            f"{self._course.peaks.speed:.1f} m/s; from the start it reaches {ahead[0]:.1f} m east, "
            f"{behind[0]:.1f} m west, {ahead[1]:.1f} m north, {behind[1]:.1f} m south, "
            f"{ahead[2]:.1f} m up and {behind[2]:.1f} m down"
        )
        ways = (self._course.outline - self._start)[:, :2]
        away = ways[np.hypot(*ways.T) > 0.5]
        if len(away):
            bearing = math.atan2(away[0, 1], away[0, 0])
            text += f"; it sets off to the {_COMPASS[round(bearing / (math.pi / 4)) % 8]}"
        return text

    def outline(self) -> Array:
        points: Array = self._course.outline + (self.centre - self._middle)
        return points
