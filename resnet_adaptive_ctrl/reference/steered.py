"""Filters for a target that is steered, as a car, a walker or a piloted aircraft is.

Along its heading and across it, the acceleration relaxes towards what a driver asks for. That
demand drifts, and now and then is chosen anew. Each axis keeps a Kalman filter for each recent
moment at which that may have happened, weighted by likelihood. So the estimate is quiet on a steady
course, and quick once a turn shows through the noise.
"""

import cmath
import math
from typing import NamedTuple

import numpy as np

from ..numeric import Array, kernel

# Along and across: the acceleration's lag (s), the demand's decay (1/s), its drift (m²/s⁵), new
# demands a second, the share of the old demand that a new one keeps, and its variance (m²/s⁴).
# The last two turn the gap to the demand into the jerk (1/s) and snap (1/s²) that predict best
# over the second that a follower extrapolates. Fitted to four kinds of simulated ground vehicle.
_DRIVER = np.array(
    [[0.6, 2.0, 0.05, 0.4, 0.3, 2.5, 1.2, -1.5], [0.55, 0.05, 0.04, 0.5, 0.55, 2.3, 2.6, -1.2]]
)
_LAG, _DECAY, _DRIFT, _RATE, _KEPT, _SPREAD, _JERK, _SNAP = range(8)
_MOMENTS, _MOMENT_S = 16, 0.08  # older moments are merged into the last
_LONGEST_STEP_S = 0.125
_QUICKEST = 2.0  # 1/s, of turning and tightening
_CREEPING = 0.5  # m/s; slower than this, a heading is mostly noise


class Steered(NamedTuple):
    """A state is position, velocity, acceleration and demand, in a frame that follows the mean."""

    driver: Array
    states: Array  # (axes, moments, 4)
    covariances: Array
    weights: Array
    frame: Array  # east and north of its origin, its heading, and the time since the last moment


def new_steered(position: Array, agility: float) -> Steered:
    """`agility` scales the accelerations to expect; 1 suits about 2 m/s²."""
    driver = _DRIVER.copy()
    driver[:, (_DRIFT, _SPREAD)] *= agility**2
    covariances = np.tile(np.diag([0.01, 400.0, 1.0, 1.0]), (2, _MOMENTS, 1, 1))
    weights = np.full((2, _MOMENTS), 1.0 / _MOMENTS)
    frame = np.array([position[0], position[1], 0.0, 0.0])
    return Steered(driver, np.zeros((2, _MOMENTS, 4)), covariances, weights, frame)


@kernel
def update_steered(own: Steered, rows: Array, noise: Array, dt: float, motion: Array) -> None:
    """Take `rows`, a position and perhaps a velocity, whose variances are `noise`.

    Writes the east and north columns of `motion`: position, velocity, ... snap.
    """
    driver, steps = own.driver, math.ceil(dt / _LONGEST_STEP_S)
    for step in range(steps):
        _predict(own, driver, dt / steps)
        for row in range(len(rows) if step == steps - 1 else 0):
            seen = complex(rows[row, 0], rows[row, 1])
            if row == 0:
                seen -= complex(own.frame[0], own.frame[1])
            seen *= cmath.exp(-1j * own.frame[2])
            _correct(own, 0, row, seen.real, noise[row])
            _correct(own, 1, row, seen.imag, noise[row])
        _recentre(own)
    accel, turn = _mean(own, 2), 1j * _turn_rate(own)
    gap = _mean(own, 3) - accel
    jerk = complex(gap.real * driver[0, _JERK], gap.imag * driver[1, _JERK])
    jerk += 1j * _tightening(own) * accel.imag
    snap = complex(gap.real * driver[0, _SNAP], gap.imag * driver[1, _SNAP])
    snap += turn * (0.5 * jerk + turn * accel)
    for row, value in enumerate((0j, _mean(own, 1), accel, jerk + turn * accel, snap)):
        value *= cmath.exp(1j * own.frame[2])
        motion[row, 0], motion[row, 1] = value.real, value.imag
    motion[0, 0], motion[0, 1] = own.frame[0], own.frame[1]


@kernel
def _mean(own: Steered, row: int) -> complex:
    """Along and across, as one complex number."""
    total = 0j
    for moment in range(_MOMENTS):
        total += own.weights[0, moment] * own.states[0, moment, row]
        total += 1j * own.weights[1, moment] * own.states[1, moment, row]
    return total


@kernel
def _per_speed(own: Steered, accel: float) -> float:
    velocity = _mean(own, 1)
    rate = accel * velocity.real / (abs(velocity) ** 2 + _CREEPING**2)
    return min(max(rate, -_QUICKEST), _QUICKEST)


@kernel
def _turn_rate(own: Steered) -> float:
    return _per_speed(own, _mean(own, 2).imag)


@kernel
def _tightening(own: Steered) -> float:
    """How quickly the acceleration across grows on a fixed curve, as the speed changes. 1/s."""
    return _per_speed(own, 1.6 * _mean(own, 2).real)


