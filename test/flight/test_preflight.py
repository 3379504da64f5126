"""Each refusal says what to fix, and sends nothing."""

import itertools
import math

import numpy as np
import pytest
from flight_helpers import Bench, Rig

from resnet_adaptive_ctrl.flight.messages import Mode, Status
from resnet_adaptive_ctrl.sim.airframe import Airframe
from resnet_adaptive_ctrl.sim.faults import Fault

STRICT = {"safety.strict": True}


def test_a_healthy_aircraft_starts_and_the_plan_is_announced():
    bench = Bench(STRICT).run(1.0)
    reply = bench.loop.start(bench.now)
    assert reply.accepted
    for words in ("15 m by 5 m", "north-east", "fence: x"):
        assert words in reply.message
        assert words in bench.log.texts("plan")[0]
    assert not bench.loop.start(bench.now).accepted


@pytest.mark.parametrize("stream", ["odometry", "status"])
def test_a_missing_stream_is_named(stream):
    bench = Bench()
    bench.streams.remove(stream)
    assert f"no {stream} on /the/{stream}" in bench.refusal()


def test_odometry_without_status_points_to_the_message_version():
    bench = Bench()
    bench.streams.remove("status")
    assert "firmware's version" in bench.refusal()


def test_odometry_that_stopped_is_refused_with_its_age():
    bench = Bench().run(1.0)
    bench.streams.remove("odometry")
    assert "1.0 s old" in bench.refusal()


@pytest.mark.parametrize(("rate", "accepted"), [(1, False), (10, False), (30, True), (50, True)])
def test_the_odometry_rate_is_measured(rate, accepted):
    reply = Rig(airframe=Airframe(odometry_hz=rate)).start()
    assert reply.accepted is accepted
    assert accepted or f"comes at {rate} Hz" in reply.message


def test_odometry_with_gaps_is_refused_although_its_rate_is_enough():
    rig = Rig(faults=(Fault("burst", size=0.15),))
    rig.started = 0.0
    assert "has gaps" in rig.start().message


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("valid", 0, "estimate is not valid"),
        ("battery", 0.25, "battery is at 25%"),
        ("status", Status(False, False, Mode.OTHER), "not connected"),
        ("status", Status(True, False, Mode.POSITION), "flight.arm"),
        ("issues", ["another node publishes setpoints"], "another node"),
        ("velocity", np.array([9.0, 0.0, 0.0]), "slow down"),
        ("position", np.full(3, math.nan), "not finite"),
    ],
)
def test_an_unready_aircraft_is_refused(name, value, words):
    bench = Bench()
    setattr(bench, name, value)
    assert words in bench.refusal()


def test_the_emptiest_pack_counts_and_an_unknown_charge_does_not():
    bench = Bench().run(1.0)
    bench.loop.on_battery(bench.now, -1.0, "unknown")
    bench.loop.on_battery(bench.now, math.nan, "absent")
    assert not bench.loop.refusals(bench.now)
    bench.loop.on_battery(bench.now, 0.1, "second")
    assert "10%" in bench.refusal()


def test_an_armed_aircraft_that_may_or_may_not_fly_is_refused():
    bench = Bench({"flight.arm": True})
    bench.streams.remove("landed")
    bench.position = np.zeros(3)
    assert "whether it flies" in bench.refusal()


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        ({"path.lap_s": 5.0}, "lap"),
        ({"safety.fence_high": (7.6, 100.0, 100.0)}, "outside the fence"),
        ({"safety.fence_low": (-100.0, -100.0, 6.0)}, "need z from"),
        ({"safety.min_height": 2.0, "path.offset": (0.0, 0.0, -3.5)}, "1.5 m above the ground"),
        ({"path.kind": "target"}, "target"),
    ],
)
def test_a_path_that_does_not_fit_is_refused(overrides, words):
    assert words in Bench(overrides).refusal()


def test_a_computer_too_slow_for_the_law_is_refused():
    clock = itertools.count(0.0, 0.012)
    assert "takes 12.0 ms" in Bench(timer=lambda: next(clock)).refusal()


def test_gains_without_stability_margin_are_refused():
    assert "margin" in Bench({"gains.kp": 40.0, "gains.kd": 0.5}, preset="default").refusal()


@pytest.mark.parametrize(
    ("stream", "words"),
    [("estimator", "/the/estimator"), ("battery", "/the/battery"), ("parameters", "cannot read")],
)
def test_what_cannot_be_checked_warns_by_default_and_refuses_when_strict(stream, words):
    lenient, strict = Bench(), Bench(STRICT)
    for bench in (lenient, strict):
        bench.streams.remove(stream)
    assert words in lenient.tracking().log.texts("preflight")[0]
    assert words in strict.refusal()


def test_parameters_checked_by_hand_need_not_be_readable():
    bench = Bench(STRICT | {"safety.parameters_checked": True})
    bench.streams.remove("parameters")
    assert not bench.run(1.0).loop.refusals(bench.now)


@pytest.mark.parametrize(
    ("values", "name", "fatal"),
    [
        ({"COM_OBL_RC_ACT": 0}, "COM_OBL_RC_ACT", False),
        ({"COM_OBL_RC_ACT": 0, "COM_RCL_EXCEPT": 4}, "COM_RCL_EXCEPT", False),
        ({"COM_OBL_RC_ACT": 7}, "COM_OBL_RC_ACT", True),
        ({"COM_OF_LOSS_T": 1.5}, "COM_OF_LOSS_T", False),
        ({"COM_OF_LOSS_T": 5}, "COM_OF_LOSS_T", True),
        ({"COM_RC_OVERRIDE": 1}, "COM_RC_OVERRIDE", False),
        ({"MAN_OVERRIDE_SPD": -1}, "MAN_OVERRIDE_SPD", False),
    ],
)
def test_unsafe_failsafe_parameters_are_reported(values, name, fatal):
    lenient, strict = Bench(), Bench(STRICT)
    for bench in (lenient, strict):
        bench.parameters.update(values)
    assert name in strict.refusal()
    reply = lenient.run(1.0).loop.start(lenient.now)
    assert reply.accepted is not fatal
    assert name in reply.message
