"""The default law's feedback gains, for the aircraft as identified and the air as measured."""

import numpy as np

from ..numeric import Array, kernel
from .filters import band_pass, share

# The order of `Gains`.
_KP, _KD, _TILT, _SMOOTHING, _OBSERVER, _KP_Z, _KD_Z, _OBSERVER_Z, _CALM_PACE, LEARNING = range(10)
# How steeply the bandwidth falls with lag and delay, and with doubt about them.
_SLOWNESS_POWER, _VERTICAL_POWER = 0.45, 0.65
_CAUTION, _TILT_CAUTION, _VERTICAL_CAUTION = 0.7, 0.1, 0.05
_OBSERVER_CAUTION, _VERTICAL_OBSERVER_CAUTION = 0.5, 0.5
_QUICKEST_S = 0.1  # a quicker aircraft gets no higher gains
_SHORT_DELAY_S = 0.11  # a longer delay leaves little margin to spend in calm air
_UNREST_BAND_S, _UNREST_MEMORY_S, _CALM_UNREST = (0.1, 0.7), 4.0, 0.035  # the last in m/s²


def new_weather() -> Array:
    """The filter's stages, and a row that starts with the mean square unrest."""
    return np.zeros((4, 2))


@kernel
def follow_weather(weather: Array, unpredicted: Array, fresh: bool, dt: float) -> float:
    """Return the calm: 1 while the `unpredicted` disturbance is steady, falling to 0 in gusts.

    Gusts keep the command busy, so they get the lower gains. So does an oscillation that higher
    ones might start, since the model's error counts as disturbance.
    """
    passed = np.empty(2)
    band_pass(unpredicted[:2], weather, _UNREST_BAND_S, fresh, dt, passed)
    if fresh:
        weather[3, 0] = 2.0 * _CALM_UNREST**2
    unrest = min(passed[0] ** 2 + passed[1] ** 2, 40.0 * _CALM_UNREST**2)
    weather[3, 0] += share(dt, _UNREST_MEMORY_S) * (unrest - weather[3, 0])
    return float(1.0 / (1.0 + (weather[3, 0] / _CALM_UNREST**2) ** 2))


@kernel
def axis_gains(
    gains: Array, axis: int, lag: float, delay: float, doubt: float, calm: float
) -> tuple[float, float, float, float, float]:
    """Gains on the three predicted errors, the smoothing time, and the observer's bandwidth."""
    if axis == 2:
        pace = (0.15 / (0.1 + delay)) ** _VERTICAL_POWER / (1.0 + _VERTICAL_CAUTION * doubt)
        observer = gains[_OBSERVER_Z] / (1.0 + _VERTICAL_OBSERVER_CAUTION * doubt)
        return gains[_KP_Z] * pace**2, gains[_KD_Z] * pace, 0.0, gains[_SMOOTHING], observer
    pace = (0.3 / max(lag + delay, _QUICKEST_S)) ** _SLOWNESS_POWER
    pace /= 1.0 + _CAUTION * doubt
    pace *= (
        1.0 + calm * (gains[_CALM_PACE] - 1.0) * (_SHORT_DELAY_S / max(delay, _SHORT_DELAY_S)) ** 3
    )
    speedup = lag * gains[_TILT] * pace / (1.0 + _TILT_CAUTION * doubt)
    kp, kd = speedup * gains[_KP] * pace**2, speedup * gains[_KD] * pace
    observer = gains[_OBSERVER] / (1.0 + _OBSERVER_CAUTION * doubt)
    return kp, kd, speedup - 1.0, gains[_SMOOTHING], observer
