"""Turns a goal that jumps with every sample into a reference that an aircraft can fly.

The reference is a chain of five integrators under state feedback, so its rows are each other's
exact derivatives. The feedback is written as nested loops, whose demands are limited.
"""

import math

import numpy as np

from ..numeric import Array, kernel
from .envelope import Envelope

# An aircraft's command is about the acceleration, plus these times the jerk and the snap.
_LAG_S, _LAG_S2 = 0.25, 0.018
# The regulator that trades position error against that command's rate has the aircraft's two poles,
# and three near Butterworth's pattern, whose polynomial this is.
_PATTERN = (1.0, 1.75, 1.9, 1.0)
_LOOSEST, _BRAKING, _FIRST, _TIGHTEST = 1.3, 2.3, 3.5, 5.0  # bandwidths, rad/s
# The bandwidth holds steady through a manoeuvre, and gives way quickly only to an overload.
_AVERAGE_S, _FIRST_ADAPT_S, _ADAPT_S, _OVERLOAD, _YIELD_S = 1.5, 10.0, 40.0, 2.5, 5.0
_HEADROOM = 0.88  # of the envelope, for the inner loops' overshoot
_CLOSING = 2.0  # m/s; the most that a position error adds to the goal's speed
_CLOSING_ACCEL = 1.5  # m/s²
_FENCE_S = 1.2  # the least time that is kept from the fence
_STOP_ACCEL = 3.0  # m/s²
_LONGEST_STEP_S = 0.025


class Shaper:
    """`motion` holds position, velocity, ... snap. `command_rate` is the RMS to stay near."""

    def __init__(self, velocity: Array, envelope: Envelope, command_rate: float) -> None:
        self.motion = np.zeros((5, 3))
        self.motion[1] = velocity
        self._limits = _HEADROOM * np.array(envelope, float)
        self._budget = command_rate
        self._bandwidth = _FIRST
        self._load = 1.0  # mean square command rate, over the budget's
        self._adapt_s = _FIRST_ADAPT_S

    def follow(self, goal: Array, box: Array, dt: float, share: float) -> None:
        """Move towards `goal` between the corners of `box`, with a `share` of the acceleration."""
        limits = self._limits * (1.0, 1.0, share, share, share)
        rate = _advance(self.motion, goal.copy(), box, limits, self._bandwidth, float(dt))
        load = min((rate / self._budget) ** 2, 25.0)
        self._load += (load - self._load) * min(dt / _AVERAGE_S, 1.0)
        self._adapt_s = min(self._adapt_s + dt, _ADAPT_S)
        load = min(self._load, 2 * _OVERLOAD)
        change = (1.0 - load) / self._adapt_s - max(load - _OVERLOAD, 0.0) / _YIELD_S
        self._bandwidth = min(max(self._bandwidth * math.exp(change * dt), _LOOSEST), _TIGHTEST)

    def brake(self, dt: float) -> None:
        """Slow down to rest."""
        limits = np.minimum(self._limits, (0.0, 0.0, _STOP_ACCEL, _STOP_ACCEL, _STOP_ACCEL))
        _advance(self.motion, np.zeros((5, 3)), np.zeros((2, 3)), limits, _BRAKING, float(dt))


@kernel
def _advance(
    motion: Array, goal: Array, box: Array, limits: Array, bandwidth: float, dt: float
) -> float:
    """Returns the size of the command rate that the new motion asks for."""
    terms = np.zeros(6)  # of the characteristic polynomial, from the highest power down
    for n, factor in enumerate(_PATTERN):
        for m, lag in enumerate((_LAG_S2, _LAG_S, 1.0)):
            terms[n + m] += factor * bandwidth**n * lag / _LAG_S2
    velocity, wanted, accel, trust = np.zeros(3), np.zeros(3), np.zeros(3), np.zeros(3)
    steps, rate = math.ceil(dt / _LONGEST_STEP_S), 0.0
    for _ in range(steps):
        _demand_velocity(motion, goal, box, limits, terms[5] / terms[4], velocity, trust)
        for axis in range(3):
            shortfall = velocity[axis] - motion[1, axis]
            wanted[axis] = trust[axis] * goal[2, axis] + terms[4] / terms[3] * shortfall
            accel[axis] = wanted[axis]
        _limit(accel, limits[2], limits[3], limits[4])
        rate = 0.0
        for axis in range(3):
            lead = trust[axis] * max(1.0 - abs(wanted[axis] - accel[axis]), 0.0)
            crackle = terms[3] * (accel[axis] - motion[2, axis])
            for row in (3, 4):
                crackle += terms[5 - row] * (lead * goal[row, axis] - motion[row, axis])
            rate += (motion[3, axis] + _LAG_S * motion[4, axis] + _LAG_S2 * crackle) ** 2
            _integrate(motion, axis, crackle, dt / steps)
            _integrate(goal, axis, 0.0, dt / steps)
    return math.sqrt(rate)


@kernel
def _demand_velocity(
    motion: Array, goal: Array, box: Array, limits: Array, gain: float, demand: Array, trust: Array
) -> None:
    """`trust` falls to 0 where a limit holds the demand back, as the goal's lead then misleads."""
    distance = 1e-18
    for axis in range(3):
        distance += (goal[0, axis] - motion[0, axis]) ** 2
    distance = math.sqrt(distance)
    gain = min(gain, _CLOSING / distance, math.sqrt(2 * _CLOSING_ACCEL / distance))
    braking = min(limits[2], limits[3], limits[4]) / 2
    for axis in range(3):
        trust[axis] = wanted = goal[1, axis] + gain * (goal[0, axis] - motion[0, axis])
        room = box[1, axis] - motion[0, axis] if wanted > 0 else motion[0, axis] - box[0, axis]
        room = max(room, 0.0)
        fastest = min(room / _FENCE_S, math.sqrt(braking * min(room, 1e9)))
        demand[axis] = min(max(wanted, -fastest), fastest)
    _limit(demand, limits[0], limits[1], limits[1])
    for axis in range(3):
        trust[axis] = max(1.0 - 2.0 * abs(trust[axis] - demand[axis]), 0.0)


@kernel
def _limit(vector: Array, across: float, up: float, down: float) -> None:
    scale = across / max(math.hypot(vector[0], vector[1]), across, 1e-12)
    vector[0] *= scale
    vector[1] *= scale
    vector[2] = min(max(vector[2], -down), up)


@kernel
def _integrate(motion: Array, axis: int, crackle: float, dt: float) -> None:
    for row in range(5):
        value = crackle
        for higher in range(4, row - 1, -1):
            value = motion[higher, axis] + value * dt / (higher - row + 1)
        motion[row, axis] = value
