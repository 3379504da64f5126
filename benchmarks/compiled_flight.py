"""A law and the simulated aircraft in one compiled loop: quick enough to search gains with."""

from dataclasses import astuple

import numpy as np

from resnet_adaptive_ctrl.control import composite, indi
from resnet_adaptive_ctrl.control.controller import _sum_terms
from resnet_adaptive_ctrl.control.learner import INPUTS, new_learner
from resnet_adaptive_ctrl.control.network_shape import build_network
from resnet_adaptive_ctrl.control.sample import GIVEN, REFERENCE, TILT, _complete
from resnet_adaptive_ctrl.numeric import kernel
from resnet_adaptive_ctrl.reference.plan import Envelope, Stage, plan
from resnet_adaptive_ctrl.sim.dynamics import POSITION, SP_ACCEL, advance
from resnet_adaptive_ctrl.sim.estimator import _error, _measure

_composite_step, _indi_step = composite.step, indi.step
_LOST_M = 30.0


@kernel
def _fly(law, rival, use_rival, gains, limits, bound, state, aircraft, world, out):
    body, skews, sigma, delay, held = aircraft
    times, path, air, wander, white = world
    sample, terms, command = np.zeros((GIVEN + 1, 3)), np.zeros((6, 3)), np.zeros(3)
    error, estimate, setpoint = np.zeros((3, 3)), np.zeros(10), held.copy()
    saturated, sent = False, 0
    for i in range(len(out)):
        _error(state, wander[i], skews[0], skews[1], error)
        _measure(state, error, white[i], sigma, estimate)
        for axis in range(3):
            sample[0, axis], sample[1, axis] = estimate[axis], estimate[3 + axis]
            for row in range(REFERENCE, TILT):
                sample[row, axis] = path[i, row - REFERENCE, axis]
        _complete(sample, estimate[6:], True, 4)
        dt = times[max(i, 1)] - times[max(i, 1) - 1]
        if use_rival:
            _indi_step(rival, sample, gains, limits, command, terms, i == 0, dt)
        else:
            _composite_step(
                law, sample, gains, limits, command, terms, bound, i, saturated, False, dt
            )
        saturated = _sum_terms(terms, command, limits)
        for axis in range(3):
            out[i, axis], out[i, 3 + axis] = estimate[axis] - path[i, 0, axis], command[axis]
        now = times[i]
        while sent <= i and times[sent] + delay < times[i + 1]:
            advance(state, body, setpoint, error, air[i], True, times[sent] + delay - now)
            now = times[sent] + delay
            setpoint[:SP_ACCEL] = np.nan
            for axis in range(3):
                setpoint[SP_ACCEL, axis] = out[sent, 3 + axis]
            sent += 1
        advance(state, body, setpoint, error, air[i], True, times[i + 1] - now)


class CompiledFlight:
    """One scenario with its path, wind and noise drawn beforehand. It has no flight loop."""

    def __init__(self, scenario, settings, seed=0, skip_s=10.0):
        settings, airframe = scenario.applied_to(settings), scenario.airframe
        plant, rng = scenario.autopilot(seed).plant, np.random.default_rng(seed)
        ticks = np.arange(0.0, settings.path.seconds, 1.0 / min(airframe.odometry_hz, 50.0))
        times = ticks + rng.uniform(0.0, 2.0 * airframe.jitter_s, len(ticks))
        guide = plan(
            settings, Envelope(8, 3, 6, 4, 4), plant._state[POSITION].copy(), np.zeros(3), 0.0
        )
        path = np.array(
            [guide.advance(t, dt) for t, dt in zip(times, np.diff(times, prepend=0), strict=True)]
        )
        assert guide.stage is Stage.PATH
        estimator = plant._estimator
        air = np.array([plant._wind.at(t) for t in times])
        wander = np.array([estimator._wander.at(t).copy() for t in times])
        self.world = times, path, air, wander, rng.standard_normal((len(times), 9))
        self._aircraft = (
            plant._body,
            estimator._skews,
            estimator._sigma,
            airframe.delay_s,
            plant._setpoint,
        )
        self._state, self._scored = plant._state, times[:-1] > skip_s

    def figures(self, settings):
        """RMS error and RMS command rate."""
        shape, times = settings.network, self.world[0]
        enabled = shape.enabled and settings.law == "composite"
        learner = new_learner(build_network(shape, INPUTS, 10**4), enabled, shape.seed, shape.bound)
        laws = composite.new_law(learner), indi.new_indi(), settings.law == "indi"
        numbers = np.array(astuple(settings.law_gains)), np.array(astuple(settings.limits))
        out = np.zeros((len(times) - 1, 6))
        _fly(*laws, *numbers, shape.bound, self._state.copy(), self._aircraft, self.world, out)
        rates = np.diff(out[:, 3:], axis=0, prepend=0.0) / np.diff(times)[:, None]
        error, rate = (
            np.sqrt(np.mean(np.sum(x[self._scored] ** 2, axis=1))) for x in (out[:, :3], rates)
        )
        return min(error, _LOST_M), rate
