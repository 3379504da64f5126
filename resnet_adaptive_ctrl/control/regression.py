"""Recursive least squares on band-passed signals, which the default law's fits share.

A row is the regressors followed by the measurement that they should explain. Both pass through
the same filter, which takes out what a model cannot know: sensor noise above the band, wind and
trim below it. The noise level is measured from the residual, so gusts slow a fit down and calm
air speeds it up.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..numeric import Array, kernel
from .filters import band_pass, share
from .projection import dot

_NOISE_MEMORY_S = 2.0


class Regression(NamedTuple):
    prior: Array  # each parameter's variance before any data
    covariance: Array
    rows: Array  # the newest row of each channel, written by the caller
    stages: Array
    filtered: Array
    residual_variance: Array  # of each channel
    change: Array  # what the last `update` would add to the parameters


def new_regression(deviations: ArrayLike, channels: int) -> Regression:
    """A fit whose parameters start with these standard deviations."""
    prior = np.square(np.asarray(deviations, dtype=float))
    rows, filtered = np.zeros((2, channels, len(prior) + 1))
    stages = np.zeros((channels, 3, len(prior) + 1))
    return Regression(prior, np.diag(prior), rows, stages, filtered, np.zeros(channels), 0 * prior)


@kernel
def filter_rows(fit: Regression, band_s: tuple[float, float], fresh: bool, dt: float) -> None:
    """Pass the newest rows through the band."""
    for channel in range(len(fit.rows)):
        band_pass(fit.rows[channel], fit.stages[channel], band_s, fresh, dt, fit.filtered[channel])


@kernel
def forget(fit: Regression, part: float) -> None:
    """Move the covariance by `part` of the way back to the prior."""
    for i in range(len(fit.prior)):
        for j in range(len(fit.prior)):
            fit.covariance[i, j] *= 1.0 - part
        fit.covariance[i, i] += part * fit.prior[i]


@kernel
def update(
    fit: Regression, parameters: Array, channel: int, trust: tuple[float, float, float], dt: float
) -> None:
    """Take in `dt` seconds of one channel, and leave the parameters' correction in `fit.change`.

    `trust` is the least noise to assume, the time over which the residual is correlated, and the
    time over which the covariance relaxes toward the prior, which it therefore never exceeds.
    """
    least_noise, correlation_s, memory_s = trust
    covariance, change, row = fit.covariance, fit.change, fit.filtered[channel]
    size = len(parameters)
    residual = row[size] - dot(parameters, row)
    variance = fit.residual_variance[channel]
    variance += share(dt, _NOISE_MEMORY_S) * (residual * residual - variance)
    fit.residual_variance[channel] = variance
    # An outlier counts as its own noise, and samples within one correlation time count as one.
    noise = (max(variance, 0.25 * residual**2) + least_noise**2) * (1.0 + correlation_s / dt)
    for i in range(size):
        change[i] = dot(covariance[i], row)
    doubt = dot(change, row)
    if not 0.0 <= doubt < 1e12 * noise:  # rounding would swamp the update
        change[:] = 0.0
        forget(fit, 1.0 if doubt < 0.0 else 0.0)
        return
    scale = 1.0 / math.sqrt(doubt + noise)
    for i in range(size):
        change[i] *= scale
    kept = 1.0 - share(dt / len(fit.rows), memory_s)
    for i in range(size):  # `forget` in the same pass: this matrix is most of a tick
        line, factor = covariance[i], change[i]
        for j in range(size):
            line[j] = kept * (line[j] - factor * change[j])
        line[i] += (1.0 - kept) * fit.prior[i]
    for i in range(size):
        change[i] *= scale * residual