@kernel
def _predict(own: Steered, driver: Array, dt: float) -> None:
    turning = 1j * _turn_rate(own) * _mean(own, 2)  # the jerk of an acceleration that turns
    growth = math.exp(_tightening(own) * dt)
    for moment in range(_MOMENTS):
        own.states[1, moment, 2] *= growth
        own.states[1, moment, 3] *= growth
    own.frame[3] += dt
    for axis in range(2):
        if own.frame[3] > _MOMENT_S:
            _branch(own, axis, driver[axis], own.frame[3])
        jerk = turning.imag if axis else turning.real
        for moment in range(_MOMENTS):
            state, covariance = own.states[axis, moment], own.covariances[axis, moment]
            _relax(state, driver[axis], dt)
            state[0] += jerk * dt**3 / 6.0
            state[1] += jerk * dt**2 / 2.0
            covariance[3, 3] += driver[axis, _DRIFT] * dt
            for row in range(4):
                _relax(covariance[row], driver[axis], dt)
            for column in range(4):
                _relax(covariance[:, column], driver[axis], dt)
    if own.frame[3] > _MOMENT_S:
        own.frame[3] = 0.0


@kernel
def _relax(state: Array, driver: Array, dt: float) -> None:
    """Move one state on by `dt`."""
    jerk = (state[3] - state[2]) / (driver[_LAG] + 0.5 * dt)
    state[0] += dt * (state[1] + dt / 2.0 * (state[2] + dt / 3.0 * jerk))
    state[1] += dt * (state[2] + dt / 2.0 * jerk)
    state[2] += dt * jerk
    state[3] /= 1.0 + driver[_DECAY] * dt


@kernel
def _branch(own: Steered, axis: int, driver: Array, seconds: float) -> None:
    """Age the moments, and make the first the case that the demand has just been chosen anew."""
    states, covariances, weights = own.states[axis], own.covariances[axis], own.weights[axis]
    _merge(states, covariances, weights, _MOMENTS - 2, _MOMENTS - 1)
    weights[-1] += weights[-2]
    for moment in range(_MOMENTS - 2, 0, -1):
        weights[moment] = weights[moment - 1]
        for row in range(4):
            states[moment, row] = states[moment - 1, row]
            for column in range(4):
                covariances[moment, row, column] = covariances[moment - 1, row, column]
    _merge(states, covariances, weights, 1, 0)
    states[0, 3] *= driver[_KEPT]
    for row in range(4):
        covariances[0, 3, row] *= driver[_KEPT]
        covariances[0, row, 3] *= driver[_KEPT]
    covariances[0, 3, 3] += driver[_SPREAD]
    weights[0] = driver[_RATE] * seconds
    for moment in range(1, _MOMENTS):
        weights[moment] *= 1.0 - weights[0]


@kernel
def _merge(states: Array, covariances: Array, weights: Array, first: int, into: int) -> None:
    """Put the mean and covariance of the moments from `first` on into moment `into`."""
    mean, spread, total = np.zeros(4), np.zeros((4, 4)), 0.0
    for moment in range(first, _MOMENTS):
        total += weights[moment]
        for row in range(4):
            mean[row] += weights[moment] / total * (states[moment, row] - mean[row])
    for row in range(4):
        for column in range(4):
            for moment in range(first, _MOMENTS):
                apart = (states[moment, row] - mean[row]) * (states[moment, column] - mean[column])
                spread[row, column] += weights[moment] * (covariances[moment, row, column] + apart)
    for row in range(4):
        states[into, row] = mean[row]
        for column in range(4):
            covariances[into, row, column] = spread[row, column] / total


@kernel
def _correct(own: Steered, axis: int, row: int, seen: float, noise: float) -> None:
    weights, gain, total = own.weights[axis], np.empty(4), 0.0
    for moment in range(_MOMENTS):
        state, covariance = own.states[axis, moment], own.covariances[axis, moment]
        miss, variance = seen - state[row], covariance[row, row] + noise
        for i in range(4):
            gain[i] = covariance[row, i] / variance
        for i in range(4):
            state[i] += gain[i] * miss
            for j in range(4):
                covariance[i, j] -= gain[i] * gain[j] * variance
        likelihood = math.exp(-0.5 * miss**2 / variance) / math.sqrt(variance)
        weights[moment] = weights[moment] * likelihood + 1e-100  # no moment is ever ruled out
        total += weights[moment]
    for moment in range(_MOMENTS):
        weights[moment] /= total


@kernel
def _recentre(own: Steered) -> None:
    """Move the frame to the mean position, and turn it along the velocity or against it."""
    position, velocity = _mean(own, 0), _mean(own, 1)
    moved = position * cmath.exp(1j * own.frame[2])
    turn = 0.5 * cmath.phase(velocity * velocity + 0.1 * _CREEPING**2)
    change = velocity * cmath.exp(-1j * turn) - velocity
    own.frame[0] += moved.real
    own.frame[1] += moved.imag
    own.frame[2] += turn
    for moment in range(_MOMENTS):
        own.states[0, moment, 0] -= position.real
        own.states[1, moment, 0] -= position.imag
        own.states[0, moment, 1] += change.real
        own.states[1, moment, 1] += change.imag
