"""Flights in which nothing goes wrong."""

import dataclasses
import math

import numpy as np
import pytest
from flight_helpers import AIR, LINKS, Bench, Rig, accelerates

from resnet_adaptive_ctrl.flight.messages import Mode, Status
from resnet_adaptive_ctrl.flight.record import Phase
from resnet_adaptive_ctrl.sim.airframe import Airframe, envelope_airframe
from resnet_adaptive_ctrl.sim.scenario import Start
from resnet_adaptive_ctrl.sim.wind import Wind

ON_THE_PATH = ["entry", "tracking", "stopping", "handover"]
NOISY = Airframe(
    drag=0.85, position_wander=0.12, velocity_wander=0.15, position_noise=0.01, velocity_noise=0.05
)


@pytest.mark.parametrize("link", LINKS)
def test_takes_off_flies_the_path_and_lands(link):
    rig = Rig(link=LINKS[link])
    assert rig.end() == ["engaging", "takeoff", *ON_THE_PATH, "landing", "done"]
    assert rig.requests == [Mode.OFFBOARD, "arm", Mode.LAND]
    assert not rig.plant.armed
    assert rig.loop.rms_error < 0.15


def test_nothing_is_sent_before_start():
    rig = Rig(start=AIR)
    rig.run(5.0)
    assert not rig.sent()
    assert not rig.requests


@pytest.mark.parametrize("ground", [-40.0, 0.0, 25.0])
def test_takeoff_height_counts_from_the_ground_not_the_origin(ground):
    rig = Rig(start=Start(ground=ground)).tracking()
    assert rig.plant.position[2] == pytest.approx(2.5, abs=0.1)


def test_takes_off_on_position_setpoints_when_hover_thrust_is_set_too_low():
    rig = Rig(airframe=Airframe(hover_thrust_setting=0.5))
    weights = rig.loop.controller.weights
    rig.reach(Phase.TAKEOFF, then=4.0)
    assert rig.loop.phase is Phase.TAKEOFF
    assert not any(accelerates(setpoint) for _, setpoint in rig.sent())
    assert np.array_equal(rig.loop.controller.weights, weights)
    assert rig.end()[-1] == "done"
    assert rig.loop.peak_error < 0.3


def test_an_aircraft_too_heavy_to_lift_off_is_given_to_land_mode():
    rig = Rig()
    rig.plant.scale_mass(3.0)
    rig.end()
    assert rig.loop.phase is Phase.RELEASED
    assert not rig.plant.armed
    assert not rig.commands().size


@pytest.mark.parametrize(("recovers", "ending"), [(True, "done"), (False, "released")])
def test_a_takeoff_blown_downwind_goes_on_only_if_the_autopilot_recovers(recovers, ending):
    bench = Bench({"flight.arm": True, "flight.finish": "hold", "path.seconds": 1.0})
    bench.status, bench.landed, bench.position = Status(True, False, Mode.HOLD), 1, np.zeros(3)
    assert bench.run(1.0).loop.start(bench.now).accepted
    bench.run(1.5)
    bench.status, bench.landed = bench.status._replace(armed=True), 0
    bench.run(0.2)
    for velocity in ((0.0, 2.0, 2.5 / 3), (0.0, -2.0 * recovers, 0.0)):
        for _ in range(150):
            bench.position = bench.position + 0.02 * np.array(velocity)
            bench.run(0.02)
    assert bench.run(15.0).log.texts("phase")[-1] == ending
    assert recovers or "does not hold" in bench.loop.cause


def test_land_mode_lands_and_no_setpoint_follows_with_noisy_odometry():
    rig = Rig(airframe=NOISY, scenario="calm").reach(Phase.LANDING)
    began = rig.time
    assert rig.end()[-1] == "done"
    assert not rig.sent(began)
    assert not rig.plant.armed


@pytest.mark.parametrize("link", LINKS)
def test_a_start_in_the_air_far_from_the_origin_neither_arms_nor_climbs(link):
    start = Start(position=(3000.0, -800.0, 30.0), yaw_deg=-135.0)
    rig = Rig({"path.kind": "hover", "flight.finish": "hold"}, start=start, link=LINKS[link])
    assert rig.end() == ["engaging", *ON_THE_PATH, "done"]
    assert rig.requests == [Mode.OFFBOARD, Mode.HOLD]
    flown = np.array(
        [record.position for record in rig.log.records if record.phase < Phase.HANDOVER]
    )
    assert np.abs(flown - start.position).max() < 0.2


