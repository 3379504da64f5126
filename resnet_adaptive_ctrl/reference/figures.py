"""The figure-eight, the circle and the hover."""

import math

import numpy as np

from .course import Course
from .curves import Harmonics, turned
from .settings import PathSettings

_SAMPLES_PER_LAP = 720


def eight(path: PathSettings) -> Course:
    """x = length/2 sin ωt, y = width/2 sin 2ωt."""
    name = f"{path.length:g} m by {path.width:g} m figure-eight, {path.lap_s:g} s a lap"
    return _figure(name, path, (path.length / 2, 1, 0.0), (path.width / 2, 2, 0.0))


def circle(path: PathSettings) -> Course:
    """x = radius cos ωt, y = radius sin ωt."""
    turn = "clockwise" if path.reverse else "anticlockwise"
    name = f"{turn} circle of radius {path.radius:g} m, {path.lap_s:g} s a lap"
    return _figure(name, path, (path.radius, 1, math.pi / 2), (path.radius, 1, 0.0))


def hover(path: PathSettings) -> Course:
    """Standing still."""
    curve = Harmonics(np.zeros((1, 3)), np.ones(1), np.zeros(1))
    course = Course("hover", curve, 1.0, periodic=True, step=1.0, advice=lambda _: "")
    course.lap_s = None
    return course


def _figure(
    name: str, path: PathSettings, x: tuple[float, int, float], y: tuple[float, int, float]
) -> Course:
    """`x` and `y` are each an amplitude, cycles in a lap, and a phase."""
    amplitudes, cycles, phases = np.array(
        [x, y, (path.vertical_amplitude, path.vertical_cycles, 0)]
    ).T
    rate = (-1 if path.reverse else 1) * math.tau / path.lap_s
    curve = Harmonics(turned(np.diag(amplitudes), path.direction_deg), cycles * rate, phases)

    def advice(slowdown: float) -> str:
        return f"set path.lap_s to {math.ceil(10 * path.lap_s * slowdown) / 10:g} or more"

    return Course(name, curve, path.lap_s, True, path.lap_s / _SAMPLES_PER_LAP, advice)
