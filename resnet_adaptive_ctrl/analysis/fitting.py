"""Least squares on a recording, with standard errors that allow for correlated noise."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d, uniform_filter1d
from scipy.optimize import least_squares

from ..numeric import Array
from .recording import STEP

_SMOOTH_S = 0.06
_INDEPENDENT_S = 0.5  # residuals closer than this say the same
_BLOCKS = 12


class Prior(NamedTuple):
    """What is believed of a parameter before the flight."""

    value: float
    spread: float
    low: float
    high: float


class Estimate(NamedTuple):
    value: float
    error: float  # one standard error


def band(series: Array, usable: NDArray[np.bool_], slowest_s: float) -> Array:
    """The usable rows as columns, without their noise and their mean over `slowest_s`."""
    series = gaussian_filter1d(series.reshape(len(usable), -1), _SMOOTH_S / STEP, axis=0)
    weights = usable[:, None].astype(float)
    total, share = (
        uniform_filter1d(values, round(slowest_s / STEP) | 1, axis=0, mode="constant")[usable]
        for values in (series * weights, weights)
    )
    filtered: Array = series[usable] - total / share
    return filtered


def fit(misfit: Callable[..., Array], priors: Mapping[str, Prior]) -> dict[str, Estimate]:
    """Minimise `misfit`, which takes the parameters in order and returns rows in time order.

    The standard errors come from the scatter between stretches of the flight, so that gusts and
    a wandering estimate count in full.
    """
    values, spreads, lows, highs = np.array(list(priors.values())).T

    def residuals(parameters: Array, scale: float) -> Array:
        rows: Array = np.append(misfit(*parameters) / scale, (parameters - values) / spreads)
        return rows

    best, scale = values, 1e-3
    for _ in range(2):  # the first pass finds the noise
        found = least_squares(residuals, best, bounds=(lows, highs), x_scale=spreads, args=(scale,))
        best = found.x
        scale = float(misfit(*best).std() + 1e-9) * np.sqrt(_INDEPENDENT_S / STEP)
    count = len(values)
    slopes, rest = found.jac[:-count], found.fun[:-count]
    pulls = np.array([part.sum(axis=0) for part in np.array_split(slopes * rest[:, None], _BLOCKS)])
    inverse = np.linalg.inv(found.jac.T @ found.jac)
    errors = np.sqrt(np.diag(inverse @ (pulls.T @ pulls + np.diag(spreads**-2.0)) @ inverse))
    return dict(zip(priors, map(Estimate, best.tolist(), errors.tolist()), strict=True))
