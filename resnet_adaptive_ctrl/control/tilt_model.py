"""Identifies how the tilt follows its command: a delay, a first-order lag and a gain."""

import math
from typing import NamedTuple

import numpy as np

from ..numeric import Array, kernel
from .filters import band_pass, between, lagged, share
from .history import past_command
from .regression import Regression, filter_rows, forget, new_regression, update

LAG, DELAY, GAIN = range(3)
LOWEST, HIGHEST = (0.06, 0.0, 0.7), (0.7, 0.3, 1.4)
PRIOR, _DEVIATION = (0.22, 0.12, 1.0), (0.1, 0.06, 0.05)
_BAND_S, _TRUST = (0.06, 0.5), (0.005, 0.3, 1000.0)
_ADOPTION_S, _DELAY_FALL = 0.3, 0.015  # the second in s/s
_SETTLING_S = 0.4  # until then the tilt still answers the autopilot's own commands
_FIRST_RESIDUAL = 0.08  # m/s²; from zero, the first fits would be overconfident


class TiltModel(NamedTuple):
    adopted: Array  # lag, delay and gain as the law uses them: `fitted`, smoothed
    fitted: Array
    twin: Array  # the fit's own run of the model on each axis: its output, and its rate lagged
    fit: Regression
    stages: Array  # of the measured tilt's filter
    power: Array  # of the measured and of the modelled tilt
    age: Array  # time since the first step


def new_tilt_model() -> TiltModel:
    fit, twin = new_regression(_DEVIATION, 2), np.zeros((2, 2))
    adopted, fitted = np.array([PRIOR, PRIOR])
    return TiltModel(adopted, fitted, twin, fit, np.zeros((3, 2)), np.zeros(2), np.zeros(1))


def distrust_short_delay(model: TiltModel) -> None:
    """Adopt at least the prior's delay, at the lag's expense, until the fit has shown otherwise."""
    missing = max(PRIOR[DELAY] - model.adopted[DELAY], 0.0)
    model.adopted[DELAY] += missing
    model.adopted[LAG] = max(model.adopted[LAG] - missing, LOWEST[LAG])


@kernel
def doubt(model: TiltModel) -> float:
    """1 while nothing is known of the delay, falling toward 0."""
    return math.sqrt(max(model.fit.covariance[DELAY, DELAY], 0.0)) / _DEVIATION[DELAY]


@kernel
def _responds(model: TiltModel, measured: Array, fresh: bool, dt: float) -> bool:
    """Whether the tilt moves with the command, as it does not on the ground or at a tilt cap."""
    passed, power = np.empty(2), model.power
    band_pass(measured[:2], model.stages, _BAND_S, fresh, dt, passed)
    modelled = model.fit.filtered[0, GAIN] ** 2 + model.fit.filtered[1, GAIN] ** 2
    power[0] += share(dt, 1.0) * (passed[0] ** 2 + passed[1] ** 2 - power[0])
    power[1] += share(dt, 1.0) * (modelled - power[1])
    return bool(power[0] > 0.1 * power[1] - 1e-6)


@kernel
def _adopt(adopted: Array, fitted: Array, dt: float) -> None:
    """Too short a delay destabilises, and early fits confuse delay with lag.

    So the adopted delay falls only slowly, and meanwhile the lag keeps their sum right.
    """
    part, slowness = share(dt, _ADOPTION_S), adopted[LAG] + adopted[DELAY]
    slowness += part * (fitted[LAG] + fitted[DELAY] - slowness)
    adopted[DELAY] += max(part * (fitted[DELAY] - adopted[DELAY]), -_DELAY_FALL * dt)
    adopted[LAG] = max(slowness - adopted[DELAY], LOWEST[LAG])
    adopted[GAIN] += part * (fitted[GAIN] - adopted[GAIN])


@kernel
def identify_tilt(
    model: TiltModel, history: Array, measured: Array, fresh: bool, dt: float
) -> None:
    """Take a Gauss-Newton step toward the model whose output is the `measured` tilt."""
    fitted, twin, fit = model.fitted, model.twin, model.fit
    model.age[0] = 0.0 if fresh else model.age[0] + dt
    settling = model.age[0] < _SETTLING_S
    for axis in range(2):
        before, row = twin[0, axis], fit.rows[axis]
        command = past_command(history, axis, fitted[DELAY], dt)
        twin[0, axis] = lagged(before, command, fitted[LAG], dt)[0]
        rate = (twin[0, axis] - before) / dt
        twin[1, axis] = lagged(twin[1, axis], rate, fitted[LAG], dt)[0]
        if settling:
            twin[0, axis], twin[1, axis] = measured[axis] / fitted[GAIN], 0.0
            fit.residual_variance[axis] = _FIRST_RESIDUAL**2
        row[LAG], row[DELAY] = -fitted[GAIN] * twin[1, axis], -fitted[GAIN] * rate
        row[GAIN] = twin[0, axis]
        row[3] = measured[axis] + row[LAG] * fitted[LAG] + row[DELAY] * fitted[DELAY]
    filter_rows(fit, _BAND_S, settling, dt)
    if _responds(model, measured, settling, dt):
        for axis in range(2):
            update(fit, fitted, axis, _TRUST, dt)
            for i in range(3):
                change = between(fitted[i] + fit.change[i], LOWEST[i], HIGHEST[i]) - fitted[i]
                fitted[i] += change
                for other in range(0 if i == GAIN else 2):  # as if the new value had always held
                    twin[0, other] += fit.rows[other, i] * change / fitted[GAIN]
    else:
        forget(fit, share(dt, 1.0))
        for i in range(3):
            fitted[i] += share(dt, 1.0) * (PRIOR[i] - fitted[i])
    _adopt(model.adopted, fitted, dt)
