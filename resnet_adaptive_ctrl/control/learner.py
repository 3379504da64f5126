"""Fits all of the ResNet's weights to the measured disturbance, and looks ahead with it."""

from typing import NamedTuple

import numpy as np

from ..numeric import Array, kernel
from .filters import clip, share
from .projection import dot, projected_step
from .regression import Regression, filter_rows, forget, new_regression, update
from .resnet import Layout, ResNet, differentiate, evaluate
from .sample import REF_ACCEL, REF_JERK, REF_SNAP, REF_VELOCITY

INPUTS = 12
# Saved weights mean something only with these scales.
_SPEED, _ACCEL, _JERK, _PRODUCT, _MOST_INPUT = 2.0, 3.0, 5.0, 0.5, 12.0
_FIRST_HIDDEN, _FIRST_OUTPUT = 0.3, 0.15
# How far weights may be from their start: hidden and output layers, in the zeroth block and after.
_ZEROTH_DEVIATION, _RESIDUAL_DEVIATION = (0.4, 3.0), (0.3, 0.1)
_BAND_S, _LEAST_NOISE, _CORRELATION_S, _MEMORY_S = (0.06, 0.6), 0.015, 1.2, 6000.0
_STEADY_SHARE = 0.1  # of what lies below the band; without it the output's mean would wander
_USUAL_S, _SURPRISE, _LEAST_SURPRISE, _REOPENED = 30.0, 8.0, 0.15, 0.005


class Learner(NamedTuple):
    """With no weights, it predicts zero."""

    layout: Layout
    theta: Array
    tape: Array
    fit: Regression
    usual: Array  # each axis's residual variance, over a long time


def new_learner(network: ResNet, enabled: bool, seed: int, bound: float) -> Learner:
    layers, blocks = int(network.shape["layers"]), int(network.shape["blocks"])
    zeroth, residual = (
        [hidden] * layers + [output] for hidden, output in (_ZEROTH_DEVIATION, _RESIDUAL_DEVIATION)
    )
    deviations = network.per_weight(zeroth + residual * blocks)
    theta = network.random_weights(seed, _FIRST_HIDDEN, _FIRST_OUTPUT)
    theta *= min(0.5 * bound / float(np.linalg.norm(theta)), 1.0)
    if not enabled:
        theta = deviations = np.zeros(0)
    fit = new_regression(deviations, 3)
    return Learner(network.layout, theta, network.new_tape(), fit, np.zeros(3))


@kernel
def _reopen_on_surprise(learner: Learner, axis: int, dt: float) -> None:
    """Doubt the weights again when the residual leaps, as after a change of wind or payload.

    The fit would otherwise take its own error for noise, and correct it only slowly.
    """
    variance, usual = learner.fit.residual_variance[axis], learner.usual
    usual[axis] += share(dt, _USUAL_S) * (variance - usual[axis])
    if variance > _SURPRISE * usual[axis] + _LEAST_SURPRISE**2:
        usual[axis] = 2.0 * variance / _SURPRISE
        forget(learner.fit, _REOPENED * min(variance / _LEAST_SURPRISE**2, 10.0))


@kernel
def predict(learner: Learner, sample: Array, ahead: float, out: Array) -> None:
    """Write the learned disturbance at the point `ahead` seconds further along the reference.

    The inputs are the reference's velocity, acceleration and jerk, and the horizontal products of
    each with the acceleration, on which the lift of a tilted aircraft depends.
    """
    if not len(learner.theta):
        return
    x = np.zeros(INPUTS)
    for axis in range(3):
        accel, jerk, snap = sample[REF_ACCEL, axis], sample[REF_JERK, axis], sample[REF_SNAP, axis]
        gained = ahead * (accel + ahead / 2.0 * (jerk + ahead / 3.0 * snap))
        x[axis] = clip((sample[REF_VELOCITY, axis] + gained) / _SPEED, _MOST_INPUT)
        x[3 + axis] = clip((accel + ahead * (jerk + ahead / 2.0 * snap)) / _ACCEL, _MOST_INPUT)
        x[6 + axis] = clip((jerk + ahead * snap) / _JERK, _MOST_INPUT)
        for order in range(3 if axis < 2 else 0):
            x[9 + order] += _PRODUCT * x[3 + axis] * x[3 * order + axis]
    evaluate(learner.layout, x, learner.theta, learner.tape, out)


@kernel
def learn(
    learner: Learner,
    sample: Array,
    measured: Array,
    pace: float,
    bound: float,
    tick: int,
    dt: float,
) -> None:
    """Correct the weights by the disturbance `measured` over the last step; pace 0 only watches.

    The axes take turns, which loses nothing on band-passed signals and costs a third.
    """
    theta, fit, size = learner.theta, learner.fit, len(learner.theta)
    if not size:
        return
    output = np.empty(3)
    predict(learner, sample, -0.5 * dt, output)
    differentiate(learner.layout, theta, learner.tape, fit.rows)
    for axis in range(3):  # linearised, so that the filters' memory stays true as θ moves
        fit.rows[axis, size] = measured[axis] - output[axis] + dot(theta, fit.rows[axis])
    filter_rows(fit, _BAND_S, pace == 0.0, dt)
    if pace > 0.0:
        axis = tick % 3
        for i in range(size + 1):
            fit.filtered[axis, i] += _STEADY_SHARE * fit.stages[axis, 2, i]
        update(fit, theta, axis, (_LEAST_NOISE, _CORRELATION_S / pace, _MEMORY_S), 3.0 * dt)
        projected_step(theta, fit.change, theta, bound)
        _reopen_on_surprise(learner, axis, 3.0 * dt)
