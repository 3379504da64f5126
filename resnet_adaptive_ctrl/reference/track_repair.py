"""Makes a recording fit for smoothing: drops glitches, and bridges gaps and sparse rows."""

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.ndimage import median_filter

from ..numeric import Array

_SPARSE_S = 2.0  # rows further apart than this are places to pass, not samples of a motion
_FEWEST_SAMPLES = 6
_DENSE_S = 0.25  # only rows closer than this can show a glitch
_GLITCH = 0.5  # m
_GAP_S = 1.0
_COAST_S = 6.0  # how long the velocity at a gap's edge has a say
_BRIDGE_WEIGHT = 0.01


def is_sparse(times: Array) -> bool:
    """Whether the rows are too few or too far apart to show noise."""
    return len(times) < _FEWEST_SAMPLES or bool(np.median(np.diff(times)) > _SPARSE_S)


def joined(times: Array, points: Array, step: float) -> tuple[Array, Array]:
    """Samples `step` apart that pass through sparse rows and overshoot none."""
    dense = np.linspace(0.0, times[-1], max(round(times[-1] / step), 20) + 1)
    return dense, PchipInterpolator(times, points)(dense)


def without_glitches(times: Array, points: Array) -> tuple[Array, Array]:
    """All rows but those, one or two in a row, that lie far from their neighbours."""
    if np.median(np.diff(times)) > _DENSE_S:
        return times, points
    middle = np.column_stack([median_filter(axis, 5, mode="nearest") for axis in points.T])
    off = np.linalg.norm(points - middle, axis=1)
    keep = off < _GLITCH + 5 * np.percentile(off, 75)
    return times[keep], points[keep]


def bridged(times: Array, points: Array) -> tuple[Array, Array, Array]:
    """The rows with light made-up ones in each gap, and the seconds that each stands for."""
    steps = np.diff(times)
    usual = float(np.median(steps))
    longest = max(_GAP_S, 2.5 * usual)
    shares = np.minimum(steps, longest) / 2
    parts = [(times, points, np.r_[shares, 0.0] + np.r_[0.0, shares])]
    for row in np.flatnonzero(steps > longest):
        gap = steps[row]
        chord = (points[row + 1] - points[row]) / gap
        leaving = _edge_velocity(times[row::-1], points[row::-1], longest, chord) - chord
        arriving = _edge_velocity(times[row + 1 :], points[row + 1 :], longest, chord) - chord
        since = np.linspace(0.4 * longest, gap - 0.4 * longest, round(2 * gap / longest))[:, None]
        # A cubic Hermite curve across a short gap; the chord in the middle of a long one.
        after, before = (
            t * np.maximum(1 - t / min(gap, _COAST_S), 0.0) ** 2 for t in (since, gap - since)
        )
        made = points[row] + since * chord + after * leaving - before * arriving
        parts.append((times[row] + since[:, 0], made, np.full(len(made), _BRIDGE_WEIGHT * usual)))
    times, points, weights = (np.concatenate(part) for part in zip(*parts, strict=True))
    return times, points, weights


def _edge_velocity(times: Array, points: Array, window: float, default: Array) -> Array:
    """The velocity at the first of these rows, which lead away from a gap."""
    since = times[:1000] - times[0]
    since = since[np.abs(since) <= window]
    if abs(since[-1]) < window / 4:
        return default
    degree = 2 if len(since) > 5 else 1
    velocity: Array = np.polyfit(since, points[: len(since)], degree)[-2]
    return velocity
