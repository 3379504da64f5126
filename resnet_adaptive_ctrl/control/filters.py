"""Small filters for samples that come at uneven times."""

import math

from ..numeric import Array, kernel

_NARROWEST = 2.0  # rad/s; below it, what a burst of bad samples left behind would linger


@kernel
def share(dt: float, time_constant: float) -> float:
    """How much of the gap to its input a first-order filter closes in `dt`."""
    return 1.0 - math.exp(-dt / time_constant)


@kernel
def between(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@kernel
def clip(value: float, largest: float) -> float:
    return between(value, -largest, largest)


@kernel
def tracker_gains(bandwidth: float, dt: float) -> tuple[float, float]:
    """Gains on a value and its rate that put an observer's poles at `bandwidth`, damping 0.71."""
    angle = min(bandwidth * dt * math.sqrt(0.5), 1.5)
    radius = math.exp(-angle)
    return 1.0 - radius * radius, (1.0 - 2.0 * radius * math.cos(angle) + radius * radius) / dt


@kernel
def quiet_bandwidth(widest: float, tolerated: float, noise_density: float) -> float:
    """`widest` on a clean signal; past `tolerated`, as narrow as keeps the passed noise constant.

    The fourth root is the steady Kalman filter's, for a value whose rate is a random walk.
    """
    narrowed = widest / (1.0 + noise_density / tolerated**2) ** 0.25
    return float(max(narrowed, min(widest, _NARROWEST)))


@kernel
def lagged(output: float, held: float, lag: float, dt: float) -> tuple[float, float]:
    """A first-order lag's output after its input has `held` for `dt`, and its mean meanwhile."""
    change = share(dt, lag) * (held - output)
    return output + change, held - lag * change / dt


@kernel
def band_pass(
    signals: Array, stages: Array, band_s: tuple[float, float], fresh: bool, dt: float, out: Array
) -> None:
    """Pass what is slower than `band_s[0]` and quicker than `band_s[1]`; `fresh` starts at rest."""
    fast, slow = (1.0, 1.0) if fresh else (share(dt, band_s[0]), share(dt, band_s[1]))
    for i in range(len(signals)):
        stages[0, i] += fast * (signals[i] - stages[0, i])
        stages[1, i] += fast * (stages[0, i] - stages[1, i])
        stages[2, i] += slow * (stages[1, i] - stages[2, i])
        out[i] = stages[1, i] - stages[2, i]
