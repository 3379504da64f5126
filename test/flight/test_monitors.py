"""A law, a path or a computer that misbehaves, and how the responses escalate."""

import dataclasses
import itertools
import math

import numpy as np
import pytest
from flight_helpers import AIR, Bench, Rig, is_brake

from resnet_adaptive_ctrl.control.signals import NETWORK
from resnet_adaptive_ctrl.flight.messages import Mode
from resnet_adaptive_ctrl.flight.record import Phase
from resnet_adaptive_ctrl.sim.airframe import Airframe, envelope_airframe
from resnet_adaptive_ctrl.sim.wind import Wind

LONG = {"path.seconds": 60.0}


def spoil(rig, change):
    """Pass each of the law's commands through `change(command, time since now)`."""
    step, began = rig.loop.controller.step, rig.time
    rig.loop.controller.step = lambda *arguments: change(step(*arguments), rig.time - began)


def explode(command, time):
    raise ZeroDivisionError("inside the law")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (explode, "ZeroDivisionError"),
        (lambda command, time: command * math.nan, "not finite"),
        (lambda command, time: np.array([1.5, 0.0, command[2]]), "tracking error"),
        (lambda command, time: command + np.array([4 * math.sin(12 * time), 0, 0]), "oscillates"),
        (lambda command, time: command + np.array([0, 0, 3 * math.sin(15 * time)]), "oscillates"),
    ],
)
def test_a_failing_law_gives_way_to_the_fallback_and_then_to_hold(change, cause):
    rig = Rig(LONG).tracking()
    spoil(rig, change)
    rig.reach(Phase.FALLBACK)
    weights = rig.loop.controller.weights
    assert rig.end()[-3:] == ["fallback", "handover", "released"]
    assert cause in rig.loop.cause
    assert cause in rig.log.texts("fault")[0]
    assert np.array_equal(rig.loop.controller.weights, weights)
    assert rig.autopilot.mode is Mode.HOLD


@pytest.mark.parametrize(
    ("gain", "bias", "delay"), list(itertools.product((0.7, 1.8), (-2.6, 2.6), (0.0, 0.12)))
)
def test_the_fallback_keeps_the_bias_and_loses_little_height(gain, bias, delay):
    airframe = envelope_airframe(attitude_gain=2.8, lift_gain=gain, lift_bias=bias, delay_s=delay)
    rig = Rig({"path.lap_s": 12.0}, airframe=airframe).tracking(then=6.0)
    spoil(rig, explode)
    rig.reach(Phase.FALLBACK)
    height = rig.plant.position[2]
    assert "braking" not in rig.end()
    assert height - min(r.position[2] for r in rig.log.during(Phase.FALLBACK)) < 0.3
    assert np.linalg.norm(rig.log.during(Phase.FALLBACK)[-1].velocity) < 0.8


def test_a_fallback_that_sinks_escalates_to_braking():
    rig = Rig(LONG, start=AIR).tracking()
    spoil(rig, explode)
    rig.plant.scale_mass(1.35)
    rig.finish()
    assert rig.log.texts("phase")[-4:] == ["fallback", "braking", "handover", "released"]
    assert "ZeroDivisionError" in rig.loop.cause


def test_an_absurd_command_is_limited_whatever_the_law_does():
    rig = Rig(LONG, start=AIR).tracking()
    began = rig.time
    spoil(rig, lambda command, time: np.full(3, 1e12) if time < 0.1 else command)
    rig.end()
    assert rig.commands(began)[:, 2].max() == rig.loop.settings.limits.up_accel


@pytest.mark.parametrize("value", [math.nan, math.inf, 1e30])
@pytest.mark.parametrize("row", [0, 2])
def test_a_corrupt_reference_is_never_flown(value, row):
    rig = Rig(LONG).tracking()
    advance, began = rig.loop.guide.advance, rig.time

    def corrupt(now, dt):
        rows = advance(now, dt)
        rows[row, 0] = value
        return rows

    rig.loop.guide.advance = corrupt
    assert "fallback" in rig.end()
    assert np.abs(rig.commands(began)[:, :2]).max() < 6.0


def test_diverged_weights_are_frozen_and_dropped_at_the_next_start():
    rig = Rig(LONG, preset="paper_resnet").tracking()
    controller = rig.loop.controller

    def diverge(command, time):
        controller.terms[NETWORK] = 50.0
        return command

    spoil(rig, diverge)
    rig.end()
    assert "diverged" in rig.loop.cause
    assert rig.loop.start(rig.now).accepted
    assert rig.log.texts("weights") == ["the weights were reset"]


def test_lasting_saturation_ends_the_flight():
    tight = {"path.kind": "hover", "limits.horizontal_accel": 0.6, "safety.max_error": 10.0}
    rig = Rig(LONG | tight, airframe=Airframe(drag=0.15), start=AIR)
    assert "fallback" in rig.end()
    assert "at its limits" in rig.loop.cause


