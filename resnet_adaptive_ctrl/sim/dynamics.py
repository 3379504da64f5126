"""PX4's multicopter loops and the rigid body under them, as kernels on one state array.

Tilt is a horizontal vector: its direction is where the thrust leans, its length the angle.
"""

import math
from typing import NamedTuple

from ..numeric import GRAVITY, Array, kernel

# Rows of the state. ATTITUDE holds the tilt and the yaw. AUX and STATUS hold the scalars below.
POSITION, VELOCITY, ACCEL, ATTITUDE, TILT_RATE, INTEGRAL, SLOW_ACCEL, AUX, STATUS = range(9)
THRUST, HOVER_ESTIMATE, HOVER_VARIANCE = range(3)
MASS, ON_GROUND, IMPACT = range(3)
# Rows of a setpoint, where NaN means "not controlled". The last row starts with the yaw.
SP_POSITION, SP_VELOCITY, SP_ACCEL, SP_YAW = range(4)
# Rows of the estimator's error.
POSITION_ERROR, VELOCITY_ERROR, TILT_ERROR = range(3)

# PX4's stock parameters, for east, north and up.
_POSITION_P, _VELOCITY_P = (0.95, 0.95, 1.0), (1.8, 1.8, 4.0)
_VELOCITY_I, _VELOCITY_D = (0.4, 0.4, 2.0), (0.2, 0.2, 0.0)
_FASTEST, _FASTEST_BACK = (12.0, 12.0, 3.0), (12.0, 12.0, 1.5)
_LEAST_THRUST, _TILT_RATE, _YAW_P, _YAW_RATE = 0.12, 3.84, 2.8, 3.49
_HOVER_RANGE, _HOVER_DRIFT, _HOVER_PERIOD_S = 0.2, 0.0036, 0.02
_SLOW_ACCEL_S = 0.6
_LONGEST_STEP_S = 0.004


class Body(NamedTuple):
    """The fields of `Airframe` that the kernels use, in the order of their array."""

    attitude_gain: float
    rate_lag_s: float
    max_tilt_deg: float
    decoupled: float
    motor_lag_s: float
    lift_gain: float
    lift_curve: float
    lift_bias: float
    hover_thrust: float
    hover_thrust_setting: float
    hover_estimator: float
    drag: float
    axial_drag: float
    body_drag: float


@kernel
def _demand(state: Array, setpoint: Array, error: Array, axis: int, dt: float) -> float:
    """PX4's position and velocity cascade on one axis."""
    accel, speed = setpoint[SP_ACCEL, axis], setpoint[SP_VELOCITY, axis]
    gap = setpoint[SP_POSITION, axis] - state[POSITION, axis] - error[POSITION_ERROR, axis]
    accel = 0.0 if math.isnan(accel) else accel
    if not math.isnan(gap):
        speed = _POSITION_P[axis] * gap + (0.0 if math.isnan(speed) else speed)
    if math.isnan(speed):
        if axis < 2:
            state[INTEGRAL, axis] = 0.0
        return float(accel)
    speed = min(max(speed, -_FASTEST_BACK[axis]), _FASTEST[axis])
    shortfall = speed - state[VELOCITY, axis] - error[VELOCITY_ERROR, axis]
    accel += _VELOCITY_P[axis] * shortfall - _VELOCITY_D[axis] * state[ACCEL, axis]
    accel += state[INTEGRAL, axis]
    if abs(accel) < GRAVITY or accel * shortfall < 0.0:
        state[INTEGRAL, axis] += _VELOCITY_I[axis] * shortfall * dt
    if state[STATUS, ON_GROUND] and (axis < 2 or speed <= 0.0):
        state[INTEGRAL, axis] = 0.0
        return 0.0 if axis < 2 else -GRAVITY
    return float(accel)


@kernel
def _inner_loops(state: Array, body: Body, east: float, north: float, up: float, dt: float) -> None:
    """Turn an acceleration demand into tilt and thrust, and follow both with their lags."""
    size = max(math.hypot(east, north), 1e-12)
    tilt = math.atan2(size, GRAVITY if body.decoupled else max(GRAVITY + up, 0.1))
    tilt = min(tilt, math.radians(body.max_tilt_deg))
    lift = max(state[AUX, HOVER_ESTIMATE] * (1.0 + up / GRAVITY), _LEAST_THRUST)
    if lift > math.cos(tilt):  # at full thrust, height comes first but for a reserve
        sideways = max(math.sqrt(max(1.0 - lift * lift, 0.0)), min(0.3, lift * math.tan(tilt)))
        tilt = math.asin(sideways)
    thrust = min(lift / math.cos(tilt), 1.0)
    state[AUX, THRUST] += (thrust - state[AUX, THRUST]) * (1.0 - math.exp(-dt / body.motor_lag_s))
    for axis, demand in enumerate((east, north)):
        rate = body.attitude_gain * (tilt * demand / size - state[ATTITUDE, axis])
        rate = min(max(rate, -_TILT_RATE), _TILT_RATE)
        change = (rate - state[TILT_RATE, axis]) * (1.0 - math.exp(-dt / body.rate_lag_s))
        state[ATTITUDE, axis] += (state[TILT_RATE, axis] + 0.5 * change) * dt
        state[TILT_RATE, axis] += change


