"""Estimates and predicts a target's motion with a bank of Kalman filters.

Every filter has position, velocity, ... snap as its state on each axis. They differ in how they
expect the acceleration to evolve and in how far they trust a sample. The filters that have lately
predicted best get most of the say, so neither the target's path nor its noise need be known.
The first few take their horizontal motion from the nonlinear filters of `steered`.
"""

import collections
import functools
import itertools
import math
from typing import Any, NamedTuple

import numpy as np

from ..numeric import Array
from .noise import NoiseMeter
from .steered import new_steered, update_steered

_AGILITIES = (0.1, 0.35, 1.0, 3.0)
# Poles of the velocity under white noise, 1/s.
_STEERED = (0.0, 0.0, 0.0, -1.0)  # only extrapolates, and filters the height
_UNSTEERED = (  # wandering, then weaving at several rates
    (0.0, -0.4, -3.0, -6.0),
    (0.0, -0.7, -0.7, -4.0),
    *((-0.05 + 1j * rate, -0.05 - 1j * rate, -1.0, -4.0) for rate in (0.5, 0.9)),
    *((0.0, -0.05 + 1j * rate, -0.05 - 1j * rate, -1.0) for rate in (0.3, 0.6, 0.9, 1.3)),
)
_BANDWIDTHS = (0.5, 0.9, 1.4, 2.0, 2.7, 3.6, 4.8, 7.0)  # rad/s
_DERIVATIVE_NOISE = 2.0  # of a reported velocity or acceleration, against that of the one before
_DISTRUST = 1e12
_HORIZON_S = 0.55  # the filters are judged on predicting this far
_MEMORY_S, _SCATTER_S = 15.0, 4.0
_FORGIVING = 3.0  # at first the memory is this much shorter than the past, when none had settled
_NEAR_WEIGHT = 2.0
_SHARPNESS = 25.0
_DERAILED = 1e3  # a nonlinear filter can run away from a motion far beyond its agility
_TERMS = 12
_LONGEST_STEP_S = 0.25
_POOL = np.array([[0.5, 0.5, 0.0], [0.5, 0.5, 0.0], [0.0, 0.0, 1.0]])  # no direction is special


class Bank(NamedTuple):
    """Power series in the time step, shaped (terms, filters, 5, 5), and sample variances."""

    transition: Array
    noise: Array
    variances: Array  # (filters, 3): of a position, velocity and acceleration
    steered: tuple[tuple[float, int], ...] = ()  # the first filters' agility, and rows believed


def _bank(systems: list[Array], drives: list[Array], variances: list[list[float]]) -> Bank:
    system, drive = np.array(systems), np.array(drives)
    transition, noise = [np.broadcast_to(np.eye(5), system.shape)], [0.0 * drive, drive]
    for power in range(1, _TERMS):
        transition.append(system @ transition[-1] / power)
        spread = system @ noise[-1]
        noise.append((spread + spread.transpose(0, 2, 1)) / (power + 1))
    return Bank(np.array(transition), np.array(noise[:_TERMS]), np.array(variances))


@functools.cache
def adaptive_bank(derivatives: bool) -> Bank:
    """With `derivatives`, each filter has a twin that believes reported velocities."""
    systems, drives, variances = [], [], []
    trusts = [_DISTRUST, _DERIVATIVE_NOISE**2][: 1 + derivatives]
    models: list[tuple[Any, float]] = [(_STEERED, b) for b in _BANDWIDTHS[: len(_AGILITIES)]]
    models += itertools.product(_UNSTEERED, _BANDWIDTHS)
    for (poles, bandwidth), trust in itertools.product(models, trusts):
        polynomial = np.poly([0.0, *poles]).real
        systems.append(np.vstack([np.eye(5)[1:], -polynomial[:0:-1]]))
        # The model's spectrum meets that of the samples' noise at the bandwidth.
        drives.append(np.diag([0, 0, 0, 0, abs(np.polyval(polynomial, 1j * bandwidth)) ** 2]))
        variances.append([1.0, trust, trust**2])
    steered = tuple(itertools.product(_AGILITIES, range(1, 1 + len(trusts))))
    return _bank(systems, drives, variances)._replace(steered=steered)


def constant_velocity_bank(bandwidth: float) -> Bank:
    """One filter that takes the acceleration for white noise."""
    drive = np.diag([0.0, bandwidth**4, 0.0, 0.0, 0.0])
    return _bank([np.diag([1.0, 0, 0, 0], 1)], [drive], [[1.0, _DERIVATIVE_NOISE**2, _DISTRUST]])


