"""The pilot always wins, and the loop never takes control back by itself."""

import dataclasses
import itertools

import numpy as np
import pytest
from flight_helpers import AIR, LINKS, SLOW_STATUS, Bench, Rig, is_brake

from resnet_adaptive_ctrl.flight.messages import Mode, Status
from resnet_adaptive_ctrl.flight.record import Phase
from resnet_adaptive_ctrl.sim.faults import Fault

FLOWN = [Phase.TAKEOFF, Phase.ENTRY, Phase.TRACKING, Phase.STOPPING, Phase.HANDOVER, Phase.LANDING]


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize("phase", FLOWN, ids=lambda phase: phase.name)
def test_a_takeover_in_any_phase_ends_all_requests(phase, link):
    rig = Rig({"path.seconds": 1.0}, link=LINKS[link]).reach(phase)
    rig.autopilot.pilot_selects(Mode.POSITION)
    requests = rig.requests
    rig.end()
    assert rig.requests == requests
    assert rig.autopilot.mode is Mode.POSITION
    assert rig.loop.phase is Phase.RELEASED
    assert "Position" in rig.loop.cause


def test_a_fault_just_after_an_unreported_takeover_does_not_overrule_the_pilot():
    rig = Rig(link=SLOW_STATUS).tracking()
    heard = rig.loop.vehicle.statuses.last
    while rig.loop.vehicle.statuses.last == heard:
        rig.step()
    rig.autopilot.pilot_selects(Mode.POSITION)
    rig.inject("dropout", seconds=0.3)
    assert "braking" in rig.end()
    assert rig.requests == [Mode.OFFBOARD, "arm"]
    assert rig.autopilot.mode is Mode.POSITION


def test_offboard_granted_and_undone_between_two_statuses_is_not_asked_for_again():
    rig = Rig(start=AIR, link=SLOW_STATUS).reach(Phase.ENGAGING)
    while rig.autopilot.mode is not Mode.OFFBOARD:
        rig.step()
    rig.autopilot.pilot_selects(Mode.POSITION)
    rig.end()
    assert rig.requests == [Mode.OFFBOARD]
    assert rig.autopilot.mode is Mode.POSITION


def test_a_mode_change_before_our_request_cancels_the_start():
    rig = Rig(start=AIR).reach(Phase.ENGAGING, then=0.5)
    rig.autopilot.pilot_selects(Mode.HOLD)
    assert rig.end() == ["engaging", "released"]
    assert not rig.requests


def test_a_change_between_two_manual_modes_cancels_the_start_too():
    bench = Bench()
    bench.status = Status(True, True, Mode.OTHER, name="ALTCTL")
    assert bench.run(1.0).loop.start(bench.now).accepted
    bench.status = bench.status._replace(name="STABILIZED")
    assert "selected STABILIZED" in bench.run(2.0).loop.cause
    assert not bench.requests


def test_a_takeover_while_our_request_is_pending_ends_its_repeats():
    rig = Rig({"path.seconds": 1.0}).tracking(then=0.0)
    rig.inject("refused")
    rig.reach(Phase.HANDOVER, then=0.5)
    rig.autopilot.pilot_selects(Mode.POSITION)
    rig.end()
    assert rig.requests == [Mode.OFFBOARD, "arm", Mode.LAND]


def test_returning_to_offboard_resumes_nothing_until_an_operator_starts():
    bench = Bench().tracking()
    bench.status = Status(True, True, Mode.POSITION)
    sent = len(bench.run(0.2).setpoints)
    bench.status = Status(True, True, Mode.OFFBOARD)
    bench.run(3.0)
    assert not bench.loop.hold(bench.now).accepted
    assert not bench.loop.land(bench.now).accepted
    assert len(bench.setpoints) == sent
    assert bench.requests == [Mode.OFFBOARD]
    assert bench.tracking().loop.cause == ""


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize("seconds", [0.6, 3.0])
def test_after_a_stall_nothing_is_sent_or_requested(seconds, link):
    rig = Rig(link=LINKS[link]).tracking()
    began = rig.inject("stall", seconds)
    rig.end()
    assert not rig.sent(began)
    assert rig.requests == [Mode.OFFBOARD, "arm"]
    assert "stalled" in rig.loop.cause
    assert rig.autopilot.failsafe


@pytest.mark.parametrize(("seconds", "ending"), [(0.13, "done"), (0.3, "released")])
def test_a_short_pause_is_flown_through_and_a_longer_one_ends_in_hold(seconds, ending):
    rig = Rig({"flight.finish": "hold"}).tracking()
    rig.inject("stall", seconds)
    assert rig.end()[-1] == ending
    assert (rig.autopilot.mode, rig.autopilot.failsafe) == (Mode.HOLD, False)


def test_slow_planning_within_start_is_not_a_stall():
    bench = Bench().run(1.0)
    assert bench.loop.start(bench.now).accepted
    bench.now += 0.8
    bench.loop.watchdog(bench.now)
    assert bench.run(8.0).loop.phase is Phase.TRACKING