@kernel
def _estimate_hover(state: Array, body: Body, lift: float, dt: float) -> None:
    """PX4's one-state Kalman filter on thrust against acceleration."""
    hover, thrust = state[AUX, HOVER_ESTIMATE], state[AUX, THRUST]
    slope = -GRAVITY * thrust / (hover * hover)
    variance = state[AUX, HOVER_VARIANCE] + _HOVER_DRIFT**2 * _HOVER_PERIOD_S * dt
    gain = variance * slope / (slope * slope * variance + _HOVER_PERIOD_S / dt)
    estimate = hover + gain * (lift - GRAVITY * thrust / hover)
    low, high = body.hover_thrust_setting - _HOVER_RANGE, body.hover_thrust_setting + _HOVER_RANGE
    state[AUX, HOVER_ESTIMATE] = min(max(estimate, low, 0.1), high, 0.9)
    state[AUX, HOVER_VARIANCE] = variance * (1.0 - gain * slope)
    # PX4 moves the change into its integrator, so that position control feels nothing.
    state[INTEGRAL, 2] += (state[INTEGRAL, 2] + GRAVITY) * (hover / state[AUX, HOVER_ESTIMATE] - 1)


@kernel
def _move(state: Array, body: Body, air: Array, armed: bool, dt: float) -> None:
    """Thrust, drag, gravity and the ground."""
    excess = state[AUX, THRUST] / body.hover_thrust - 1.0
    if body.lift_curve:
        excess = max(excess, -0.5 * body.lift_gain / body.lift_curve)
    load = max(1.0 + excess * (body.lift_gain + body.lift_curve * excess), 0.0) * armed
    mass = state[STATUS, MASS]
    if armed and body.hover_estimator and state[POSITION, 2] > 1.0:
        _estimate_hover(state, body, GRAVITY * load / mass, dt)
    tilt = max(math.hypot(state[ATTITUDE, 0], state[ATTITUDE, 1]), 1e-12)
    lean = math.sin(tilt) / tilt
    up = (lean * state[ATTITUDE, 0], lean * state[ATTITUDE, 1], math.cos(tilt))
    flow = (air[0] - state[VELOCITY, 0], air[1] - state[VELOCITY, 1], air[2] - state[VELOCITY, 2])
    axial = flow[0] * up[0] + flow[1] * up[1] + flow[2] * up[2]
    airspeed = math.sqrt(flow[0] ** 2 + flow[1] ** 2 + flow[2] ** 2)
    rotor_drag = body.drag * math.sqrt(load)  # grows with the rotors' speed
    along = GRAVITY * load + body.lift_bias * armed + (body.axial_drag - rotor_drag) * axial
    for axis in range(3):
        force = along * up[axis] + (rotor_drag + body.body_drag * airspeed) * flow[axis]
        accel = force / mass - GRAVITY * (axis == 2)
        state[ACCEL, axis] = accel
        state[POSITION, axis] += (state[VELOCITY, axis] + 0.5 * accel * dt) * dt
        state[VELOCITY, axis] += accel * dt
        state[SLOW_ACCEL, axis] += (accel - state[SLOW_ACCEL, axis]) * dt / _SLOW_ACCEL_S
    state[STATUS, ON_GROUND] = state[POSITION, 2] <= 0.0
    if state[STATUS, ON_GROUND]:
        velocity = state[VELOCITY]
        speed = math.sqrt(velocity[0] ** 2 + velocity[1] ** 2 + velocity[2] ** 2)
        state[STATUS, IMPACT] = max(state[STATUS, IMPACT], speed)
        for axis in range(2):  # friction undoes the step
            state[POSITION, axis] -= (velocity[axis] - 0.5 * state[ACCEL, axis] * dt) * dt
        state[POSITION, 2] = 0.0
        state[ATTITUDE, :2] = 0.0
        for row in (VELOCITY, ACCEL, SLOW_ACCEL, TILT_RATE):
            state[row] = 0.0


@kernel
def advance(
    state: Array, b: Array, setpoint: Array, error: Array, air: Array, armed: bool, seconds: float
) -> None:
    """Fly `setpoint` for `seconds`. `b` holds a `Body`; `error` is the estimator's."""
    body = Body(
        b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7], b[8], b[9], b[10], b[11], b[12], b[13]
    )
    steps = math.ceil(seconds / _LONGEST_STEP_S)
    for _ in range(steps):
        dt = seconds / steps
        if armed:
            east = _demand(state, setpoint, error, 0, dt)
            north = _demand(state, setpoint, error, 1, dt)
            _inner_loops(state, body, east, north, _demand(state, setpoint, error, 2, dt), dt)
            turn = (setpoint[SP_YAW, 0] - state[ATTITUDE, 2] + math.pi) % math.tau - math.pi
            if not math.isnan(turn) and not state[STATUS, ON_GROUND]:
                state[ATTITUDE, 2] += min(max(_YAW_P * turn, -_YAW_RATE), _YAW_RATE) * dt
        else:
            state[INTEGRAL] = 0.0
            state[AUX, THRUST] = 0.0
            state[AUX, HOVER_ESTIMATE], state[AUX, HOVER_VARIANCE] = body.hover_thrust_setting, 0.01
        _move(state, body, air, armed, dt)
