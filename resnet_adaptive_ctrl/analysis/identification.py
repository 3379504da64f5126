"""Fits the simulator's airframe to a recorded flight: its tilt, its lift and its drag."""

import math
from typing import NamedTuple

import numpy as np
from scipy.signal import bilinear, lfilter

from ..numeric import GRAVITY, Array
from ..schema import specs
from ..sim.airframe import Airframe, envelope_airframe
from .fitting import Estimate, Prior, band, fit
from .recording import STEP, Recording

_TYPICAL = Airframe()
_DOUBT = 0.075  # a larger standard error, relative to the value, leaves it unknown
_SLOW_ACCEL_S = 0.6  # a wrong GPS delay shifts slower changes of the velocity estimate
# RMS motion below which a fit sees only the estimator: tilt (rad), thrust (of hover), speed (m/s).
_LEAST_TILT, _LEAST_THRUST, _LEAST_SPEED = 0.015, 0.008, 0.4


class Finding(NamedTuple):
    value: float
    error: float  # one standard error
    known: bool  # false if the flight was too gentle to tell


class Identified(NamedTuple):
    """`airframe` has a typical value for whatever is not known."""

    lag: Finding  # s
    delay: Finding  # s
    lift_gain: Finding
    drag: Finding  # 1/s
    airframe: Airframe
    fitted: list[str]  # the airframe's settings that come from the flight


def identify(recording: Recording) -> Identified:
    tilt, tilt_moved = _fit_tilt(recording)
    lag = _finding(tilt["lag"], tilt_moved > _LEAST_TILT)
    delay = Finding(*tilt["delay_s"], lag.known and tilt["delay_s"].error < 0.02)
    lift, thrust_moved = _fit_lift(recording, delay.value)
    lift_gain = _finding(lift["lift_gain"], thrust_moved > _LEAST_THRUST)
    air, speed_moved = _fit_drag(recording)
    drag = _finding(air["drag"], speed_moved > _LEAST_SPEED, floor=0.1)

    chosen = dict(recording.known)
    if lag.known:
        chosen |= {"attitude_gain": 1 / lag.value, "rate_lag_s": tilt["rate_lag_s"].value}
    if delay.known:  # a ULog does not see the link from the companion computer
        chosen["delay_s"] = delay.value + _TYPICAL.delay_s * recording.is_ulog
    if lift_gain.known:
        chosen |= {name: lift[name].value for name in ("lift_gain", "lift_curve", "motor_lag_s")}
    if recording.is_ulog:
        chosen["hover_thrust"] = lift["hover_thrust"].value
    if drag.known:
        chosen["drag"] = drag.value
    for name, value in chosen.items():
        spec = specs(Airframe)[name]
        if spec.low is not None and spec.high is not None:
            chosen[name] = round(min(max(value, spec.low), spec.high), 4)
    return Identified(lag, delay, lift_gain, drag, envelope_airframe(**chosen), list(chosen))


def _finding(estimate: Estimate, moved: bool, floor: float = 0.0) -> Finding:
    return Finding(*estimate, moved and estimate.error < _DOUBT * max(estimate.value, floor))


def _fit_tilt(recording: Recording) -> tuple[dict[str, Estimate], float]:
    """The attitude loop: a gain on the tilt error, behind a delay and the rate loop's lag."""
    wanted, usable = _tilt(recording.wanted_direction), recording.usable
    actual = _tilt(recording.direction)

    def misfit(lag: float, rate_lag: float, delay: float) -> Array:
        return band(_lagged(wanted, delay, [lag * rate_lag, lag, 1.0]) - actual, usable, 3.0)

    priors = {
        "lag": Prior(0.25, 0.2, 0.03, 1.0),
        "rate_lag_s": Prior(_TYPICAL.rate_lag_s, 0.02, 0.005, 0.3),
        "delay_s": Prior(0.01, 0.025 if recording.is_ulog else 0.1, 0.0, 0.5),
    }
    return fit(misfit, priors), _size(band(wanted, usable, 10.0))