class Estimator:
    """Starts from one position at `time`."""

    def __init__(self, bank: Bank, time: float, position: Array) -> None:
        count = len(bank.variances)
        self.began = self.time = time
        self.samples = 1
        self._bank = bank
        self._transition = bank.transition.reshape(_TERMS, -1)
        self._noise = bank.noise.reshape(_TERMS, -1)
        self._states: Array = np.zeros((count, 5, 3))
        self._states[:, 0] = position
        self._covariances = np.tile(np.diag([0.1, 400.0, 0.0, 0.0, 0.0]), (count, 1, 1))
        self._scores = np.zeros((count, 3))
        self._past: collections.deque[tuple[float, Array]] = collections.deque()
        self._past.append((time, self._states.copy()))
        self._scatter = self._evidence = 0.0
        self._steered = [new_steered(position, agility) for agility, _ in bank.steered]
        self._meters = NoiseMeter(), NoiseMeter()  # of the position and of the velocity
        self._mix(np.ones((count, 3)))

    @property
    def scatter(self) -> float:
        """The RMS distance of recent samples from their prediction, m."""
        return math.sqrt(self._scatter / self._evidence) if self._evidence else 0.0

    def at(self, time: float) -> Array:
        """The expected position, velocity, ... snap."""
        ahead = time - self.time
        modelled = min(ahead, 2 * _LONGEST_STEP_S)
        motion: Array = (_powers(modelled) @ self._series).reshape(5, 3)
        if ahead > modelled:  # it coasts from there on
            motion[0] += motion[1] * (ahead - modelled)
            motion[2:] = 0.0
        return motion

    def move(self, step: Array) -> None:
        """The samples have stepped aside, which says nothing of the target's speed."""
        for states in (self._states, *(states for _, states in self._past)):
            states[:, 0] += step
        self._series[0, :3] += step
        for steered in self._steered:
            steered.frame[:2] += step[:2]
        self._meters[0].restart()

    def update(self, time: float, rows: list[Array]) -> None:
        """Take a later sample: its position, then perhaps its velocity and acceleration."""
        dt = time - self.time
        self._predict(dt)
        if self.samples > 2:  # two samples give the first velocity
            fading = math.exp(-dt / _SCATTER_S)
            self._scatter = fading * self._scatter + math.dist(rows[0], self.at(time)[0]) ** 2
            self._evidence = fading * self._evidence + 1.0
            self._score(time, rows[0])
        states, covariances = self._states, self._covariances
        for row, measured in enumerate(rows):
            column = covariances[:, :, row : row + 1]
            # Noise is per second, so that a bandwidth means the same at any rate.
            variance = self._bank.variances[:, row, None, None] / min(dt, _LONGEST_STEP_S)
            gain = column / (column[:, row : row + 1] + variance)
            states += gain * (measured - states[:, row : row + 1])
            covariances -= gain * column.transpose(0, 2, 1)
        self._steer(time, rows)
        self.time, self.samples = time, self.samples + 1
        self._past.append((time, states.copy()))
        scores = self._scores + 1e-12
        self._mix((scores.min(axis=0) / scores) ** _SHARPNESS)

    def _steer(self, time: float, rows: list[Array]) -> None:
        for meter, row in zip(self._meters, rows, strict=False):
            meter.add(time, row)
        seen, variances = np.array(rows), np.array([meter.variance for meter in self._meters])
        dt = float(time - self.time)
        for number, (agility, believed) in enumerate(self._bank.steered):
            state = self._states[number]
            update_steered(self._steered[number], seen[:believed], variances, dt, state)
            if not math.dist(state[0], seen[0]) + np.abs(state[1:]).max() < _DERAILED:
                self._steered[number] = new_steered(seen[0], agility)
                state[0], state[1:] = seen[0], 0.0

    def _score(self, time: float, position: Array) -> None:
        """Add each filter's misses: far ones matter most, and near ones show first."""
        while len(self._past) > 1 and time - self._past[1][0] >= _HORIZON_S:
            self._past.popleft()
        then, states = self._past[0]
        ahead = min(time - then, 3 * _LONGEST_STEP_S)
        transition = (_powers(ahead) @ self._transition).reshape(-1, 5, 5)
        far, near = position - (transition[:, :1] @ states)[:, 0], position - self._states[:, 0]
        memory_s = min((time - self.began) / _FORGIVING, _MEMORY_S)
        self._scores *= math.exp((self.time - time) / memory_s)
        self._scores += (far**2 + _NEAR_WEIGHT * near**2) @ _POOL

    def _predict(self, dt: float) -> None:
        steps = math.ceil(dt / _LONGEST_STEP_S)
        powers = _powers(dt / steps)
        transition = (powers @ self._transition).reshape(-1, 5, 5)
        noise = (powers @ self._noise).reshape(-1, 5, 5)
        for _ in range(steps):
            self._states = transition @ self._states
            spread = transition @ self._covariances @ transition.transpose(0, 2, 1) + noise
            self._covariances = (spread + spread.transpose(0, 2, 1)) / 2

    def _mix(self, weights: Array) -> None:
        weighted = self._states * (weights / weights.sum(axis=0))[:, None]
        series = np.tensordot(self._bank.transition, weighted, ([1, 3], [0, 1]))
        self._series = series.reshape(_TERMS, 15)


def _powers(step: float) -> Array:
    powers: Array = step ** np.arange(_TERMS, dtype=float)
    return powers
