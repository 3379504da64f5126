"""Courses made of splines: waypoints and track files."""

import math
from pathlib import Path

import numpy as np
from scipy.interpolate import BSpline, make_interp_spline

from .course import Course
from .curves import Piecewise, turned
from .envelope import PlanError
from .settings import PathSettings
from .smoothing import smoothed
from .track_file import read_track
from .track_repair import bridged, is_sparse, joined, without_glitches

MAX_WAYPOINTS = 10_000
_SAME = 1e-3  # m
_FROM_REST = 1.4  # times as long for a leg that starts or ends at rest
_SPARE_S = 120.0  # of a track kept beyond `path.seconds`, to start and stop on
_CORNER_S = 2.0  # smoothing of sparse rows


def waypoints(path: PathSettings) -> Course:
    """A quintic spline through the waypoints, timed so that its top speed is `path.speed`."""
    if len(path.waypoints) % 3 or len(path.waypoints) > 3 * MAX_WAYPOINTS:
        raise PlanError(
            f"path.waypoints must hold x, y, z for each of up to {MAX_WAYPOINTS:,} points, "
            f"not {len(path.waypoints)} numbers"
        )
    points = turned(np.reshape(path.waypoints, (-1, 3)), path.direction_deg)
    legs = np.linalg.norm(np.diff(points, axis=0), axis=1)
    if not (legs > _SAME).any():
        raise PlanError("path.waypoints must hold two different points at least")
    points, legs = points[np.r_[True, legs > _SAME]], legs[legs > _SAME]
    lap = math.dist(points[0], points[-1]) <= _SAME
    durations = np.sqrt(legs)  # centripetal timing keeps close to the legs
    if lap:
        points[-1] = points[0]
    else:
        durations[[0, -1]] *= _FROM_REST
    times = np.r_[0.0, durations.cumsum()]
    rest = [(1, np.zeros(3)), (2, np.zeros(3))]
    spline = make_interp_spline(times, points, 5, bc_type="periodic" if lap else (rest, rest))
    samples = np.interp(np.arange(0, len(legs), 1 / 64), np.arange(len(times)), times)
    rate = path.speed / np.linalg.norm(spline(samples, 1), axis=1).max()
    seconds = times[-1] / rate
    name = f"{'lap' if lap else 'route'} through {len(points) - lap} waypoints"

    def advice(slowdown: float) -> str:
        return f"set path.speed to {_rounded_down(path.speed / slowdown)} or less"

    step = max(durations.min() / rate / 64, seconds / 1e6)
    return Course(name, _piecewise(spline, rate, lap), seconds, lap, step, advice)


def track(path: PathSettings) -> Course:
    """The track file, smoothed."""
    if not path.track:
        raise PlanError("path.kind is track, but path.track names no file")
    file = Path(path.track).expanduser()
    times, points = read_track(file)
    if path.seconds:
        rows = times.searchsorted((path.seconds + _SPARE_S) * path.playback) + 2
        times, points = times[:rows], points[:rows]
    period = path.smoothing_s
    if is_sparse(times):
        period = period or min(_CORNER_S, times[-1])
        times, points = joined(times, points, max(period / 8, times[-1] / 1e6))
    times, points, weights = bridged(*without_glitches(times, points))
    spline = smoothed(times, turned(points, path.direction_deg), weights, period)
    seconds = times.max() / path.playback

    def advice(slowdown: float) -> str:
        slower = _rounded_down(path.playback / slowdown)
        return f"set path.playback to {slower} or less, or raise path.smoothing_s if it is noisy"

    step = max((spline.t[1] - spline.t[0]) / path.playback / 4, seconds / 1e6)
    curve = _piecewise(spline, path.playback, periodic=False)
    return Course(f"track {file.name}", curve, seconds, False, step, advice)


def _piecewise(spline: BSpline, rate: float, periodic: bool) -> Piecewise:
    """`spline` played at `rate`, in the form that is quickest to evaluate."""
    breaks = np.unique(spline.t[spline.k : -spline.k])
    terms = [spline(breaks[:-1], n) * rate**n / math.factorial(n) for n in range(spline.k + 1)]
    return Piecewise(breaks / rate, np.stack(terms, axis=1), periodic)


def _rounded_down(value: float) -> str:
    unit = 10.0 ** (math.floor(math.log10(value)) - 1)
    return f"{math.floor(value / unit) * unit:.2g}"
