"""Makes the velocity estimate the derivative of the position estimate.

EKF2's two disagree: slowly at random, and in step with the motion when its GPS delay is wrong.
The gap between them has three parts. The skew follows the reference's acceleration and jerk, and
is fitted to them. The echo follows the aircraft's unplanned acceleration; it is fitted and kept
out, since feeding it back would cost stability. An observer takes the rest as drift.
"""

import math
from typing import NamedTuple

import numpy as np

from ..numeric import Array, kernel
from .filters import between, clip, quiet_bandwidth, share, tracker_gains
from .regression import Regression, filter_rows, new_regression, update
from .sample import POSITION, REF_ACCEL, REF_JERK, VELOCITY

DRIFT_BANDWIDTH = 15.0
_POSITION_NOISE, _VELOCITY_NOISE = 1.5e-4, 3.5e-4  # densities above which the observers narrow
_FIRST_NOISE = (0.002, 0.003)  # m and m/s, assumed until measured
_SKEW_BAND_S, _SKEW_TRUST, _MOST_SKEW = (0.15, 5.0), (0.01, 1.0, 1000.0), 0.4
_ECHO_BAND_S, _ECHO_TRUST, _MOST_ECHO_S = (0.06, 0.1), (0.001, 0.1, 500.0), 0.2
# Beyond these lies a bad sample, which must be quickly forgotten.
_MOST_ACCEL, _MOST_DRIFT, _MOST_DISTURBANCE, _MOST_NOISE = 100.0, 3.0, 15.0, 0.3
_FIRST_ECHO_S = 0.055  # halfway between a right GPS delay and the stock x500's

# Rows of `Estimate.rows`. STEADY is the measured velocity with the skew added, and ACCEL its
# change over the last step. SMOOTH and DISTURBANCE are `observe_disturbance`'s.
PLACE, STEADY, ACCEL, DRIFT, SMOOTH, DISTURBANCE = range(6)
_LAST_PLACE, _LAST_VELOCITY, _LAST_GAP, _LAST_CHANGE, _NOISE_P, _NOISE_V = range(6, 12)


class Estimate(NamedTuple):
    rows: Array
    skew: Array  # each axis's factor on the acceleration, then each axis's on the jerk
    skew_fit: Regression
    echo: Array  # horizontal and vertical, s
    echo_fit: Regression


def new_estimate() -> Estimate:
    skew_fit, echo_fit = new_regression([0.1] * 3 + [0.05] * 3, 3), new_regression([0.05] * 2, 3)
    return Estimate(np.zeros((12, 3)), np.zeros(6), skew_fit, np.full(2, _FIRST_ECHO_S), echo_fit)


def shift_estimate(estimate: Estimate, offset: Array) -> None:
    estimate.rows[[PLACE, _LAST_PLACE]] += offset


@kernel
def _skewed(skew: Array, sample: Array, axis: int) -> float:
    return float(skew[axis] * sample[REF_ACCEL, axis] + skew[3 + axis] * sample[REF_JERK, axis])


@kernel
def _follow_noise(rows: Array, row: int, axis: int, square: float, dt: float) -> None:
    """A running variance that one jump cannot blow up."""
    variance = rows[row, axis]
    rows[row, axis] += share(dt, 1.0) * (
        min(square, 16.0 * variance + 1e-6, _MOST_NOISE**2) - variance
    )


