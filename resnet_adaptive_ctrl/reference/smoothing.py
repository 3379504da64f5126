"""Fits a quintic spline with little snap to noisy samples (a P-spline, after Eilers and Marx).

The fit minimises ∫ |q - samples|² + (period / 2π)⁸ |snap|² dt. It halves a motion of that period,
and changes one of twice the period by 0.4 %.
"""

import math

import numpy as np
from scipy import sparse
from scipy.interpolate import BSpline
from scipy.linalg import solveh_banded

from ..numeric import Array

_DEGREE = 5
_FINEST_S = 0.125  # between knots
_MOST_KNOTS = 1_000_000
_SHORTEST_PERIOD_S = 0.7
_LADDER = math.sqrt(2) ** np.arange(8)
_JERK_PRICE = 0.005  # s³; an RMS jerk of 1 m/s³ is as bad as 5 mm of misfit
_CAUTION = 1.2  # inflates the degrees of freedom, as real noise is not quite white


def smoothed(times: Array, points: Array, weights: Array, period: float) -> BSpline:
    """The spline over 0 to the last time. A `period` of 0 is chosen by cross-validation."""
    span = float(times.max())
    usual = float(np.median(weights))
    spacing = max(_FINEST_S, usual / 2, period / 16, span / _MOST_KNOTS)
    pieces = math.ceil(span / spacing)
    spacing = span / pieces
    knots = np.arange(-_DEGREE, pieces + _DEGREE + 1) * spacing
    design = BSpline.design_matrix(np.minimum(times, knots[-_DEGREE - 1]), knots, _DEGREE)
    weighted = design.T @ sparse.diags(weights / spacing)
    mean = points.mean(axis=0)
    points = points - mean
    gram, pull = _bands(weighted @ design), weighted @ points
    snap = _bands(_roughness(4, len(pull)))
    gram += 1e-9 * _bands(_roughness(2, len(pull)))  # settles what the rows leave open

    def fit(period: float) -> Array:
        stiffness = (period / (math.tau * spacing)) ** 8
        coefficients: Array = solveh_banded(gram + stiffness * snap, pull, check_finite=False)
        return coefficients

    def score(period: float) -> float:
        coefficients = fit(period)
        misfit = weights @ np.square(design @ coefficients - points).sum(axis=1) / weights.sum()
        jerk = np.square(np.diff(coefficients, 3, axis=0) / spacing**3).sum(axis=1).mean()
        freedom = _CAUTION * 2 * usual / period  # of the fit, for each sample
        return float(misfit / (1 - freedom) ** 2 + _JERK_PRICE**2 * jerk)

    if not period:
        periods = max(_SHORTEST_PERIOD_S, 2.6 * usual) * _LADDER
        period = min(periods[periods <= max(periods[0], span)], key=score)
    return BSpline(knots, fit(min(period, 16 * span)) + mean, _DEGREE)


def _roughness(order: int, size: int) -> sparse.spmatrix:
    stencil = np.diff(np.eye(order + 1), order)[:, 0]
    differences = sparse.diags(list(stencil), list(range(order + 1)), (size - order, size))
    return differences.T @ differences


def _bands(matrix: sparse.spmatrix) -> Array:
    return np.array([np.pad(matrix.diagonal(k), (k, 0)) for k in range(_DEGREE, -1, -1)])
