"""Delay margins of the laws' linear loops, with the learning frozen and a clean estimate."""

import functools
import math
from collections.abc import Callable
from dataclasses import astuple
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..schema import SettingError
from .indi import VERTICAL_SMOOTHING_S
from .lift_model import RATE_LOOP_S, THRUST_LAG_S
from .schedule import axis_gains
from .settings import ControlSettings, Gains, IndiGains, PaperGains, PidGains
from .tilt_model import LOWEST

LEAST_MARGIN_S = 0.01
# The aircraft that any gains must fly: attitude lag, delay and lift gain.
AIRCRAFT = ((0.36, 0.12, 1.8), (0.125, 0.12, 0.7), (0.36, 0.0, 0.7), (0.125, 0.0, 1.8))
_HOLD_S = 0.01  # half a tick at 50 Hz
_OMEGA = np.geomspace(0.003, 157.0, 400)
_S = 1j * _OMEGA

Curve = NDArray[Any]  # complex values at `_S`
_AnyGains = Gains | IndiGains | PaperGains | PidGains


def _observer(bandwidth: float) -> tuple[Curve, Curve]:
    """From the unexplained acceleration to the disturbance and to the velocity's correction."""
    poles = _S**2 + math.sqrt(2.0) * bandwidth * _S + bandwidth**2
    return bandwidth**2 / poles, -_S / poles


def _composite(
    gains: Gains, axis: int, plant: Curve, lag: float, delay: float, calm: float
) -> Curve:
    """The loop gain once lag, delay and gain have been identified."""
    schedule = getattr(axis_gains, "py_func", axis_gains)  # nothing may compile in flight
    kp, kd, ka, smoothing, bandwidth = schedule(
        np.array(astuple(gains)), axis, lag, delay, 0.0, calm
    )
    undelayed = 1.0 / (1.0 + lag * _S)
    model = undelayed * np.exp(-(delay + _HOLD_S) * _S)
    disturbance, correction = _observer(bandwidth)
    observed = (kp * delay + kd) * correction
    observed += (kp * delay**2 / 2.0 + kd * delay + ka + 1.0) * disturbance
    outer = kp / _S**2 + (kp * delay + kd) / _S
    predicted = (kp / _S**2 + kd / _S + ka) * model * np.exp(delay * _S) - outer * model
    own = 1.0 + smoothing * _S + predicted - observed * model
    return np.asarray((outer + observed) * plant / own)


def _indi(gains: IndiGains, axis: int, plant: Curve) -> Curve:
    if axis < 2:  # the measured tilt explains the acceleration, so the observer is idle
        law = (1.0 + gains.tilt) * (gains.kp / _S**2 + gains.kd / _S) + gains.tilt
        return np.asarray(law * plant / (1.0 + gains.smoothing_s * _S))
    disturbance, correction = _observer(gains.observer_z)
    observed = disturbance + gains.kd_z * correction
    model = np.exp(-(gains.lift_delay_s + _HOLD_S) * _S) / (1.0 + THRUST_LAG_S * _S)
    own = gains.lift_gain * (1.0 + VERTICAL_SMOOTHING_S * _S - observed * model)
    return np.asarray((gains.kp_z / _S**2 + gains.kd_z / _S + observed) * plant / own)


def _pid(gains: PidGains, axis: int, plant: Curve) -> Curve:
    position_p, p, i, d = astuple(gains)[4:] if axis == 2 else astuple(gains)[:4]
    return np.asarray(((p + i / _S) * (position_p + _S) / _S**2 + d / (1 + 0.032 * _S)) * plant)


def _paper(gains: PaperGains, axis: int, plant: Curve) -> Curve:
    # The output biases, one in each block, learn as an integral of r; a few blocks are assumed.
    on_r = gains.k1 + gains.k2 + 5.0 * gains.gamma / _S
    return np.asarray((1.0 - gains.k1**2 + on_r * (gains.k1 + _S)) / _S**2 * plant)


_FIXED_LAWS: dict[type, Callable[..., Curve]] = {
    IndiGains: _indi,
    PidGains: _pid,
    PaperGains: _paper,
}


def _margin(loop: Curve) -> float:
    """The delay that would make this loop unstable; 0 if it already is."""
    size, turn = np.log(np.abs(loop)), np.unwrap(np.angle(1.0 + loop))
    integrators = round((size[0] - size[1]) / math.log(_OMEGA[1] / _OMEGA[0]))
    if abs(turn[-1] - turn[0] - integrators * math.pi / 2.0) > math.pi or size[-1] > 0.0:
        return 0.0  # by Nyquist's criterion
    i = np.flatnonzero(size[:-1] * size[1:] <= 0.0)
    part = size[i] / (size[i] - size[i + 1])
    phase = np.angle(-loop[i] - part * (loop[i + 1] - loop[i])) % math.tau
    return float(np.min(phase / (_OMEGA[i] + part * (_OMEGA[i + 1] - _OMEGA[i])), initial=math.inf))


@functools.lru_cache(maxsize=256)
def _axis_margin(gains: _AnyGains, axis: int, lag: float, delay: float, lift_gain: float) -> float:
    plant = np.exp(-(delay + _HOLD_S) * _S)
    if axis < 2:
        plant = plant / (1.0 + lag * _S + lag * RATE_LOOP_S * _S**2)
        # The first-order lag and delay that agree with it in gain and phase at low frequencies.
        fitted = math.sqrt(max(lag * (lag - 2.0 * RATE_LOOP_S), LOWEST[0] ** 2))
        lag, delay = fitted, max(lag + delay - fitted, 0.0)
    else:
        plant, lag = plant / (1.0 + THRUST_LAG_S * _S), THRUST_LAG_S
    if isinstance(gains, Gains):
        calms = (0.0,) if axis else (0.0, 1.0)
        return min(_margin(_composite(gains, axis, plant, lag, delay, calm)) for calm in calms)
    return _margin(_FIXED_LAWS[type(gains)](gains, axis, plant * (lift_gain if axis else 1.0)))


def delay_margin(
    settings: ControlSettings, lag: float = 0.22, delay: float = 0.02, lift_gain: float = 1.6
) -> float:
    """The sudden extra delay, in seconds, that would set this aircraft oscillating."""
    return min(_axis_margin(settings.law_gains, axis, lag, delay, lift_gain) for axis in (0, 2))


def check_margin(settings: ControlSettings) -> None:
    """Raise `SettingError` if the gains leave too little margin on a plausible aircraft."""
    for lag, delay, lift_gain in AIRCRAFT:
        for axis, name in ((0, "horizontal"), (2, "vertical")):
            margin = _axis_margin(settings.law_gains, axis, lag, delay, lift_gain)
            if margin < LEAST_MARGIN_S:
                state = f"has {margin * 1e3:.0f} ms of delay margin" if margin else "is unstable"
                raise SettingError(
                    f"too little stability margin: with these gains the {name} loop {state} on an "
                    f"aircraft with {lag:g} s of lag, {delay:g} s of delay and lift gain "
                    f"{lift_gain:g}; it needs {LEAST_MARGIN_S * 1e3:.0f} ms"
                )