@pytest.mark.parametrize("yaw_deg", [0.0, 90.0, 180.0, -135.0])
def test_engaging_does_not_turn_the_aircraft(yaw_deg):
    rig = Rig(start=dataclasses.replace(AIR, yaw_deg=yaw_deg)).tracking()
    turns = [math.remainder(s.yaw - math.radians(yaw_deg), math.tau) for _, s in rig.sent()]
    assert np.abs(turns).max() < 0.02


@pytest.mark.parametrize("link", LINKS)
def test_a_start_in_motion_slows_down_without_a_jerk(link):
    moving = dataclasses.replace(AIR, velocity=(2.5, 0.0, 0.0))
    rig = Rig({"path.kind": "hover"}, scenario="calm", start=moving, link=LINKS[link])
    rig.run(4.0)
    rig.reach(Phase.ENGAGING)
    accelerations = []
    while rig.loop.phase < Phase.TRACKING:
        rig.step()
        accelerations.append(rig.plant.acceleration)
    assert np.abs(accelerations).max() < 2.0
    assert np.abs(np.diff(accelerations, axis=0)).max() / 0.02 < 4.0
    assert rig.end()[-1] == "done"


def test_the_switch_to_acceleration_has_no_bump_in_wind():
    rig = Rig({"path.kind": "hover"}, airframe=Airframe(drag=0.4)).reach(Phase.ENTRY)
    accelerations = []
    for _ in range(100):
        rig.step()
        accelerations.append(rig.plant.acceleration[:2])
    assert np.abs(accelerations).max() < 0.5  # the wind pushes with 2 m/s²


@pytest.mark.parametrize("bias", [-2.6, 2.6])
def test_height_settles_under_a_hover_thrust_error_that_fades(bias):
    hover = 0.6 * (1.0 - bias / 9.81 / 1.6)
    rig = Rig({"path.kind": "hover"}, airframe=Airframe(hover_thrust=hover))
    assert rig.end()[-1] == "done"
    errors = [abs(r.position[2] - r.reference[0, 2]) for r in rig.log.during(Phase.TRACKING)]
    assert max(errors) < 0.3
    assert max(errors[-50:]) < 0.05


def test_the_path_is_flown_on_acceleration_alone():
    rig = Rig().tracking(then=0.0)
    began = rig.time
    rig.run(5.0)
    assert all(accelerates(setpoint) for _, setpoint in rig.sent(began))


def test_a_lasting_downward_demand_stays_short_of_the_land_detector():
    airframe = dataclasses.replace(envelope_airframe(lift_gain=1.0), axial_drag=0.6)
    airframe = dataclasses.replace(airframe, hover_estimator=False)
    rig = Rig({"path.kind": "hover"}, airframe=airframe, wind=Wind((0.0, 0.0, 5.5)), start=AIR)
    rig.end()
    longest = run = 0
    for record in rig.log.records:
        run = run + 1 if record.command[2] < -2.5 and abs(record.velocity[2]) < 0.25 else 0
        longest = max(longest, run)
    assert rig.commands()[:, 2].min() < -2.5
    assert longest * 0.02 < 0.25  # PX4 needs a third of a second


@pytest.mark.parametrize(("service", "mode"), [("hold", Mode.HOLD), ("land", Mode.LAND)])
def test_an_operators_stop_is_smooth_and_ends_in_the_mode_asked_for(service, mode):
    rig = Rig({"path.seconds": 100.0, "flight.finish": "hold"}).tracking()
    assert getattr(rig.loop, service)(rig.now).accepted
    phases = rig.end()
    assert "stopping" in phases
    assert "braking" not in phases
    assert rig.autopilot.mode is mode
    assert "operator" in rig.loop.cause


def test_a_second_flight_keeps_the_weights_and_counts_its_own_error():
    rig = Rig({"flight.finish": "hold"})
    rig.end()
    weights = rig.loop.controller.weights
    rig.traffic.expect_start()
    assert rig.start().accepted
    assert math.isnan(rig.loop.rms_error)
    assert np.array_equal(rig.loop.controller.weights, weights)
    rig.finish()
    assert rig.loop.phase is Phase.DONE
    assert rig.requests == [Mode.OFFBOARD, "arm", Mode.HOLD, Mode.OFFBOARD, Mode.HOLD]


@pytest.mark.parametrize(
    "airframe", [NOISY, Airframe(skew_s=0.11, velocity_skew_s=0.11)], ids=["noisy", "skewed"]
)
def test_a_poor_estimate_raises_no_alarm(airframe):
    rig = Rig({"path.lap_s": 15.0, "path.seconds": 45.0}, airframe=airframe, scenario="calm")
    assert rig.end()[-1] == "done", rig.loop.cause
