"""The simulated autopilot keeps the protocol that was measured on PX4."""

import math

import numpy as np
import pytest

from resnet_adaptive_ctrl.flight.messages import Mode, Setpoint
from resnet_adaptive_ctrl.sim.scenario import Scenario, Start

STILL = Setpoint(0.0, velocity=np.zeros(3))


def run(autopilot, seconds, setpoint=None):
    for _ in range(round(seconds / 0.02)):
        if setpoint:
            autopilot.receive(setpoint)
        autopilot.advance(0.02)


@pytest.fixture
def offboard():
    autopilot = Scenario(start=Start(position=(0.0, 0.0, 5.0))).autopilot()
    run(autopilot, 1.0, STILL)
    assert autopilot.request_mode(Mode.OFFBOARD)
    return autopilot


def test_without_a_stream_offboard_is_accepted_on_the_ground_but_arming_is_not():
    autopilot = Scenario().autopilot()
    assert autopilot.request_mode(Mode.OFFBOARD)
    assert not autopilot.request_arming()
    run(autopilot, 1.0, STILL)
    assert autopilot.request_arming()


def test_without_a_stream_offboard_is_refused_in_the_air():
    assert not Scenario(start=Start(position=(0, 0, 5.0))).autopilot().request_mode(Mode.OFFBOARD)


def test_it_disarms_if_nothing_asks_it_to_climb():
    autopilot = Scenario().autopilot()
    run(autopilot, 1.0, STILL)
    autopilot.request_mode(Mode.OFFBOARD)
    autopilot.request_arming()
    run(autopilot, 9.0, STILL)
    assert autopilot.status().armed
    run(autopilot, 2.0, STILL)
    assert not autopilot.status().armed


def test_the_last_acceleration_is_flown_for_a_second_and_offboard_returns_unasked(offboard):
    offboard.receive(Setpoint(0.0, acceleration=np.array([2.0, 0.0, 0.0])))
    run(offboard, 0.98)
    assert offboard.mode is Mode.OFFBOARD
    assert offboard.plant.velocity[0] > 1.3
    run(offboard, 0.1)
    assert (offboard.mode, offboard.failsafe) == (Mode.HOLD, True)
    run(offboard, 0.02, STILL)
    assert (offboard.mode, offboard.failsafe) == (Mode.OFFBOARD, False)


def test_setpoints_do_nothing_once_the_pilot_has_chosen_a_mode(offboard):
    offboard.pilot_selects(Mode.POSITION)
    run(offboard, 3.0, Setpoint(0.0, acceleration=np.array([5.0, 0.0, 0.0])))
    assert offboard.mode is Mode.POSITION
    assert np.linalg.norm(offboard.plant.velocity) < 0.1


def test_land_mode_lands_and_disarms(offboard):
    offboard.request_mode(Mode.LAND)
    run(offboard, 11.0)
    assert offboard.on_ground
    assert not offboard.status().armed
    assert offboard.plant.impact_speed < 0.8


def test_a_reset_moves_the_estimate_and_a_stale_setpoint_is_then_chased(offboard):
    hold = Setpoint(0.0, position=offboard.odometry().position)
    offboard.reset_estimate(position=(2.0, 0.0, 0.0), yaw=1.0)
    odometry = offboard.odometry()
    assert odometry.resets == 1
    assert odometry.position[0] == pytest.approx(2.0, abs=0.1)
    assert 2 * math.atan2(*odometry.attitude[2:]) == pytest.approx(1.0, abs=0.01)
    run(offboard, 8.0, hold)
    assert offboard.plant.position[0] == pytest.approx(-2.0, abs=0.15)
    assert offboard.plant.yaw == pytest.approx(-1.0, abs=0.01)
