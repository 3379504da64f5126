"""Incremental nonlinear dynamic inversion, as a rival: an observer where the default learns."""

from typing import NamedTuple

import numpy as np

from ..numeric import GRAVITY, Array, kernel
from .controller import SHORTEST_STEP_S, Controller
from .derivatives import fill_in_derivatives, new_differentiator
from .errors import near_reference, tracking_errors
from .filters import lagged, share
from .history import new_history, past_command, remember
from .lift_model import THRUST_LAG_S
from .limits import pursued_share
from .reconcile import (
    DISTURBANCE,
    Estimate,
    new_estimate,
    observe_disturbance,
    reconcile,
    shift_estimate,
)
from .sample import GIVEN, HAS_ATTITUDE, REF_ACCEL, REF_JERK, REF_SNAP, TILT
from .settings import ControlSettings
from .signals import BIAS, FEEDBACK, FEEDFORWARD, MEASURED

# The order of `IndiGains`.
_KP, _KD, _TILT, _SMOOTHING, _OBSERVER, _LEAD, _LEAD2 = range(7)
_KP_Z, _KD_Z, _OBSERVER_Z, _LIFT_GAIN, _LIFT_DELAY = range(7, 12)
VERTICAL_SMOOTHING_S = 0.015
_BLIND_OBSERVER_SHARE = 0.1  # without the attitude, the increment rests on a guessed lag
_PRESENT, _SMOOTHED, _ERRORS = range(3)  # rows of `Indi.rows`


class Indi(NamedTuple):
    estimate: Estimate
    differentiator: Array
    history: Array
    rows: Array


@kernel
def _present(indi: Indi, sample: Array, gains: Array, axis: int, dt: float) -> float:
    """The acceleration that the tilt or the thrust gives: measured if possible, else modelled."""
    if axis < 2 and sample[GIVEN, HAS_ATTITUDE]:
        return float(sample[TILT, axis] * max(1.0 + sample[REF_ACCEL, 2] / GRAVITY, 0.3))
    gain, lag = (1.0, max(gains[_LEAD], 0.05)) if axis < 2 else (gains[_LIFT_GAIN], THRUST_LAG_S)
    arriving = gain * past_command(indi.history, axis, gains[_LIFT_DELAY], dt)
    return lagged(indi.rows[_PRESENT, axis], arriving, lag, dt)[0]


@kernel
def step(
    indi: Indi,
    sample: Array,
    gains: Array,
    limits: Array,
    command: Array,
    terms: Array,
    fresh: bool,
    dt: float,
) -> None:
    """Fill in `terms`. `command` is the last one, as limited."""
    rows, estimate = indi.rows, indi.estimate.rows
    fill_in_derivatives(indi.differentiator, sample, fresh, dt)
    reconcile(indi.estimate, sample, fresh, near_reference(sample), dt)
    remember(indi.history, sample[TILT] if fresh else command, fresh, dt)
    for axis in range(3):
        if fresh:
            rows[_PRESENT, axis] = rows[_SMOOTHED, axis] = sample[TILT, axis]
            estimate[DISTURBANCE, axis] = -sample[TILT, axis]
        else:
            present = _present(indi, sample, gains, axis, dt)
            widest = gains[_OBSERVER if axis < 2 else _OBSERVER_Z]
            widest *= 1.0 if axis == 2 or sample[GIVEN, HAS_ATTITUDE] else _BLIND_OBSERVER_SHARE
            observe_disturbance(estimate, axis, 0.5 * (present + rows[_PRESENT, axis]), widest, dt)
            rows[_PRESENT, axis] = present
    tracking_errors(indi.estimate, sample, rows[_ERRORS:])
    for axis in range(3):
        accel, jerk, snap = sample[REF_ACCEL, axis], sample[REF_JERK, axis], sample[REF_SNAP, axis]
        kp, kd = (gains[_KP], gains[_KD]) if axis < 2 else (gains[_KP_Z], gains[_KD_Z])
        position = rows[_ERRORS, axis] * pursued_share(rows[_ERRORS], axis, kp / kd, limits)
        disturbance = estimate[DISTURBANCE, axis]
        correction = kp * position + kd * rows[_ERRORS + 1, axis] - disturbance
        if axis < 2:
            correction += gains[_TILT] * (accel + correction - rows[_PRESENT, axis])
            led = accel + gains[_LEAD] * jerk + gains[_LEAD2] * snap
            gain, smoothing = max(1.0 + sample[REF_ACCEL, 2] / GRAVITY, 0.3), gains[_SMOOTHING]
        else:
            led = accel + (gains[_LIFT_DELAY] + THRUST_LAG_S + 0.5 * dt) * jerk
            gain, smoothing = gains[_LIFT_GAIN], VERTICAL_SMOOTHING_S
        rows[_SMOOTHED, axis] += share(dt, smoothing) * (correction - rows[_SMOOTHED, axis])
        terms[FEEDFORWARD, axis] = led / gain
        terms[FEEDBACK, axis] = (rows[_SMOOTHED, axis] + disturbance) / gain
        terms[BIAS, axis], terms[MEASURED, axis] = -disturbance / gain, disturbance


def new_indi() -> Indi:
    return Indi(new_estimate(), new_differentiator(), new_history(3), np.zeros((_ERRORS + 2, 3)))


class IndiController(Controller):
    """Measured tilt, a fixed lead and tilt feedback, on the default law's reconciled estimate."""

    def __init__(self, settings: ControlSettings) -> None:
        super().__init__(settings)
        self._indi = new_indi()

    def _step(self, sample: Array, dt: float) -> None:
        fresh, dt = not self._ticks, max(dt, SHORTEST_STEP_S)
        step(self._indi, sample, self._gains, self._limits, self._command, self.terms, fresh, dt)

    def _shift(self, offset: Array) -> None:
        shift_estimate(self._indi.estimate, offset)