@kernel
def _advance(estimate: Estimate, sample: Array, axis: int, dt: float) -> None:
    rows, position, velocity = estimate.rows, sample[POSITION, axis], sample[VELOCITY, axis]
    gap = (position - rows[_LAST_PLACE, axis]) / dt - 0.5 * (velocity + rows[_LAST_VELOCITY, axis])
    # A second difference has 6 times the variance of white noise, a third 20 times.
    _follow_noise(rows, _NOISE_P, axis, ((gap - rows[_LAST_GAP, axis]) * dt) ** 2 / 6.0, dt)
    gate = 0.02 + 6.0 * math.sqrt(rows[_NOISE_P, axis]) + 0.5 * dt  # beyond it lies a jump
    rows[_LAST_GAP, axis] = clip(gap, min(gate / dt, _MOST_ACCEL))
    steady = velocity + _skewed(estimate.skew, sample, axis)
    accel = clip((steady - rows[STEADY, axis]) / dt, _MOST_ACCEL)
    change = accel - rows[ACCEL, axis]
    _follow_noise(rows, _NOISE_V, axis, ((change - rows[_LAST_CHANGE, axis]) * dt) ** 2 / 20, dt)
    unplanned = accel - sample[REF_ACCEL, axis] + 0.5 * dt * sample[REF_JERK, axis]
    speed = steady - 0.5 * dt * accel + rows[DRIFT, axis] + estimate.echo[axis // 2] * unplanned
    surprise = clip(position - rows[PLACE, axis] - speed * dt, gate)
    width = quiet_bandwidth(DRIFT_BANDWIDTH, _POSITION_NOISE, rows[_NOISE_P, axis] * dt)
    position_gain, drift_gain = tracker_gains(width, dt)
    rows[PLACE, axis] = position - (1.0 - position_gain) * surprise
    rows[DRIFT, axis] = clip(rows[DRIFT, axis] + drift_gain * surprise, _MOST_DRIFT)
    rows[STEADY, axis], rows[ACCEL, axis], rows[_LAST_CHANGE, axis] = steady, accel, change
    estimate.echo_fit.rows[axis, axis // 2] = unplanned


@kernel
def _fit_gap(estimate: Estimate, sample: Array, fresh: bool, learn: bool, dt: float) -> None:
    rows, skew, echo = estimate.rows, estimate.skew, estimate.echo
    for axis in range(3):
        row, jerk = estimate.skew_fit.rows[axis], sample[REF_JERK, axis]
        row[axis], row[3 + axis] = sample[REF_ACCEL, axis] - 0.5 * dt * jerk, jerk
        row[6] = rows[_LAST_GAP, axis]
        estimate.echo_fit.rows[axis, 2] = row[6] - skew[axis] * row[axis] - skew[3 + axis] * jerk
    filter_rows(estimate.skew_fit, _SKEW_BAND_S, fresh or not learn, dt)
    filter_rows(estimate.echo_fit, _ECHO_BAND_S, fresh, dt)
    for axis in range(3):
        update(estimate.echo_fit, echo, axis, _ECHO_TRUST, dt)
        group = axis // 2
        echo[group] = between(echo[group] + estimate.echo_fit.change[group], 0.0, _MOST_ECHO_S)
        if learn:
            update(estimate.skew_fit, skew, axis, _SKEW_TRUST, dt)
            before = _skewed(skew, sample, axis)
            for i in (axis, 3 + axis):
                skew[i] = clip(skew[i] + estimate.skew_fit.change[i], _MOST_SKEW)
            moved = _skewed(skew, sample, axis) - before  # the drift had stood in for it
            rows[STEADY, axis] += moved
            rows[DRIFT, axis] -= moved


@kernel
def reconcile(estimate: Estimate, sample: Array, fresh: bool, on_path: bool, dt: float) -> None:
    """Take in one sample; `fresh` starts from it. The skew is fitted only `on_path`."""
    rows = estimate.rows
    for axis in range(3):
        if fresh:
            rows[:, axis] = 0.0
            rows[PLACE, axis] = sample[POSITION, axis]
            rows[STEADY, axis] = sample[VELOCITY, axis] + _skewed(estimate.skew, sample, axis)
            rows[_NOISE_P, axis], rows[_NOISE_V, axis] = _FIRST_NOISE[0] ** 2, _FIRST_NOISE[1] ** 2
        else:
            _advance(estimate, sample, axis, dt)
        rows[_LAST_PLACE, axis] = sample[POSITION, axis]
        rows[_LAST_VELOCITY, axis] = sample[VELOCITY, axis]
    _fit_gap(estimate, sample, fresh, on_path, dt)


@kernel
def observe_disturbance(rows: Array, axis: int, known: float, widest: float, dt: float) -> None:
    """Update DISTURBANCE, given the mean acceleration `known` from the command or the tilt.

    SMOOTH is the filtered velocity less the measured one.
    """
    noise = rows[_NOISE_V, axis]
    unexplained = (rows[ACCEL, axis] - known - rows[DISTURBANCE, axis]) * dt - rows[SMOOTH, axis]
    surprise = clip(unexplained, 0.3 + 6.0 * math.sqrt(noise) + 2.0 * dt)  # beyond it lies a jump
    velocity_gain, gain = tracker_gains(quiet_bandwidth(widest, _VELOCITY_NOISE, noise * dt), dt)
    rows[SMOOTH, axis] = (velocity_gain - 1.0) * surprise
    rows[DISTURBANCE, axis] = clip(rows[DISTURBANCE, axis] + gain * surprise, _MOST_DISTURBANCE)
