"""One step of the default law. docs/method.md derives it."""

import math
from typing import NamedTuple

import numpy as np

from ..numeric import GRAVITY, Array, kernel
from .derivatives import fill_in_derivatives, new_differentiator
from .errors import near_reference, tracking_errors
from .filters import share
from .learner import Learner, learn, predict
from .lift_model import extra_thrust
from .limits import pursued_share
from .reconcile import ACCEL, DISTURBANCE, Estimate, new_estimate, observe_disturbance, reconcile
from .response import Response, axis_model, follow_command, identify, new_response, predict_errors
from .restraint import follow_shaking, new_restraint, restrained
from .sample import REF_ACCEL, REF_JERK, REF_SNAP
from .schedule import LEARNING, axis_gains, follow_weather, new_weather
from .signals import BIAS, FEEDBACK, FEEDFORWARD, LEARNED, MEASURED, NETWORK
from .tilt_model import doubt

# Rows of `Law.rows`: the network's output now and at the last step, and just before and after
# the moment when the command acts; the disturbance unfiltered; the smoothed feedback less the
# disturbance; the network's look-ahead; what is left of it after a reset; and the errors in
# position and velocity.
_PSI, _LAST_PSI, _EARLY, _LATE, _RAW, _SMOOTHED, LOOKAHEAD, CARRY, _ERRORS = range(9)
_SLOPE_S, _CARRY_S = 0.02, 0.5
_SLOWEST_TUNED_S = 1.0 / 30.0


class Law(NamedTuple):
    estimate: Estimate
    response: Response
    learner: Learner
    differentiator: Array
    rows: Array
    weather: Array
    restraint: Array
    period: Array  # the mean time between steps
    calm: Array


def new_law(learner: Learner) -> Law:
    rows = np.zeros((_ERRORS + 2, 3))
    parts = new_estimate(), new_response(), learner, new_differentiator()
    return Law(*parts, rows, new_weather(), new_restraint(), np.zeros(1), np.zeros(1))


@kernel
def _axis(law: Law, axis: int) -> tuple[float, float, float]:
    return axis_model(law.response.tilt.adopted, law.response.lift.gain[0], axis)


@kernel
def _scheduled(law: Law, gains: Array, axis: int) -> tuple[float, float, float, float, float]:
    lag, delay, _ = _axis(law, axis)
    slow = max(law.period[0] / _SLOWEST_TUNED_S - 1.0, 0.0) / 4.0  # rare samples call for care too
    unsure = doubt(law.response.tilt) + slow
    kp, kd, ka, smoothing, widest = axis_gains(gains, axis, lag, delay, unsure, law.calm[0])
    softer, narrower = restrained(law.restraint) if axis == 2 else (1.0, 1.0)
    return softer * kp, softer**0.5 * kd, ka, smoothing, narrower * widest


@kernel
def _observe(law: Law, gains: Array, fresh: bool, rebase: bool, dt: float) -> None:
    """Update the disturbance: the network gives its change, the observer corrects its value."""
    rows, estimate, unpredicted = law.rows, law.estimate.rows, np.empty(3)
    for axis in range(3):
        known = _axis(law, axis)[2] * law.response.mean[axis]
        rows[_RAW, axis] = estimate[ACCEL, axis] - known
        change = 0.0 if rebase else rows[_PSI, axis] - rows[_LAST_PSI, axis]
        if fresh:
            estimate[DISTURBANCE, axis], rows[_SMOOTHED, axis] = -known, known
            rows[CARRY, axis] = 0.0
        else:
            widest = _scheduled(law, gains, axis)[4]
            observe_disturbance(estimate, axis, known + 0.5 * change, widest, dt)
            estimate[DISTURBANCE, axis] += change
            rows[_SMOOTHED, axis] -= change
        unpredicted[axis] = estimate[DISTURBANCE, axis] - rows[_PSI, axis]
    law.calm[0] = follow_weather(law.weather, unpredicted, fresh, dt)


