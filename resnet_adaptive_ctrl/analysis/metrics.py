"""Figures of merit of one logged flight."""

import math
from typing import NamedTuple

import numpy as np

from ..flight.record import Phase
from ..numeric import Array
from .log_format import Ticks

_SKEW_TICKS = 25
_LEAST_CHANGE = 0.05  # m/s within a window, RMS, for a skew to show


class Metrics(NamedTuple):
    """Over the ticks on the path, in SI units. What cannot be known is NaN."""

    path_seconds: float
    rms_error: float
    peak_error: float
    true_rms_error: float
    command_rate: float
    saturated: float  # share of the ticks
    disturbance: float  # RMS of the measured one
    unexplained: float  # RMS of what the learned model leaves of it
    weight_norm: float  # at the end, like the next two
    lag: float
    lift_gain: float
    tick_hz: float
    longest_gap: float
    tick_median: float
    tick_99: float
    skew: float  # how far the position estimate leads the velocity estimate


class Timing(NamedTuple):
    """NaN where the flight does not show it."""

    skew: float = math.nan  # seconds by which the position leads the velocity
    rate: float = math.nan  # of the autopilot's clock against the log's; a simulator may be slow


def on_path(ticks: Ticks) -> Ticks:
    """The ticks in which the path was tracked; a view where they are consecutive."""
    rows = np.flatnonzero(ticks["phase"] == Phase.TRACKING)
    whole = len(rows) and rows[-1] - rows[0] + 1 == len(rows)
    return ticks[rows[0] : rows[-1] + 1] if whole else ticks[rows]


def norms(vectors: Array) -> Array:
    lengths: Array = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return lengths


def rms(values: Array) -> float:
    """Of the finite values."""
    values = values[np.isfinite(values)]
    return math.sqrt(np.mean(values**2)) if len(values) else math.nan


def measure(ticks: Ticks) -> Metrics:
    path = on_path(ticks)
    if not len(path):
        return Metrics(0.0, *[math.nan] * (len(Metrics._fields) - 1))
    rows = np.flatnonzero(ticks["phase"] == Phase.TRACKING)
    steps = np.diff(path["time"])
    joined = (np.diff(rows) == 1) & (steps > 0)  # a log may hold several flights
    steps = steps[joined]
    errors, measured = norms(path["error"]), path["measured_disturbance"]
    known = bool(np.nan_to_num(measured).any())  # some laws measure none
    return Metrics(
        float(steps.sum()),
        rms(errors),
        float(errors.max()),
        rms(norms(path["reference_position"] - path["true_position"])),
        rms(norms(np.diff(path["command"], axis=0))[joined] / steps),
        float(path["saturated"].mean()),
        rms(norms(measured)) if known else math.nan,
        rms(norms(measured - path["learned_disturbance"])) if known else math.nan,
        float(path["weight_norm"][-1]),
        float(path["lag"][-1]),
        float(path["lift_gain"][-1]),
        1 / float(steps.mean()) if len(steps) else math.nan,
        float(steps.max()) if len(steps) else math.nan,
        float(np.median(path["tick_seconds"])),
        float(np.percentile(path["tick_seconds"], 99)),
        timing(path).skew,
    )


def lap_errors(ticks: Ticks, lap_s: float) -> Array:
    """The RMS error of each lap that is at least 90 % flown."""
    path = on_path(ticks)
    if len(path) < 2:
        return np.zeros(0)
    flown = np.r_[0.0, np.clip(np.diff(path["time"]), 0.0, 1.0).cumsum()]
    laps = (flown // lap_s).astype(int)
    squares = np.bincount(laps, norms(path["error"]) ** 2) / np.maximum(np.bincount(laps), 1)
    errors: Array = np.sqrt(squares[: int(flown[-1] / lap_s + 0.1)])
    return errors


def timing(ticks: Ticks) -> Timing:
    """Fits Δposition = rate ∫ velocity + skew Δvelocity over half-second windows."""
    time, position, velocity = ticks["time"], ticks["position"], ticks["velocity"]
    if len(ticks) < 10 * _SKEW_TICKS:
        return Timing()
    travel = np.cumsum((velocity[1:] + velocity[:-1]) / 2 * np.diff(time)[:, None], axis=0)
    moved, change, travel = (
        np.diff(series[::_SKEW_TICKS, :2], axis=0).ravel()
        for series in (position[1:], velocity[1:], travel)
    )
    causes, effect = np.column_stack([change, travel]), moved - travel
    keep = np.abs(effect) <= 3 * np.nanpercentile(np.abs(effect), 90)  # not the estimator's jumps
    if not rms(change[keep]) > _LEAST_CHANGE:
        return Timing()
    fit = np.linalg.lstsq(causes[keep], effect[keep], rcond=None)[0]
    doubts = rms(effect[keep] - causes[keep] @ fit) / np.linalg.norm(causes[keep], axis=0)
    skew, slip = np.where(doubts < np.maximum(0.01, np.abs(fit) / 4), fit, math.nan).tolist()
    return Timing(skew, 1 + slip)
