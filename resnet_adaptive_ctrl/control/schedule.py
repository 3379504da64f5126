"""The default law's feedback gains for the aircraft as identified."""

from ..numeric import Array, kernel

_KP, _KD, _TILT, _SMOOTHING, _OBSERVER, _KP_Z, _KD_Z, _OBSERVER_Z, LEARNING = range(9)  # `Gains`
# How steeply the bandwidth falls with lag and delay, and with doubt about them.
_SLOWNESS_POWER, _DELAY_POWER, _VERTICAL_POWER = 0.66, 0.47, 0.65
_CAUTION, _TILT_CAUTION, _VERTICAL_CAUTION = 0.7, 0.1, 0.05
_OBSERVER_CAUTION, _VERTICAL_OBSERVER_CAUTION = 0.5, 0.5
_QUICKEST_S = 0.1  # a quicker aircraft gets no higher gains


@kernel
def axis_gains(
    gains: Array, axis: int, lag: float, delay: float, doubt: float
) -> tuple[float, float, float, float, float]:
    """Gains on the three predicted errors, the smoothing time, and the observer's bandwidth."""
    if axis == 2:
        pace = (0.15 / (0.1 + delay)) ** _VERTICAL_POWER / (1.0 + _VERTICAL_CAUTION * doubt)
        observer = gains[_OBSERVER_Z] / (1.0 + _VERTICAL_OBSERVER_CAUTION * doubt)
        return gains[_KP_Z] * pace**2, gains[_KD_Z] * pace, 0.0, gains[_SMOOTHING], observer
    # A delay is predicted, so it costs less than a lag of the same length.
    pace = (0.3 / max(lag + delay, _QUICKEST_S)) ** _SLOWNESS_POWER
    pace *= (0.5 + 5.0 * delay) ** _DELAY_POWER / (1.0 + _CAUTION * doubt)
    speedup = lag * gains[_TILT] * pace / (1.0 + _TILT_CAUTION * doubt)
    kp, kd = speedup * gains[_KP] * pace**2, speedup * gains[_KD] * pace
    observer = gains[_OBSERVER] / (1.0 + _OBSERVER_CAUTION * doubt)
    return kp, kd, speedup - 1.0, gains[_SMOOTHING], observer