@kernel
def _command_axis(
    law: Law, sample: Array, gains: Array, limits: Array, terms: Array, axis: int, dt: float
) -> None:
    rows, disturbance = law.rows, law.estimate.rows[DISTURBANCE, axis]
    lag, delay, gain = _axis(law, axis)
    ahead = delay + 0.5 * law.period[0]  # the middle of the time in which this command acts
    if axis != 1:  # north shares east's horizon
        predict(law.learner, sample, ahead - _SLOPE_S, rows[_EARLY])
        predict(law.learner, sample, ahead + _SLOPE_S, rows[_LATE])
    psi = rows[_PSI, axis]
    rise = 0.5 * (rows[_EARLY, axis] + rows[_LATE, axis]) - psi
    slope = (rows[_LATE, axis] - rows[_EARLY, axis]) / (2.0 * _SLOPE_S)
    curve = (slope * ahead - rise) / ahead**2 if ahead > 1.5 * _SLOPE_S else 0.0
    accel, jerk, snap = sample[REF_ACCEL, axis], sample[REF_JERK, axis], sample[REF_SNAP, axis]
    wanted = (accel - disturbance, jerk - slope + 2.0 * curve * ahead, 0.5 * snap - curve)

    kp, kd, ka, smoothing, _ = _scheduled(law, gains, axis)
    position = rows[_ERRORS, axis] * pursued_share(rows[_ERRORS], axis, kp / kd, limits)
    errors = predict_errors(law.response, axis, position, rows[_ERRORS + 1, axis], wanted)
    feedback = kp * errors[0] + kd * errors[1] + ka * errors[2]
    rows[_SMOOTHED, axis] += share(dt, smoothing) * (feedback - disturbance - rows[_SMOOTHED, axis])
    rows[LOOKAHEAD, axis] = -(rise + lag * slope) / gain
    rows[CARRY, axis] *= 1.0 - share(dt, _CARRY_S)

    led = accel + ahead * (jerk + 0.5 * ahead * snap) + lag * (jerk + ahead * snap)
    terms[FEEDFORWARD, axis] = led / gain
    terms[FEEDBACK, axis] = (rows[_SMOOTHED, axis] + disturbance) / gain
    terms[NETWORK, axis] = rows[LOOKAHEAD, axis] - psi / gain
    terms[BIAS, axis] = rows[CARRY, axis] + (psi - disturbance) / gain
    terms[MEASURED, axis], terms[LEARNED, axis] = disturbance, psi


@kernel
def _cancel_boost(law: Law, limits: Array, terms: Array) -> None:
    """Take off the vertical command what PX4 will add to the thrust for the horizontal one."""
    east = north = up = 0.0
    for row in range(BIAS + 1):
        east, north, up = east + terms[row, 0], north + terms[row, 1], up + terms[row, 2]
    extra = law.response.lift.boost[0] * extra_thrust(min(math.hypot(east, north), limits[0]))
    terms[FEEDFORWARD, 2] -= (GRAVITY + up) * extra / (1.0 + extra)


@kernel
def _improve_model(law: Law, sample: Array, fresh: bool, dt: float) -> None:
    """Identify, and take out of the disturbance what a new gain now explains."""
    before = (_axis(law, 0)[2], _axis(law, 1)[2], _axis(law, 2)[2])
    identify(law.response, sample, law.estimate.rows[ACCEL, 2], fresh, dt)
    for axis in range(3):
        explained = (_axis(law, axis)[2] - before[axis]) * law.response.output[axis]
        law.estimate.rows[DISTURBANCE, axis] -= explained
        law.rows[_SMOOTHED, axis] += explained


@kernel
def step(
    law: Law,
    sample: Array,
    gains: Array,
    limits: Array,
    command: Array,
    terms: Array,
    bound: float,
    tick: int,
    saturated: bool,
    new_weights: bool,
    dt: float,
) -> None:
    """Fill in `terms` from the present weights, then learn. `command` is the last, as limited."""
    fresh, near = tick == 0, near_reference(sample)
    law.period[0] += max(1.0 / (tick + 1), 0.02) * (dt - law.period[0])
    fill_in_derivatives(law.differentiator, sample, fresh, dt)
    reconcile(law.estimate, sample, fresh, near, dt)
    follow_command(law.response, command, sample, fresh, dt)
    predict(law.learner, sample, 0.0, law.rows[_PSI])
    _observe(law, gains, fresh, new_weights, dt)
    tracking_errors(law.estimate, sample, law.rows[_ERRORS:])
    for axis in range(3):
        _command_axis(law, sample, gains, limits, terms, axis, dt)
    _cancel_boost(law, limits, terms)
    follow_shaking(law.restraint, law.rows[_SMOOTHED, 2] + law.rows[_PSI, 2], fresh, dt)

    _improve_model(law, sample, tick <= 1, dt)  # the first acceleration comes with the second tick
    pace = gains[LEARNING] if near and tick > 1 and not (saturated or new_weights) else 0.0
    learn(law.learner, sample, law.rows[_RAW], pace, bound, tick, dt)
    predict(law.learner, sample, 0.0, law.rows[_LAST_PSI])  # new weights change no disturbance
