"""Tracking errors on the reconciled estimate, for the default law and for INDI."""

import math

from ..numeric import Array, kernel
from .reconcile import DRIFT, PLACE, SMOOTH, STEADY, Estimate
from .sample import POSITION, REF_VELOCITY, REFERENCE, VELOCITY

_NEAR_M, _NEAR_MPS = 1.0, 1.5


@kernel
def near_reference(sample: Array) -> bool:
    """Whether the reference describes the aircraft's motion well enough to learn from."""
    distance = slip = 0.0
    for axis in range(3):
        distance += (sample[POSITION, axis] - sample[REFERENCE, axis]) ** 2
        slip += (sample[VELOCITY, axis] - sample[REF_VELOCITY, axis]) ** 2
    return math.sqrt(distance) < _NEAR_M and math.sqrt(slip) < _NEAR_MPS


@kernel
def tracking_errors(estimate: Estimate, sample: Array, errors: Array) -> None:
    """Write the position error to row 0 and the velocity error to row 1: wanted less present."""
    rows = estimate.rows
    for axis in range(3):
        velocity = rows[STEADY, axis] + rows[DRIFT, axis] + rows[SMOOTH, axis]
        errors[1, axis] = sample[REF_VELOCITY, axis] - velocity
        echo = estimate.echo[axis // 2] * errors[1, axis]
        errors[0, axis] = sample[REFERENCE, axis] - rows[PLACE, axis] - echo
