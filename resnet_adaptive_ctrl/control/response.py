"""Runs the identified model of the aircraft on the commands that it was sent."""

import math
from typing import NamedTuple

import numpy as np

from ..numeric import GRAVITY, Array, kernel
from .filters import clip, lagged
from .history import new_history, past_command, remember
from .lift_model import (
    RATE_LOOP_S,
    THRUST_LAG_S,
    LiftModel,
    extra_thrust,
    identify_boost,
    identify_gain,
    new_lift_model,
)
from .sample import GIVEN, HAS_ATTITUDE, TILT
from .tilt_model import DELAY, GAIN, LAG, TiltModel, identify_tilt, new_tilt_model

_BOOST = 3  # the channel after the axes; the vertical axis includes it too
_PREDICTION_STEPS = 4


class Response(NamedTuple):
    tilt: TiltModel
    lift: LiftModel
    history: Array
    output: Array  # each channel's delayed and lagged command, before the gain
    mean: Array  # the same over the last step


def new_response() -> Response:
    return Response(new_tilt_model(), new_lift_model(), new_history(4), np.zeros(4), np.zeros(4))


@kernel
def axis_model(tilt: Array, lift_gain: float, axis: int) -> tuple[float, float, float]:
    """The lag, delay and gain of an axis, from the horizontal ones."""
    if axis < 2:
        return tilt[LAG], tilt[DELAY], tilt[GAIN]
    return THRUST_LAG_S, max(tilt[DELAY] - RATE_LOOP_S, 0.0), lift_gain


@kernel
def follow_command(
    response: Response, command: Array, sample: Array, fresh: bool, dt: float
) -> None:
    """Advance over the `dt` that `command` has held; `fresh` starts at rest on the tilt."""
    tilt, output, mean = response.tilt.adopted, response.output, response.mean
    x, y, z = command[0], command[1], command[2]
    if fresh:
        x, y, z = sample[TILT, 0] / tilt[GAIN], sample[TILT, 1] / tilt[GAIN], 0.0
    boost = (GRAVITY + z) * extra_thrust(math.hypot(x, y))
    channels = np.array([x, y, z + response.lift.boost[0] * boost, boost])
    remember(response.history, channels, fresh, dt)
    for channel in range(4):
        lag, delay, gain = axis_model(tilt, 1.0, channel)
        arriving = past_command(response.history, channel, delay, dt)
        start = arriving if fresh else output[channel]
        output[channel], mean[channel] = lagged(start, arriving, lag, dt)
        if channel < 2 and sample[GIVEN, HAS_ATTITUDE]:
            # A tilt that the ground or PX4's cap holds back is no disturbance to wind up against.
            gap = output[channel] - sample[TILT, channel] / gain
            excess = gap - clip(gap, 1.0 + 0.2 * abs(sample[TILT, channel]))
            output[channel] -= excess
            mean[channel] -= 0.5 * excess


@kernel
def identify(response: Response, sample: Array, climb: float, fresh: bool, dt: float) -> None:
    """Improve the model from the tilt and from the vertical acceleration `climb`."""
    if sample[GIVEN, HAS_ATTITUDE]:
        identify_tilt(response.tilt, response.history, sample[TILT], fresh, dt)
    lift, mean = response.lift, response.mean
    tilt = math.hypot(response.output[0], response.output[1])
    identify_boost(lift, mean[_BOOST], tilt, climb - lift.gain[0] * mean[2], fresh, dt)
    identify_gain(lift, mean[2], climb, tilt, fresh, dt)


@kernel
def predict_errors(
    response: Response, axis: int, position: float, velocity: float, wanted: tuple[float, ...]
) -> tuple[float, float, float]:
    """Carry the errors to the moment at which a new command begins to act.

    `wanted` holds the coefficients of a parabola in time: the acceleration that the command
    should give. The result is the error in position, velocity and acceleration.
    """
    lag, delay, gain = axis_model(response.tilt.adopted, response.lift.gain[0], axis)
    output, span = response.output[axis], delay / _PREDICTION_STEPS
    for step in range(_PREDICTION_STEPS if delay > 1e-4 else 0):
        arriving = past_command(response.history, axis, delay - (step + 1) * span, span)
        output, mean = lagged(output, arriving, lag, span)
        time = (step + 0.5) * span
        accel = wanted[0] + time * (wanted[1] + time * wanted[2]) - gain * mean
        position += span * (velocity + 0.5 * span * accel)
        velocity += span * accel
    return position, velocity, wanted[0] + delay * (wanted[1] + delay * wanted[2]) - gain * output
