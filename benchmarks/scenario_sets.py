"""The scenarios of the accuracy benchmarks, drawn from a seed.

The presets were tuned on `TUNING_SEED`; results are reported on `REPORT_SEED`.
"""

import itertools
from dataclasses import replace

import numpy as np

from resnet_adaptive_ctrl.sim.airframe import (
    ENVELOPE,
    envelope_airframe,
    load_airframe,
    random_airframe,
)
from resnet_adaptive_ctrl.sim.scenario import Scenario, Start
from resnet_adaptive_ctrl.sim.wind import Wind

TUNING_SEED, REPORT_SEED = 0, 1000
# The same for every controller: room to fly, and no monitor that stops a rival for its error.
ROOMY = {
    "limits.horizontal_accel": 10,
    "limits.up_accel": 7,
    "limits.down_accel": 7,
    "safety.sustained_down_accel": 10,
    "safety.max_error": 20,
    "safety.speed_margin": 10,
    "safety.saturation_s": 60,
    "safety.oscillation_accel": 10,
    "safety.fence_margin": 30,
    "safety.fence_vertical_margin": 15,
}
_SHAPES = {
    "eight": {"path.vertical_amplitude": 0.8, "path.vertical_cycles": 2},
    "circle": {"path.kind": "circle", "path.radius": 7, "path.vertical_amplitude": 0.5},
    "flat eight": {},
}


def scenario(name, airframe, rng, lap, wind=0.0, gust=0.0, shape=None, seconds=60.0, file=""):
    """A start from a hover, on a path and in a wind that each point anywhere."""
    shape = shape or rng.choice(list(_SHAPES))
    angle, direction, yaw = rng.uniform(-180, 180, 3)
    mean = (wind * np.cos(np.radians(angle)), wind * np.sin(np.radians(angle)), 0.0)
    path = {"path.lap_s": lap, "path.seconds": seconds, "path.direction_deg": direction}
    return Scenario(
        airframe=airframe,
        wind=Wind(mean=mean, gust=gust, file=file),
        start=Start(position=(0.0, 0.0, 30.0), yaw_deg=yaw),
        settings={**path, **_SHAPES[shape], "flight.finish": "hold"},
        name=name,
    )


def airframes(rng, count):
    """The two named ones, then draws from the envelope; every third has a noisy estimate."""
    named = {name: load_airframe(name) for name in ("x500", "astro")}
    for index in range(count - len(named)):
        airframe = random_airframe(rng)
        if index % 3 == 1:
            noise = {"position_noise": 0.003, "velocity_noise": 0.008, "attitude_noise": 0.002}
            airframe = replace(airframe, **noise)
        named[f"drawn {index + 1}"] = airframe
    return named


def groups(seed, count=8, wind_file=""):
    """Scenarios by group, each group on the same `count` airframes."""
    rng = np.random.default_rng(seed)
    fleet = airframes(rng, count)
    kinds = {
        "slow, steady": lambda: {"lap": 30, "wind": 5},
        "agile, calm": lambda: {"lap": 10},
        "agile, steady": lambda: {"lap": 10, "wind": 4},
        "gusts": lambda: {"lap": rng.choice([15, 30]), "wind": 4, "gust": rng.uniform(0.8, 1.5)},
    }
    if wind_file:
        kinds["recorded"] = lambda: {"lap": 20, "file": wind_file}
    return {
        group: [scenario(f"{group}: {name}", one, rng, **draw()) for name, one in fleet.items()]
        for group, draw in kinds.items()
    }


def corners(rng, seconds=30.0):
    """Every combination of the envelope's extremes, on a moderate path in a steady wind."""
    combinations = (
        dict(zip(ENVELOPE, c, strict=True)) for c in itertools.product(*ENVELOPE.values())
    )
    return [
        scenario(str(chosen), envelope_airframe(**chosen), rng, 20, 3, seconds=seconds)
        for chosen in combinations
    ]
