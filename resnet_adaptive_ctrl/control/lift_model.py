"""Identifies how the vertical acceleration follows the command.

It is the lift gain times the vertical command and the boost: the thrust that PX4 adds for the
commanded tilt, at once, long before the aircraft has that tilt.
"""

import math
from typing import NamedTuple

import numpy as np

from ..numeric import GRAVITY, Array, kernel
from .filters import band_pass, between, clip, share
from .regression import Regression, filter_rows, new_regression, update

THRUST_LAG_S = 0.035
RATE_LOOP_S = 0.04  # the part of the tilt's delay that the thrust does not share
PRIOR_GAIN, LOWEST_GAIN, HIGHEST_GAIN = 1.5, 0.6, 2.4
_GAIN_BAND_S, _WINDOW_S, _COHERENCE, _MOST_TILT_SHARE = (0.05, 0.2), 1.5, 0.8, 0.6
_PRIOR_WEIGHT, _MOST_POWER, _MOST_WEIGHT = 0.0005, 0.01, 0.2
_BOOST_BAND_S, _BOOST_TRUST = (0.05, 0.1), (0.005, 0.5, 1000.0)


class LiftModel(NamedTuple):
    gain: Array  # the lift gain, and the weight of the evidence for it
    moments: Array  # means of command², command·acceleration, acceleration² and tilt's lift²
    stages: Array
    boost: Array  # the share of the boost that arrives, and the lift gained by being tilted
    boost_fit: Regression


def new_lift_model() -> LiftModel:
    gain, boost = np.array([PRIOR_GAIN, 0.0]), np.array([1.0, -0.5])
    return LiftModel(gain, np.zeros(4), np.zeros((3, 3)), boost, new_regression([0.5, 0.7], 1))


@kernel
def extra_thrust(horizontal: float) -> float:
    """The fraction by which PX4 raises the thrust for a horizontal command of this size."""
    return math.hypot(1.0, horizontal / GRAVITY) - 1.0


@kernel
def identify_gain(
    model: LiftModel, command: float, accel: float, tilt: float, fresh: bool, dt: float
) -> None:
    """Move the gain toward the ratio of `accel` to `command` while the two move as one.

    A plain fit would fail in closed loop: a command that cancels a gust seems to do nothing.
    So does one that cancels the lift of a changing `tilt`, which therefore has to be small.
    """
    moments, gain = model.moments, model.gain
    passed = np.array([command, accel, GRAVITY * extra_thrust(tilt)])
    band_pass(passed, model.stages, _GAIN_BAND_S, fresh, dt, passed)
    products = (passed[0] ** 2, passed[0] * passed[1], passed[1] ** 2, passed[2] ** 2)
    for i, product in enumerate(products):
        moments[i] += share(dt, _WINDOW_S) * (product - moments[i])
    if moments[1] > 1e-9 and moments[3] < _MOST_TILT_SHARE * moments[2]:
        coherence = moments[1] ** 2 / (moments[0] * moments[2])
        ratio = math.sqrt(moments[2] / moments[0])
        if coherence > _COHERENCE and 0.75 * LOWEST_GAIN < ratio < 1.2 * HIGHEST_GAIN:
            weight = (coherence - _COHERENCE) / (1 - _COHERENCE) * min(moments[2], _MOST_POWER) * dt
            gain[1] += weight * (1.0 - gain[1] / _MOST_WEIGHT)
            target = between(ratio, LOWEST_GAIN, HIGHEST_GAIN)
            gain[0] += weight / (gain[1] + _PRIOR_WEIGHT) * (target - gain[0])


@kernel
def identify_boost(
    model: LiftModel, boost: float, tilt: float, unexplained: float, fresh: bool, dt: float
) -> None:
    """Fit the share of the delayed `boost` that arrives, given the acceleration `unexplained`."""
    fit, row = model.boost_fit, model.boost_fit.rows[0]
    row[0], row[1] = model.gain[0] * boost, GRAVITY * extra_thrust(tilt)
    row[2] = unexplained + model.boost[0] * row[0]
    filter_rows(fit, _BOOST_BAND_S, fresh, dt)
    update(fit, model.boost, 0, _BOOST_TRUST, dt)
    model.boost[0] = between(model.boost[0] + fit.change[0], 0.0, 1.0)
    model.boost[1] = clip(model.boost[1] + fit.change[1], 2.0)
