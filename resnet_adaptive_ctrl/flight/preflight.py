"""Checks before a flight. Every finding says what to fix."""

import math
from collections.abc import Callable, Iterator

from ..control.laws import build_controller
from ..control.margins import check_margin
from ..control.signals import Reference, State
from ..schema import SettingError
from . import px4_parameters
from .messages import Link
from .px4_parameters import AUTOPILOT_PARAMETERS
from .settings import FlightSettings, SafetySettings
from .vehicle import STATUS_TIMEOUT_S, Vehicle

__all__ = ["AUTOPILOT_PARAMETERS", "check_law", "check_vehicle", "doubts"]

_SAMPLES_NEEDED = 10


def check_law(settings: FlightSettings, timer: Callable[[], float] | None) -> Iterator[str]:
    """Refusals that follow from the settings and this computer alone."""
    try:
        check_margin(settings)
    except SettingError as error:
        yield str(error)
    budget = settings.safety.tick_budget_s
    if timer and (step := _time_a_step(settings, timer)) > 0.5 * budget:
        yield (
            f"a control step takes {1e3 * step:.1f} ms here, more than half of "
            f"safety.tick_budget_s ({1e3 * budget:g} ms); choose a smaller network"
        )


def _time_a_step(settings: FlightSettings, timer: Callable[[], float]) -> float:
    """The fastest of a few steps, so that other programs starting up do not count."""
    controller, here = build_controller(settings), (0.0, 0.0, 0.0)
    fastest = math.inf
    for _ in range(15):
        began = timer()
        controller.step(State(here, here, (0.0, 0.0, 0.0, 1.0)), Reference(here, here), 0.02)
        fastest = min(fastest, timer() - began)
    return fastest


def check_vehicle(
    now: float, vehicle: Vehicle, link: Link, settings: FlightSettings
) -> Iterator[str]:
    """Refusals that follow from what the autopilot says."""
    yield from link.problems()
    yield from _check_odometry(now, vehicle, link, settings.safety)
    if now - vehicle.statuses.last > STATUS_TIMEOUT_S:
        flowing = now - vehicle.odometry.arrivals.last < 1.0
        cure = "the message definitions match the firmware's version" if flowing else "it is up"
        yield f"no status on {link.source('status')}; check the link, and that {cure}"
    elif not vehicle.status.connected:
        yield "the link is not connected to an autopilot; check the cable and the link's address"
    else:
        yield from _check_place(now, vehicle, link, settings)
    if vehicle.estimator_valid.get(now) == 0:
        yield "the position or velocity estimate is not valid; wait for a position fix"
    charge, least = vehicle.battery(now), settings.safety.start_battery
    if charge is not None and charge < max(least, settings.safety.low_battery):
        yield f"the battery is at {charge:.0%}, too low to start (safety.start_battery); change it"
    yield from px4_parameters.dangers(vehicle.parameters)


def _check_odometry(
    now: float, vehicle: Vehicle, link: Link, safety: SafetySettings
) -> Iterator[str]:
    intake, source = vehicle.odometry, link.source("odometry")
    arrivals, age = intake.arrivals, now - intake.arrivals.last
    if age > safety.odometry_timeout_s and intake.defect != "stale":
        yield f"odometry on {source} is {intake.defect}; check the autopilot's estimator"
    elif not arrivals:
        yield f"no odometry on {source}; check the link and that the autopilot has a position"
    elif len(arrivals) > 2 and arrivals.rate < safety.min_odometry_hz:
        yield (
            f"odometry on {source} comes at {arrivals.rate:.0f} Hz, below "
            f"{safety.min_odometry_hz:g} Hz; raise the stream's rate or the link's bandwidth"
        )
    elif arrivals.longest_gap > safety.odometry_timeout_s:
        yield (
            f"odometry on {source} has gaps of {arrivals.longest_gap:.2f} s; check the link's "
            "bandwidth and this computer's load"
        )
    elif age > safety.odometry_timeout_s:
        yield f"odometry on {source} is {age:.1f} s old; check the link"
    elif len(arrivals) < _SAMPLES_NEEDED:
        yield f"odometry on {source} has only just begun; wait a moment"


def _check_place(
    now: float, vehicle: Vehicle, link: Link, settings: FlightSettings
) -> Iterator[str]:
    airborne, sample = vehicle.airborne(now), vehicle.odometry.latest
    if airborne is None:
        yield (
            f"the aircraft is armed, but nothing on {link.source('landed')} says whether it "
            "flies; climb higher, or disarm"
        )
    elif not airborne and not settings.flight.arm:
        yield "the aircraft is on the ground; take off by hand first, or set flight.arm"
    elif airborne and vehicle.on_ground.get(now):
        yield "the autopilot reports having landed, yet the aircraft is at height; land and check"
    elif sample and (speed := math.hypot(*sample.v)) > settings.limits.speed:
        yield f"the aircraft moves at {speed:.1f} m/s, faster than limits.speed; slow down first"


def doubts(now: float, vehicle: Vehicle, link: Link, safety: SafetySettings) -> Iterator[str]:
    """Checks that cannot be made or are doubtful: warnings, or refusals under `safety.strict`."""
    if vehicle.estimator_valid.get(now) is None:
        yield f"nothing on {link.source('estimator')} says whether the estimate is valid"
    if vehicle.battery(now) is None:
        yield f"nothing on {link.source('battery')} gives the battery's charge"
    if vehicle.odometry.latest and vehicle.status.armed and vehicle.ground is None:
        yield "the ground's height is unknown; launch before arming, so that it is seen"
    if (unread := px4_parameters.unread(vehicle.parameters)) and not safety.parameters_checked:
        yield (
            f"cannot read PX4's {', '.join(unread)}; wait for the link to load them, or check "
            "them by hand and set safety.parameters_checked"
        )
    yield from px4_parameters.doubts(vehicle.parameters)
