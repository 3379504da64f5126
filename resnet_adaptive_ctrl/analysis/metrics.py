"""Figures of merit of one logged flight."""

import math
from typing import NamedTuple

import numpy as np

from ..flight.record import Phase
from ..numeric import Array
from .log_format import Ticks

_SKEW_TICKS = 25
_LEAST_CHANGE = 0.05  # m/s within a window, RMS, for a skew to show
_SMALL_DOUBT, _SIGNIFICANT = 0.006, 4.0  # a fit counts within this error, or this many from zero
_NEAR_FREQUENCIES = range(-3, 4)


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
    correction_rate: float  # of the command less its feedforward


class Timing(NamedTuple):
    """NaN where the flight does not show it."""

    skew: float = math.nan  # seconds by which the position leads the velocity
    rate: float = math.nan  # of the autopilot's clock against the log's; a simulator may be slow


def on_path(ticks: Ticks) -> Ticks:
    """The ticks in which the path was tracked; a view where they are consecutive."""
    rows = np.flatnonzero(ticks["phase"] == Phase.TRACKING)
    whole = len(rows) and rows[-1] - rows[0] + 1 == len(rows)
    path: Ticks = ticks[rows[0] : rows[-1] + 1] if whole else ticks[rows]
    return path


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

    def rate(vectors: Array) -> float:
        return rms(norms(np.diff(vectors, axis=0))[joined] / steps)

    return Metrics(
        float(steps.sum()),
        rms(errors),
        float(errors.max()),
        rms(norms(path["reference_position"] - path["true_position"])),
        rate(path["command"]),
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
        rate(path["command"] - path["feedforward"]),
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
    """Fits Δposition = rate ∫ velocity + skew Δvelocity over half-second windows.

    The reference's velocity is the fit's instrument, since the estimate's errors would bias it.
    """
    if len(ticks) < 10 * _SKEW_TICKS:
        return Timing()
    causes, instruments = (
        _change_and_travel(ticks["time"], ticks[name])
        for name in ("velocity", "reference_velocity")
    )
    effect = _by_window(ticks["position"][1:]) - causes[:, 1]
    keep = np.abs(effect) <= 3 * np.nanpercentile(np.abs(effect), 90)  # not the estimator's jumps
    causes, instruments = (np.where(keep[:, None], rows, 0.0) for rows in (causes, instruments))
    if not rms(instruments[keep, 0]) > _LEAST_CHANGE:
        return Timing()
    effect = np.where(keep, effect, 0.0)
    fit = np.linalg.lstsq(instruments.T @ causes, instruments.T @ effect, rcond=None)[0]
    doubts = _standard_errors(instruments, effect - causes @ fit)
    known = doubts < np.maximum(_SMALL_DOUBT, np.abs(fit) / _SIGNIFICANT)
    skew, slip = np.where(known, fit, math.nan).tolist()
    return Timing(skew, 1 + slip)


def _by_window(series: Array) -> Array:
    """How much it grows in each window, east and north in turn."""
    growth: Array = np.diff(series[::_SKEW_TICKS, :2], axis=0).ravel()
    return growth


def _change_and_travel(time: Array, velocity: Array) -> Array:
    velocity = np.nan_to_num(velocity)
    travel = np.cumsum((velocity[1:] + velocity[:-1]) / 2 * np.diff(time)[:, None], axis=0)
    columns: Array = np.column_stack([_by_window(velocity[1:]), _by_window(travel)])
    return columns


def _standard_errors(causes: Array, residuals: Array) -> Array:
    """From the residuals' power near each cause's frequencies.

    A sound estimate wanders slowly, which on a slow path looks much like a skew.
    """
    power = (np.abs(np.fft.fft(residuals.reshape(-1, 2), axis=0)) ** 2).mean(axis=1)
    power = np.mean([np.roll(power, shift) for shift in _NEAR_FREQUENCIES], axis=0)
    shares = (np.abs(np.fft.fft(causes.reshape(len(power), 2, -1), axis=0)) ** 2).sum(axis=1)
    errors: Array = np.sqrt(power @ shares) / shares.sum(axis=0)
    return errors
