"""A whole flight on a course as one curve: the approach, speeding up, the path, slowing down.

Speeding up and slowing down change only the course's clock, so they stay on the course.
"""

import functools
import math
from collections.abc import Callable

import numpy as np

from ..numeric import Array
from .approach import Approach, ramp_seconds
from .clocks import played, running, starting
from .course import Course
from .curves import Curve, Time
from .envelope import Envelope, PlanError

_GENTLE_ACCEL = 2.0  # m/s²; ramps use more only where the course itself does
_FRACTIONS = np.linspace(0.0, 1.0, 65)
_LONGER = 1.25
_TRIES = 16
_RAMP_SHARE = 0.8  # of a course that ends, at most, for each ramp's duration
_HASTE = 0.7  # a ramp may be cut to this much of a gentle one
_SLACK = 1.005  # a survey's samples miss the true peak by less than this


class Journey:
    """Starts at time 0 from `offset` (from the course's origin) and `velocity`, ends at rest.

    The course runs at full rate from `joined` to `leaving`: for `seconds`, or as long as it lasts.
    """

    def __init__(
        self, course: Course, envelope: Envelope, offset: Array, velocity: Array, seconds: float
    ) -> None:
        self._course = course
        self._envelope = envelope._replace(
            speed=max(envelope.speed, math.hypot(velocity[0], velocity[1])),
            vertical_speed=max(envelope.vertical_speed, abs(float(velocity[2]))),
        )
        self._gentle = _gentle(envelope, course.peaks)
        first = course.curve(0.0)
        self._rise = self._ramp(first[1], lambda t, ramp: played(course.curve, starting(t, ramp)))
        for overlap in (True, False):
            self._approach = Approach(offset - first[0], velocity, self._gentle, overlap)
            self._begin = 0.0 if self._approach.near else self._approach.seconds
            self.joined = max(self._begin + self._rise, self._approach.seconds)
            self._begin = self.joined - self._rise
            self._plan_end(seconds)
            entry = self(self.joined * np.linspace(0.0, 1.0, 129))
            if self._envelope.slowdown(Envelope.of(entry)) <= _SLACK:
                break
        stop = self(self.leaving + self._fall * _FRACTIONS)
        self.peaks = Envelope(*map(max, course.peaks, Envelope.of(entry), Envelope.of(stop)))
        self.low = np.minimum(course.low, entry[:, 0].min(axis=0))
        self.high = np.maximum(course.high, entry[:, 0].max(axis=0))

    def __call__(self, time: Time) -> Array:
        if isinstance(time, float) and self.joined <= time <= self.leaving:
            return self._course.curve(time - self.joined + self._rise / 2)
        clock = starting(time - self._begin, self._rise) - starting(time - self.leaving, self._fall)
        return played(self._course.curve, clock) + self._approach(time)

    def stop(self, time: float) -> tuple[Curve, float]:
        """The curve that slows down from `time` on, and the time at which it is at rest."""

        def slowing(since: Time, ramp: float) -> Array:
            return played(self, running(time + since) - starting(since, ramp))

        # A stop is never refused: if none fits, the one that comes closest is flown.
        ramp, _ = _shortest(slowing, ramp_seconds(self(time)[1], self._gentle), self._envelope)
        return (lambda later: slowing(later - time, ramp)), time + ramp

    def _plan_end(self, seconds: float) -> None:
        course = self._course
        wanted = self._rise / 2 + seconds

        def last(ramp: float) -> float:
            return min(wanted, course.end - ramp / 2)

        def slowing(since: Time, ramp: float) -> Array:
            return played(course.curve, running(last(ramp) + since) - starting(since, ramp))

        self._fall = self._ramp(course.curve(last(0.0))[1], slowing)
        self.leaving = self.joined + last(self._fall) - self._rise / 2
        self.end = self.leaving + self._fall

    def _ramp(self, velocity: Array, motion: Callable[[Time, float], Array]) -> float:
        longest = _RAMP_SHARE * self._course.end
        shortest = ramp_seconds(velocity, self._gentle)
        ramp, slowdown = _shortest(motion, shortest, self._envelope, longest)
        slowdown = max(slowdown, _HASTE * shortest / longest)
        if slowdown > _SLACK:
            raise PlanError(
                f"the {self._course.name} leaves no room to speed up and slow down within the "
                f"limits; {self._course.advice(1.1 * slowdown)}"
            )
        return ramp


def _gentle(envelope: Envelope, peaks: Envelope) -> Envelope:
    accels = (
        min(0.9 * limit, max(peak, _GENTLE_ACCEL))
        for limit, peak in zip(envelope[2:], peaks[2:], strict=True)
    )
    return Envelope(envelope.speed, envelope.vertical_speed, *accels)


def _shortest(
    motion: Callable[[Time, float], Array],
    first: float,
    envelope: Envelope,
    longest: float = math.inf,
) -> tuple[float, float]:
    """The shortest ramp from `first` on that fits, or else the best; and its slowdown."""

    @functools.cache
    def slowdown(ramp: float) -> float:
        return envelope.slowdown(Envelope.of(motion(ramp * _FRACTIONS, ramp)))

    ramps = [min(first * _LONGER**step, longest) for step in range(_TRIES)]
    ramp = next((ramp for ramp in ramps if slowdown(ramp) <= 1.0), None) or min(ramps, key=slowdown)
    return ramp, slowdown(ramp)
