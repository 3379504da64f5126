"""The simulated aircraft: setpoints in, an estimate out. It knows nothing of modes."""

import math
from collections import deque

import numpy as np
from numpy.typing import ArrayLike

from ..numeric import GRAVITY, Array
from . import dynamics as d
from .airframe import Airframe
from .estimator import Estimator
from .wind import Wind, WindField

_SETTLE_S = 30.0


class Plant:
    """On the ground and disarmed at height 0; otherwise in a settled position hold."""

    def __init__(
        self,
        airframe: Airframe,
        wind: Wind,
        seed: int = 0,
        position: ArrayLike = (0.0, 0.0, 0.0),
        yaw: float = 0.0,
    ) -> None:
        wind_seed, estimator_seed = np.random.SeedSequence(seed).spawn(2)
        self.airframe = airframe
        self.time = 0.0
        self._wind = WindField(wind, np.random.default_rng(wind_seed))
        self._estimator = Estimator(airframe, estimator_seed)
        self._body = np.array([getattr(airframe, name) for name in d.Body._fields], dtype=float)
        self._state = state = np.zeros((d.STATUS + 1, 3))
        state[d.POSITION] = position
        state[d.ATTITUDE, 2] = yaw
        state[d.STATUS, d.MASS] = 1.0
        self.armed = bool(state[d.POSITION, 2] > 0.0)
        self._estimator.update(state, 0.0)
        hold = state[d.POSITION] + self._estimator.error[d.POSITION_ERROR]
        self._setpoint = _setpoint(hold if self.armed else None, None, None, yaw)
        self._pending: deque[tuple[float, Array]] = deque()
        state[d.AUX] = airframe.hover_thrust, airframe.hover_thrust_setting, 0.01
        state[d.INTEGRAL, 2] = GRAVITY * (airframe.hover_thrust / airframe.hover_thrust_setting - 1)
        state[d.INTEGRAL, 2] -= airframe.lift_bias / airframe.lift_gain
        self._fly(self._wind.at(0.0), _SETTLE_S if self.armed else 0.001)
        state[d.STATUS, d.IMPACT] = 0.0

    def command(
        self,
        position: ArrayLike | None = None,
        velocity: ArrayLike | None = None,
        acceleration: ArrayLike | None = None,
        yaw: float | None = None,
    ) -> None:
        """Fly this after the airframe's delay, until replaced. None or NaN is not controlled."""
        due = self.time + self.airframe.delay_s
        self._pending.append((due, _setpoint(position, velocity, acceleration, yaw)))

    def advance(self, dt: float) -> None:
        end = self.time + dt
        air = self._wind.at(self.time + 0.5 * dt)
        while self._pending and self._pending[0][0] < end:
            due, setpoint = self._pending.popleft()
            self._fly(air, due - self.time)
            self.time, self._setpoint = max(due, self.time), setpoint
        self._fly(air, end - self.time)
        self.time = end
        self._estimator.update(self._state, end)

    def estimate(self) -> tuple[Array, Array, Array]:
        """Position, velocity and attitude (x, y, z, w), as EKF2 would report them."""
        return self._estimator.measure(self._state)

    def scale_mass(self, factor: float) -> None:
        """Pick up or drop a payload."""
        self._state[d.STATUS, d.MASS] *= factor

    @property
    def position(self) -> Array:
        return np.array(self._state[d.POSITION])

    @property
    def velocity(self) -> Array:
        return np.array(self._state[d.VELOCITY])

    @property
    def acceleration(self) -> Array:
        return np.array(self._state[d.ACCEL])

    @property
    def yaw(self) -> float:
        return math.remainder(self._state[d.ATTITUDE, 2], math.tau)

    @property
    def on_ground(self) -> bool:
        return bool(self._state[d.STATUS, d.ON_GROUND])

    @property
    def impact_speed(self) -> float:
        """The largest speed at which it has met the ground."""
        return float(self._state[d.STATUS, d.IMPACT])

    @property
    def thrust(self) -> float:
        """Normalised thrust."""
        return float(self._state[d.AUX, d.THRUST])

    @property
    def hover_estimate(self) -> float:
        """The hover thrust that the autopilot uses."""
        return float(self._state[d.AUX, d.HOVER_ESTIMATE])

    def _fly(self, air: Array, seconds: float) -> None:
        if seconds > 1e-9:
            error = self._estimator.error
            d.advance(self._state, self._body, self._setpoint, error, air, self.armed, seconds)


def _setpoint(
    position: ArrayLike | None,
    velocity: ArrayLike | None,
    acceleration: ArrayLike | None,
    yaw: float | None,
) -> Array:
    rows = np.empty((4, 3))
    for row, value in enumerate((position, velocity, acceleration, yaw)):
        rows[row] = math.nan if value is None else value
    return rows
