"""Seeded flights over random airframes, paths, winds and links, healthy or with faults."""

import dataclasses
import math
from typing import Any, NamedTuple

import numpy as np

from ..flight.record import Event, Phase, Record
from ..flight.settings import FlightSettings
from .airframe import random_airframe
from .faults import KINDS, Fault
from .referee import RefereedFlight
from .scenario import LinkModel, PlayedTarget, Scenario, Start
from .wind import Wind

_PATH_S = 15.0
_LENGTHS = (0.03, 0.1, 0.2, 0.4, 0.8, 1.5, 3.0, 1e6)
_SIZES = {
    "burst": (0.03, 0.3),
    "spike": (0.1, 1e6),
    "position_jump": (0.05, 50.0),
    "velocity_jump": (0.2, 5.0),
    "heading_jump": (0.1, 3.0),
    "clock_step": (0.01, 1e6),
    "slow_service": (0.1, 10.0),
    "payload": (0.1, 0.25),
    "battery": (0.05, 0.19),
}
_SIGNED = ("clock_step", "heading_jump", "payload")


class Result(NamedTuple):
    seed: int
    faults: tuple[Fault, ...]
    struck: tuple[Phase, ...]  # the phase that each fault began in
    started: bool
    cause: str
    alarms: int  # events of the kinds "fault" and "reset"
    violations: frozenset[str]
    excused: frozenset[str]
    overruled: bool
    stale_answer: float


def draw_scenario(seed: int, faulty: bool) -> Scenario:
    """Winds reach 5 m/s with gusts of 1.5 m/s, and laps are as short as the drag allows."""
    rng = np.random.default_rng([seed, faulty])
    airframe = random_airframe(rng)
    if faulty:  # the autopilot's hover thrust is wrong, besides the bias that it never learns
        wrong = airframe.hover_thrust + rng.uniform(-0.1, 0.1)
        airframe = dataclasses.replace(airframe, hover_thrust_setting=wrong)
    bearing, wind = rng.uniform(0.0, math.tau), rng.uniform(0.0, 5.0)
    mean = (wind * math.cos(bearing), wind * math.sin(bearing), 0.0)
    airborne = rng.random() < 0.5
    start = Start(
        (*rng.uniform(-200.0, 200.0, 2), rng.uniform(3.0, 20.0) if airborne else 0.0),
        (*rng.uniform(-1.5, 1.5, 2) * airborne * rng.integers(2), 0.0),
        rng.uniform(-180.0, 180.0),
        0.0 if airborne else rng.uniform(-30.0, 30.0),
    )
    kind, status_hz = (("mavros", 1.0), ("mavros", 10.0), ("px4_msgs", 2.0))[rng.integers(3)]
    path = str(rng.choice(("eight", "circle", "hover", "target"), p=(0.55, 0.2, 0.1, 0.15)))
    # On a draggy airframe a fast lap in wind needs more than the limits: that is no healthy flight.
    shortest = 10.0 + 20.0 * max(airframe.drag * (wind + 5.0) - 2.0, 0.0) / 7.0
    settings: dict[str, Any] = {
        "path.kind": path,
        "path.seconds": _PATH_S,
        "path.lap_s": rng.uniform(shortest, max(shortest, 30.0) if rng.integers(2) else shortest),
        "path.vertical_amplitude": rng.choice((0.0, 0.5)),
        "heading.mode": str(rng.choice(("hold", "along"))),
        "flight.finish": str(rng.choice(("land", "hold"))),
    }
    if faulty and rng.integers(2):  # as tight as on a first flight
        settings["safety.fence_margin"] = 2.5
    if path == "target":
        settings["target.offset"] = (0.0, 0.0, start.position[2] or 2.5)
    return Scenario(
        airframe,
        Wind(mean, gust=rng.uniform(0.0, 1.5)),
        start,
        LinkModel(kind, status_hz, latency_s=rng.uniform(0.002, 0.04)),
        PlayedTarget("eight" if path == "target" else "none", lap_s=max(shortest, 20.0)),
        _draw_faults(rng, 34.0 if airborne else 40.0) if faulty else (),
        settings,
    )


def _draw_faults(rng: np.random.Generator, span: float) -> tuple[Fault, ...]:
    """One to three. Later ones follow closely, so that they strike during the response."""
    faults, at = [], rng.uniform(0.0, 0.8 * span)
    for kind in rng.choice(list(KINDS), rng.integers(1, 4), replace=False).tolist():
        size = math.exp(rng.uniform(*np.log(_SIZES.get(kind, (1.0, 1.0)))))
        sign = rng.choice((-1.0, 1.0)) if kind in _SIGNED else 1.0
        faults.append(Fault(kind, at, float(rng.choice(_LENGTHS)), float(sign * size)))
        at += rng.exponential(1.5)
    return tuple(faults)


class _Timeline:
    def __init__(self) -> None:
        self.events: list[Event] = []

    def record(self, record: Record) -> None:
        pass

    def event(self, event: Event) -> None:
        self.events.append(event)

    def phase_at(self, time: float) -> Phase:
        passed = [e.text for e in self.events if e.kind == "phase" and e.time <= time]
        return Phase[passed[-1].upper()] if passed else Phase.IDLE


def fly_case(settings: FlightSettings, seed: int, faulty: bool) -> Result:
    scenario, timeline = draw_scenario(seed, faulty), _Timeline()
    flight = RefereedFlight(settings, scenario, seed, [timeline])
    reply = flight.start()
    if reply.accepted:
        flight.finish()
    return Result(
        seed,
        scenario.faults,
        tuple(timeline.phase_at(flight.started + fault.at) for fault in scenario.faults),
        reply.accepted,
        flight.loop.cause if reply.accepted else reply.message,
        sum(event.kind in ("fault", "reset") for event in timeline.events),
        frozenset(flight.violations),
        frozenset(flight.excused),
        flight.traffic.overruled,
        flight.traffic.stale_answer,
    )