def test_a_stall_in_the_middle_of_a_tick_withholds_its_setpoint():
    clock = [0.0]
    bench = Bench(timer=lambda: clock[0]).tracking()
    step = bench.loop.controller.step

    def suspended(*arguments):
        clock[0] += 3.0
        return step(*arguments)

    bench.loop.controller.step = suspended
    sent = len(bench.setpoints)
    bench.run(1.0)
    assert len(bench.setpoints) == sent
    assert "stalled for 3.0 s" in bench.loop.cause


def test_a_short_offboard_loss_time_shortens_what_counts_as_a_stall():
    bench = Bench()
    bench.parameters["COM_OF_LOSS_T"] = 0.3
    bench.tracking().now += 0.3
    assert "stalled" in bench.run(0.02).loop.cause


@pytest.mark.parametrize(("on_the_link", "in_our_queue"), [(1.0, 0.0), (0.0, 0.12)])
def test_a_status_that_was_held_up_earns_no_request(on_the_link, in_our_queue):
    bench = Bench().tracking()
    bench.loop.shutdown(bench.now, "interrupted")
    while bench.loop.phase is not Phase.HANDOVER:
        bench.run(0.02)
    bench.streams.remove("status")
    bench.run(on_the_link).now += in_our_queue
    bench.loop.on_status(bench.now, bench.status)
    assert bench.requests == [Mode.OFFBOARD]
    bench.run(0.12).loop.on_status(bench.now, bench.status)
    assert bench.requests == [Mode.OFFBOARD, Mode.HOLD]


@pytest.mark.parametrize("link", LINKS)
def test_a_lost_link_that_returns_does_not_take_offboard_back(link):
    rig = Rig(link=LINKS[link]).tracking()
    rig.inject("link_loss", seconds=2.0)
    rig.end()
    assert rig.autopilot.failsafe
    assert rig.requests == [Mode.OFFBOARD, "arm"]


def test_a_link_that_reports_itself_disconnected_is_not_taken_for_a_landing():
    bench = Bench().tracking()
    bench.status = Status(False, False, Mode.OTHER)
    assert "link" in bench.run(0.2).loop.cause
    assert bench.loop.phase is Phase.RELEASED


def test_an_orderly_exit_brakes_and_then_confirms_hold():
    rig = Rig({"path.lap_s": 12.0}).tracking()
    began = rig.time
    rig.loop.shutdown(rig.now, "interrupted")
    assert is_brake(rig.traffic.setpoints[-1].message)
    while not rig.loop.finished:
        rig.step()
    assert rig.time - began < 2.5
    assert all(is_brake(setpoint) for _, setpoint in rig.sent(began))
    assert rig.autopilot.mode is Mode.HOLD
    assert not rig.autopilot.failsafe
    assert not rig.loop.start(rig.now).accepted


def test_an_exit_while_idle_is_immediate_and_silent():
    bench = Bench().run(1.0)
    bench.loop.shutdown(bench.now, "interrupted")
    assert bench.loop.finished
    assert not bench.setpoints


def test_it_streams_first_and_gives_up_with_a_reason_when_offboard_is_refused():
    rig = Rig(faults=(Fault("refused"),))
    assert rig.end() == ["engaging", "released"]
    (request,) = rig.traffic.requests
    assert len([sent for sent in rig.sent() if sent.time < request.time]) >= 49
    assert "did not confirm Offboard" in rig.loop.cause


def test_a_refused_arming_is_reported():
    bench = Bench({"flight.arm": True})
    bench.status, bench.landed = Status(True, False, Mode.HOLD), 1
    assert bench.run(1.0).loop.start(bench.now).accepted
    bench.run(10.0)
    assert bench.requests == [Mode.OFFBOARD, "arm"]
    assert "did not confirm arming" in bench.loop.cause


def test_unanswered_requests_neither_pile_up_nor_break_the_stream():
    rig = Rig({"path.seconds": 1.0}).tracking(then=0.0)
    began = rig.inject("refused")
    rig.end()
    asked = rig.traffic.requests[2:]
    assert [mode for mode, _ in itertools.groupby(r.message for r in asked)] == [
        Mode.LAND,
        Mode.HOLD,
    ]
    assert len(asked) <= 8
    assert np.diff([sent.time for sent in rig.sent(began)]).max() < 0.03
    assert "did not confirm Hold" in rig.loop.cause
    assert rig.autopilot.failsafe


def test_a_start_during_an_offboard_loss_failsafe_begins_from_the_present_state():
    rig = Rig(start=dataclasses.replace(AIR, position=(60.0, 0.0, 8.0)))
    rig.autopilot.parameters["COM_OBL_RC_ACT"] = 3.0
    rig.tracking().inject("stall", seconds=3.0)
    rig.run(6.0)
    assert rig.autopilot.mode is Mode.RETURN
    rig.traffic.expect_start()
    began = rig.time
    assert rig.loop.start(rig.now).accepted
    rig.run(0.1)
    assert np.allclose(rig.sent(began)[0].message.velocity, rig.plant.velocity, atol=0.3)
    rig.tracking()
    assert rig.plant.position[2] == pytest.approx(8.0, abs=0.3)