def test_overspeed_brakes():
    loose = {"limits.speed": 2.2, "safety.max_error": 20.0, "safety.fence_margin": 100.0}
    rig = Rig(LONG | loose).tracking()
    spoil(rig, lambda command, time: np.array([3.0, 0.0, command[2]]))
    assert "braking" in rig.end()
    assert "speed" in rig.loop.cause
    assert max(np.linalg.norm(record.velocity) for record in rig.log.records) < 4.2


@pytest.mark.parametrize(
    ("push", "side"),
    [((4, 0, 0), "east"), ((0, -4, 0), "south"), ((0, 0, 2), "ceiling"), ((0, 0, -2), "floor")],
)
def test_a_runaway_stops_inside_the_fence(push, side):
    rig = Rig(LONG | {"safety.max_error": 20.0, "safety.saturation_s": 60.0}).tracking()
    spoil(rig, lambda command, time: np.array(push, float) + command * (np.array(push) == 0))
    rig.finish()
    assert f"fence ({side})" in rig.loop.cause
    fence, places = rig.loop.fence, [r.position for r in rig.log.records if r.phase > Phase.TAKEOFF]
    assert (fence.low < np.min(places, axis=0)).all()
    assert (np.max(places, axis=0) < fence.high).all()


@pytest.mark.parametrize(
    "path",
    [
        {"path.lap_s": 10.0, "path.vertical_amplitude": 0.8},
        {"path.kind": "circle", "path.radius": 12.0, "path.lap_s": 10.0},
        {"path.length": 300.0, "path.width": 50.0, "path.lap_s": 150.0},
    ],
)
def test_a_tight_default_fence_fits_any_flyable_path(path):
    tight = {"path.seconds": 45.0, "safety.fence_margin": 0.5, "safety.fence_vertical_margin": 0.3}
    assert Bench(path | tight).tracking().run(60.0).loop.cause == ""


def test_overruns_give_up_the_costly_law():
    clock = itertools.count(0.0, 1e-6)
    timer = [lambda: next(clock)]
    bench = Bench(timer=lambda: timer[0]()).tracking()
    assert bench.log.records[-1].tick_seconds < 1e-4
    slow = itertools.count(1.0, 0.01)
    timer[0] = lambda: next(slow)
    assert bench.run(0.2).loop.phase is Phase.FALLBACK
    assert "overrun" in bench.loop.cause


@pytest.mark.parametrize(("finish", "mode"), [("land", Mode.LAND), ("hold", Mode.HOLD)])
def test_a_low_battery_ends_the_flight_smoothly(finish, mode):
    rig = Rig(LONG | {"flight.finish": finish}).tracking()
    rig.inject("battery", size=0.15)
    assert "stopping" in rig.end()
    assert rig.loop.cause == "the battery is at 15%"
    assert rig.autopilot.mode is mode


def test_a_landed_flag_at_height_leads_to_hold_and_never_to_disarming():
    rig = Rig(LONG).tracking()
    rig.inject("landed")
    rig.end()
    assert rig.requests == [Mode.OFFBOARD, "arm", Mode.HOLD]
    assert rig.plant.armed
    assert rig.plant.position[2] > 2.0


def test_a_silent_status_brakes_and_leaves_the_rest_to_the_autopilot():
    rig = Rig(LONG).tracking()
    rig.inject("no_status")
    assert "braking" in rig.end()
    assert rig.requests == [Mode.OFFBOARD, "arm"]
    assert rig.autopilot.failsafe


def test_an_exception_in_the_loop_leaves_the_aircraft_braking_and_in_hold():
    rig = Rig(LONG).tracking()
    began = rig.time
    rig.loop.guide.advance = explode
    rig.end()
    assert all(is_brake(setpoint) for _, setpoint in rig.sent(began))
    assert "ZeroDivisionError" in rig.loop.cause
    assert rig.autopilot.mode is Mode.HOLD


def test_a_failing_observer_is_named_once_and_the_flight_goes_on():
    class FullDisk:
        def record(self, _):
            raise OSError("No space left on device")

        event = record

    bench = Bench(observers=[FullDisk()]).tracking().run(1.0)
    assert bench.loop.phase is Phase.TRACKING
    (text,) = bench.log.texts("observer")
    assert "No space left" in text


def test_the_astro_keeps_its_first_flight_limits_in_wind():
    rig = Rig(LONG, scenario="astro", wind=dataclasses.replace(Wind((3.0, 3.0, 0.0)), gust=0.8))
    assert rig.end()[-1] == "done", rig.loop.cause
    assert np.hypot(*rig.commands()[:, :2].T).max() <= 2.5
