"""Odometry that is late, wrong, jumps, or comes on a bad clock."""

import itertools
import math

import numpy as np
import pytest
from flight_helpers import AIR, PX4_MSGS, Bench, Rig, accelerates, is_brake

from resnet_adaptive_ctrl.flight.messages import Mode
from resnet_adaptive_ctrl.flight.record import Phase
from resnet_adaptive_ctrl.sim.airframe import Airframe
from resnet_adaptive_ctrl.sim.scenario import LinkModel


def answered(rig, since):
    """Seconds until the first braking setpoint, after which there must be no other kind."""
    sent = rig.sent(since)
    first = next(index for index, (_, setpoint) in enumerate(sent) if not accelerates(setpoint))
    assert all(is_brake(setpoint) for _, setpoint in sent[first:])
    return sent[first].time - since


def largest_step(rig, since):
    return np.abs(np.diff(rig.commands(since), axis=0)).max()


@pytest.mark.parametrize(
    ("kind", "word"), [("dropout", "stale"), ("frozen", "frozen"), ("nan", "not finite")]
)
@pytest.mark.parametrize("seconds", [0.3, 1e6], ids=["returns", "never-returns"])
def test_unusable_odometry_is_answered_by_braking_within_150_ms(kind, word, seconds):
    rig = Rig().tracking()
    began = rig.inject(kind, seconds)
    rig.end()
    assert answered(rig, began) <= 0.15
    assert word in rig.loop.cause
    assert rig.autopilot.mode is Mode.HOLD
    assert not rig.autopilot.failsafe


@pytest.mark.parametrize("kind", ["dropout", "frozen", "nan"])
def test_a_few_unusable_samples_are_skipped(kind):
    rig = Rig().tracking()
    began = rig.inject(kind, seconds=0.07)
    assert rig.end()[-1] == "done"
    assert largest_step(rig, began - 0.1) < 0.5


@pytest.mark.parametrize("size", [3.0, 1e4, 1e300])
def test_a_spike_never_reaches_the_command(size):
    rig = Rig().tracking()
    began = rig.inject("spike", size=size)
    rig.end()
    assert largest_step(rig, began - 0.2) < 0.5


def test_a_noiseless_hover_is_not_taken_for_frozen_odometry():
    bench = Bench({"path.kind": "hover"})
    live = bench.odometry
    bench.odometry = lambda: live()._replace(position=np.array([0, 0, 5.0]), velocity=np.zeros(3))
    assert bench.tracking().run(3.0).loop.phase is Phase.TRACKING


@pytest.mark.parametrize(
    ("kind", "size"), [("position_jump", 0.5), ("velocity_jump", 2.0), ("heading_jump", 1.0)]
)
def test_an_unannounced_jump_brakes_at_once_without_a_lunge_or_a_turn(kind, size):
    rig = Rig().tracking()
    began, yaw = rig.inject(kind, size=size), rig.plant.yaw
    rig.end()
    assert answered(rig, began) < 0.03
    assert "jumped" in rig.loop.cause
    assert rig.plant.yaw == pytest.approx(yaw, abs=0.03)
    assert rig.autopilot.mode is Mode.HOLD


@pytest.mark.parametrize("phase", [Phase.TAKEOFF, Phase.TRACKING], ids=lambda phase: phase.name)
@pytest.mark.parametrize("count", [0, 255], ids=["plain", "wrapping"])
def test_an_announced_reset_moves_the_path_and_not_the_aircraft(count, phase):
    ends = []
    for jump in (0.0, 1.0):
        rig = Rig(link=PX4_MSGS)
        rig.autopilot.resets = count
        rig.reach(phase, then=2.0)
        if jump:
            rig.autopilot.reset_estimate(position=(20.0, -3.0, -4.0), yaw=1.0)
        rig.reach(Phase.STOPPING)
        ends.append([*rig.plant.position, rig.plant.yaw])
        assert rig.end()[-1] == "done"
    assert np.allclose(*ends, atol=0.03)
    assert len(rig.log.texts("reset")) == 1


def test_an_announced_velocity_reset_hands_over():
    rig = Rig(link=PX4_MSGS).tracking()
    began = rig.inject("velocity_jump", size=2.0)
    rig.end()
    assert answered(rig, began) < 0.03


def test_an_invalid_estimate_ends_control_although_odometry_flows():
    rig = Rig().tracking()
    began = rig.inject("invalid")
    rig.end()
    assert answered(rig, began) < 0.25  # the flag is reported at 5 Hz
    assert "no longer valid" in rig.loop.cause
    assert rig.sent()[-1].time - began < 0.5


@pytest.mark.parametrize(
    ("kind", "size"),
    [("clock_step", step) for step in (-1e6, -0.3, 0.08, 0.3, 1e9)]
    + [("clock_pause", 0.0), ("burst", 0.07)],
)
def test_a_bad_clock_or_bursts_cause_no_command_spike(kind, size):
    rig = Rig({"path.lap_s": 15.0}).tracking()
    began = rig.inject(kind, seconds=3.0, size=size)
    assert rig.end()[-1] == "done"
    assert largest_step(rig, began - 0.1) < 0.5
    assert rig.loop.peak_error < 0.4


@pytest.mark.parametrize("speed", [0.5, 3.0])
def test_a_simulator_off_wall_time_is_flown_on_its_own_time(speed):
    errors = []
    for link in (LinkModel(), LinkModel(speed=speed)):
        rig = Rig(link=link)
        assert rig.end()[-1] == "done"
        assert len(rig.log.during(Phase.TRACKING)) == pytest.approx(500, abs=3)
        errors.append(rig.loop.rms_error)
    assert errors[1] == pytest.approx(errors[0], abs=0.01)


@pytest.mark.parametrize(
    ("periods", "rate"),
    [
        ((0.016, 0.024), 50),
        ((0.016, 0.016, 0.024, 0.024), 50),
        ((0.01,), 50),
        ((0.008, 0.012), 50),
        ((1 / 60,), 50),
        ((1 / 75,), 50),
        ((0.004,), 50),
        ((0.032, 0.036, 0.032), 30),
    ],
)
@pytest.mark.parametrize("stamped", [True, False])
def test_odometry_is_thinned_to_50_hz(periods, rate, stamped):
    bench, end = Bench(), 120.0
    for period in itertools.cycle(periods):
        bench.now += period
        if bench.now > end:
            break
        bench.loop.on_odometry(bench.now, bench.odometry(None if stamped else 0.0))
    times = [record.time for record in bench.log.records]
    assert len(times) / 20.0 == pytest.approx(rate, rel=0.01)
    assert np.diff(times[50:]).max() < 0.02 + max(periods) + 1e-9
    assert bench.loop.odometry_rate == pytest.approx(len(periods) / sum(periods), rel=0.02)


@pytest.mark.parametrize("rate", [30.0, 100.0])
def test_other_odometry_rates_fly(rate):
    rig = Rig(airframe=Airframe(odometry_hz=rate), start=AIR)
    assert rig.end()[-1] == "done"
    assert math.isclose(len(rig.log.during(Phase.TRACKING)), 10 * min(rate, 50), rel_tol=0.02)
