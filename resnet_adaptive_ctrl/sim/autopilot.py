"""PX4's commander around a plant: modes, arming, offboard loss and estimator resets."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..flight.easing import Slowdown
from ..flight.messages import Mode, Odometry, Setpoint, Status
from ..numeric import Array
from .plant import Plant

SAFE_PARAMETERS = {
    "COM_OBL_RC_ACT": 5.0,
    "COM_OF_LOSS_T": 1.0,
    "COM_RCL_EXCEPT": 0.0,
    "COM_RC_OVERRIDE": 3.0,
}
_LOSS_ACTIONS = {0: Mode.POSITION, 3: Mode.RETURN, 4: Mode.LAND, 5: Mode.HOLD}
_SPOOL_UP_S, _DISARM_LANDED_S, _DISARM_IDLE_S = 1.0, 2.0, 10.0
_LAND_SPEED, _RETURN_SPEED, _STOPPING_ACCEL = 0.7, 3.0, 3.0
_STILL: Array = np.zeros(3)


class Autopilot:
    """Speaks in the local frame, whose origin lies `ground` below the plant's.

    The pilot's modes hold position, as they do with the sticks centred, or fly `pilot_velocity`.
    """

    def __init__(self, plant: Plant, ground: float = 0.0) -> None:
        self.plant = plant
        self.parameters = dict(SAFE_PARAMETERS)
        self.mode = Mode.POSITION
        self.failsafe = False
        self.estimator_valid = True
        self.battery = 0.95
        self.resets = 0
        self.pilot_velocity = _STILL
        self.offset: Array = np.array((0.0, 0.0, ground))
        """The local frame's coordinates of the plant's origin."""
        self._velocity_error, self._turn, self._reset_at = _STILL, 0.0, -math.inf
        self._selected = self.mode
        self._life = self._armed_at = -math.inf
        self._grounded_at = math.inf
        self._flying = plant.armed
        self._stop: tuple[Array, Slowdown] | None = None

    @property
    def time(self) -> float:
        return self.plant.time

    @property
    def on_ground(self) -> bool:
        return self.plant.on_ground

    @property
    def true_position(self) -> Array:
        return self.plant.position + self.offset

    def status(self) -> Status:
        return Status(True, self.plant.armed, self.mode, self.failsafe)

    def odometry(self) -> Odometry:
        position, velocity, attitude = self.plant.estimate()
        position += self.offset
        if (age := self.time - self._reset_at) < 10.0:  # new measurements undo a wrong velocity
            velocity += self._velocity_error * math.exp(-age)
        if self._turn:
            (x, y, z, w), sine, cosine = (
                attitude,
                math.sin(self._turn / 2),
                math.cos(self._turn / 2),
            )
            attitude = cosine * attitude + sine * np.array((y, -x, w, -z))
        return Odometry(self.time, position, velocity, attitude, self.resets)

    def reset_estimate(
        self, position: ArrayLike = _STILL, velocity: ArrayLike = _STILL, yaw: float = 0.0
    ) -> None:
        """Step the estimate. As in PX4, only the setpoint in force moves with it."""
        self.offset = self.offset + np.asarray(position, float)
        self._velocity_error, self._reset_at = np.asarray(velocity, float), self.time
        self._turn += yaw
        self.resets = (self.resets + 1) % 256

    def receive(self, setpoint: Setpoint | None, sign_of_life: bool = True) -> None:
        """Take a setpoint; None is the sign of life alone."""
        needs_estimate = setpoint and not (setpoint.position is setpoint.velocity is None)
        if needs_estimate and not self.estimator_valid:
            self._life = -math.inf  # from PX4 1.16, only acceleration is flown without one
        elif sign_of_life:
            self._life = self.time
            if self.failsafe and self._selected is Mode.OFFBOARD:
                self._switch(Mode.OFFBOARD)  # unasked, as PX4 does
        if setpoint and self.mode is Mode.OFFBOARD:
            self._follow(setpoint)

    def request_mode(self, mode: Mode) -> bool:
        if mode is Mode.OFFBOARD and self.plant.armed and not self._alive:
            return False
        if mode in (Mode.HOLD, Mode.RETURN) and not self.estimator_valid:
            return False
        self.pilot_selects(mode)
        return True

    def pilot_selects(self, mode: Mode) -> None:
        self._selected = mode
        self._switch(mode)

    def request_arming(self) -> bool:
        ready = self.estimator_valid and (self._alive or self.mode is not Mode.OFFBOARD)
        if ready and not self.plant.armed:
            self.plant.armed, self._flying = True, False
            self._armed_at = self._grounded_at = self.time
            self._rest()
        return self.plant.armed

    def advance(self, dt: float) -> None:
        plant = self.plant
        plant.advance(dt)
        if not plant.armed:
            return
        if self.mode is Mode.OFFBOARD and not self._alive:
            action = _LOSS_ACTIONS.get(int(self.parameters.get("COM_OBL_RC_ACT", 0)), Mode.OTHER)
            self._switch(action if self.estimator_valid else Mode.LAND, failsafe=True)
        if not plant.on_ground:
            self._flying, self._grounded_at = True, self.time
        elif self.time - self._grounded_at > (_DISARM_LANDED_S if self._flying else _DISARM_IDLE_S):
            plant.armed = self.failsafe = False
            return
        if self.mode is not Mode.OFFBOARD:
            self._fly_own_mode(dt)

    @property
    def _alive(self) -> bool:
        return self.time - self._life < self.parameters.get("COM_OF_LOSS_T", 1.0)

    def _switch(self, mode: Mode, failsafe: bool = False) -> None:
        self.mode, self.failsafe = mode, failsafe
        self._stop = None
        self.pilot_velocity = _STILL

    def _follow(self, setpoint: Setpoint) -> None:
        yaw, position, velocity, acceleration = setpoint
        if position is not None:
            position = position - self.offset
        if not self._flying:
            rising = next(
                (v[2] > 0.0 for v in (position, velocity, acceleration) if v is not None), False
            )
            if not rising or self.time - self._armed_at < _SPOOL_UP_S:
                return self._rest()
        self.plant.command(position, velocity, acceleration, yaw - self._turn)

    def _rest(self) -> None:
        """Stay on the ground with the least thrust."""
        self.plant.command(acceleration=(0.0, 0.0, -100.0))

    def _fly_own_mode(self, dt: float) -> None:
        plant = self.plant
        if plant.on_ground:
            self._rest()
        elif self.mode is Mode.RETURN:
            way = plant.position * (-1.0, -1.0, 0.0)
            plant.command(velocity=way * min(1.0, _RETURN_SPEED / (math.hypot(*way) + 1e-9)))
        elif self.pilot_velocity.any():
            self._stop = None
            plant.command(velocity=self.pilot_velocity)
        elif self._stop is None or self._stop[1].left:
            self._come_to_a_stop(dt)

    def _come_to_a_stop(self, dt: float) -> None:
        """Hold, Land and Position mode all slow down along a smooth position setpoint."""
        if self._stop is None:
            position, velocity, _ = self.plant.estimate()
            self._stop = position, Slowdown(velocity, _STOPPING_ACCEL)
        position, slowdown = self._stop
        velocity, acceleration = slowdown.advance(dt)
        position += velocity * dt
        if self.mode is Mode.LAND:
            position[2], velocity[2], acceleration[2] = math.nan, -_LAND_SPEED, 0.0
        self.plant.command(position, velocity, acceleration)