def _fit_lift(recording: Recording, delay: float) -> tuple[dict[str, Estimate], float]:
    """Lift against the thrust setpoint. Slow changes are left out, as the hover thrust drifts."""
    usable, direction = recording.usable, recording.direction
    load = np.einsum("ij,ij->i", _specific_force(recording), direction) / GRAVITY
    axial = np.einsum("ij,ij->i", recording.velocity, direction) / GRAVITY
    mean_thrust, mean_load = float(recording.thrust[usable].mean()), float(load[usable].mean())

    def hover(gain: float) -> float:
        return max(mean_thrust, 0.01) / max(1 + (mean_load - 1) / gain, 0.1)

    def misfit(gain: float, curve: float, motor_lag: float, axial_drag: float) -> Array:
        excess = _lagged(recording.thrust[:, None], delay, [motor_lag, 1.0])[:, 0] / hover(gain) - 1
        return band(excess * (gain + curve * excess) - axial_drag * axial - load, usable, 3.0)

    priors = {
        "lift_gain": Prior(1.2, 1.0, 0.2, 4.0),
        "lift_curve": Prior(0.2, 0.3, -1.0, 2.0),
        "motor_lag_s": Prior(_TYPICAL.motor_lag_s, 0.03, 0.002, 0.3),
        "axial_drag": Prior(0.1, 0.2, -1.0, 3.0),
    }
    found = fit(misfit, priors)
    found["hover_thrust"] = Estimate(thrust := hover(found["lift_gain"].value), math.nan)
    return found, _size(band(recording.thrust / thrust, usable, 3.0))


def _fit_drag(recording: Recording) -> tuple[dict[str, Estimate], float]:
    """The horizontal force that the tilt does not explain, against the velocity.

    A velocity estimate that runs early would pass for less drag, so its lead is fitted too.
    """
    usable, force = recording.usable, _specific_force(recording)
    slope = recording.direction[:, :2] / np.maximum(recording.direction[:, 2:], 0.1)
    pushed = force[:, 2:] * slope
    flow = recording.velocity[:, :2] - recording.velocity[:, 2:] * slope
    spin = np.sqrt(np.linalg.norm(force, axis=1, keepdims=True) / GRAVITY)  # of the rotors
    early = _lagged(np.gradient(pushed, STEP, axis=0), 0.0, [_SLOW_ACCEL_S, 1.0])
    rest, flow, early = (
        band(series, usable, 40.0) for series in ((force[:, :2] - pushed) / spin, flow, early)
    )
    priors = {"drag": Prior(0.3, 0.5, -1.0, 3.0), "lead": Prior(0.0, 0.06, -0.5, 0.5)}
    return fit(lambda drag, lead: rest + drag * flow - lead * early, priors), _size(flow)


def _specific_force(recording: Recording) -> Array:
    force: Array = np.gradient(recording.velocity, STEP, axis=0) + np.array([0.0, 0.0, GRAVITY])
    return force


def _tilt(direction: Array) -> Array:
    """Horizontal vectors as long as the angle from the vertical."""
    sine = np.maximum(np.hypot(direction[:, :1], direction[:, 1:2]), 1e-9)
    tilt: Array = direction[:, :2] * np.arctan2(sine, direction[:, 2:]) / sine
    return tilt


def _lagged(series: Array, delay: float, denominator: list[float]) -> Array:
    """The columns of `series`, delayed and passed through 1 / denominator(s)."""
    rows = np.arange(len(series))
    late = np.column_stack([np.interp(rows - delay / STEP, rows, column) for column in series.T])
    lagged = lfilter(*bilinear([1.0], denominator, 1 / STEP), late - late[0], axis=0)
    return np.asarray(lagged + late[0])


def _size(rows: Array) -> float:
    return math.sqrt(np.square(rows).sum(axis=1).mean())
