"""From settings to a guide."""

import contextlib
import functools
import math
import os

import numpy as np
from numpy.typing import ArrayLike

from ..numeric import Array
from . import figures
from .course import Course
from .envelope import Envelope, PlanError
from .guide import CourseGuide, Guide, Stage
from .heading import Heading
from .journey import Journey
from .settings import DEFAULT_SECONDS, PathSettings, ReferenceSettings
from .target import TargetFeed

__all__ = ["Envelope", "Guide", "PlanError", "Stage", "path_seconds", "plan", "prepare"]

_LIVE = ("target", "planner")
_ROOM = 1.01  # advice leaves this much for speeding up and slowing down
_versions: dict[str, tuple[int, int]] = {}  # of track files, when they were last prepared


def prepare(settings: ReferenceSettings) -> Course | None:
    """Do the slow part of planning. Raises `PlanError` for a bad file or bad waypoints.

    It is done again only if a track file has changed. A live target or a planner has no course.
    """
    if settings.path.kind in _LIVE:
        from .live import warm_up  # numba is slow to import

        warm_up()
    elif settings.path.kind == "track":
        with contextlib.suppress(OSError):  # the reader says what is wrong
            status = os.stat(os.path.expanduser(settings.path.track))
            _versions[settings.path.track] = status.st_mtime_ns, status.st_size
    return prepared(settings)


def prepared(settings: ReferenceSettings) -> Course | None:
    """The course as it was last prepared, so that a file edited in flight stalls no tick."""
    if settings.path.kind in _LIVE:
        return None
    return _course(settings.path, _versions.get(settings.path.track))


def path_seconds(settings: ReferenceSettings) -> float:
    """The longest that the flight stays on its path."""
    course = prepared(settings)
    end = course.end if course else math.inf
    return min(settings.path.seconds or (DEFAULT_SECONDS if math.isinf(end) else end), end)


def plan(
    settings: ReferenceSettings,
    envelope: Envelope,
    position: ArrayLike,
    velocity: ArrayLike,
    yaw: float,
    target: TargetFeed | None = None,
) -> Guide:
    """Plan the flight from the given state, or raise `PlanError` with what would be flyable."""
    start, velocity = np.array(position, float), np.array(velocity, float)
    if not np.isfinite([*start, *velocity, yaw]).all():
        raise PlanError("the start's position, velocity or heading is not finite")
    heading = Heading(settings.heading, yaw)
    course = prepared(settings)
    if course is None:
        from .live import LiveGuide

        feed, seconds = target or TargetFeed(settings), path_seconds(settings)
        return LiveGuide(settings.target, feed, envelope, start, velocity, heading, seconds)
    if (slowdown := envelope.slowdown(course.peaks)) > 1.0:
        raise PlanError(
            f"the {course.name} needs {envelope.excess(course.peaks)}; "
            f"{course.advice(_ROOM * slowdown)}"
        )
    origin = _origin(settings.path, course, start)
    journey = Journey(course, envelope, start - origin, velocity, path_seconds(settings))
    return CourseGuide(course, journey, origin, start, heading)


def _origin(path: PathSettings, course: Course, start: Array) -> Array:
    offset: Array = np.array(path.offset)
    if path.frame == "local" or (path.frame == "auto" and path.kind == "track"):
        return offset
    if path.kind == "track":
        offset -= course.outline[0]
    return np.asarray(start + offset)


@functools.lru_cache(maxsize=4)
def _course(path: PathSettings, version: tuple[int, int] | None) -> Course:
    """`version` tells a track file from what it was before an edit."""
    if path.kind in ("waypoints", "track"):
        from . import splines  # SciPy is slow to import

        return splines.track(path) if path.kind == "track" else splines.waypoints(path)
    builders = {"eight": figures.eight, "circle": figures.circle, "hover": figures.hover}
    return builders[path.kind](path)
