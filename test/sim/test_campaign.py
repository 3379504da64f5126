"""A slice of benchmarks/campaign.py, and proof that its referee can blow the whistle."""

import numpy as np
import pytest

from resnet_adaptive_ctrl.flight.messages import Mode, Setpoint
from resnet_adaptive_ctrl.settings import load_settings
from resnet_adaptive_ctrl.sim.campaign import fly_case
from resnet_adaptive_ctrl.sim.faults import Fault
from resnet_adaptive_ctrl.sim.referee import RefereedFlight
from resnet_adaptive_ctrl.sim.scenario import Scenario, Start


@pytest.mark.parametrize("seed", [*range(20), 659, 1195, 1835])  # and three near misses
def test_a_faulted_flight_breaks_no_rule(seed):
    result = fly_case(load_settings(), seed, faulty=True)
    assert result.started, result.cause
    assert not result.violations


@pytest.mark.parametrize("seed", [*range(6), 689])  # in the last, a gust takes the whole limit
def test_a_healthy_flight_raises_no_alarm(seed):
    result = fly_case(load_settings(), seed, faulty=False)
    assert (result.cause, result.alarms, result.violations) == ("", 0, frozenset())


def push(flight, *acceleration):
    flight.link.send(Setpoint(0.0, acceleration=np.array(acceleration, float)))


def run_away(flight, *acceleration):
    flight.loop.on_odometry = lambda now, sample: push(flight, *acceleration)
    flight.loop.watchdog = flight.loop.on_status = flight.loop.on_landed = lambda *_: None
    flight.loop.on_estimator = flight.loop.on_battery = lambda *_: None
    flight.run(5.0)


def ask_after(flight, fault):
    flight.faults.add(fault)
    flight.run(0.3)
    flight.link.request_mode(Mode.HOLD)


def fly_blind(flight):
    flight.loop.watchdog = lambda now: push(flight, 0, 0, 0)
    flight.faults.add(Fault("dropout"))
    flight.run(0.2)


@pytest.mark.parametrize(
    ("misdeed", "words"),
    [
        (lambda flight: push(flight, np.nan, 0, 0), "not finite"),
        (lambda flight: push(flight, 6, 6, 0), "over the limits"),
        (lambda flight: run_away(flight, 0, 0, -3), "ground strike"),
        (lambda flight: run_away(flight, 4, 0, 0), "fence breach"),
        (lambda flight: ask_after(flight, Fault("pilot")), "after a takeover"),
        (lambda flight: ask_after(flight, Fault("no_status")), "fresh status"),
        (fly_blind, "late answer"),
    ],
)
def test_the_referee_sees_each_kind_of_violation(misdeed, words):
    flight = RefereedFlight(load_settings("pid"), Scenario(start=Start(position=(0.0, 0.0, 4.0))))
    assert flight.start().accepted
    flight.run(6.0)
    assert not flight.violations
    misdeed(flight)
    assert any(words in violation for violation in flight.violations)
