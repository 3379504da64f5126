"""What only the MAVROS link has to get right."""

import numpy as np
import pytest

from resnet_adaptive_ctrl.flight.messages import Mode, Setpoint

srv = pytest.importorskip("mavros_msgs.srv")
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import Parameter
from rclpy.task import Future
from ros_bench import Bench
from ros_peers import Mavros


@pytest.fixture
def bench(rig):
    return Bench(rig, "mavros")


def serve(rig, kind, name, **answer):
    requests = []

    def respond(request, response):
        requests.append(request)
        return kind.Response(**answer)

    rig.node.create_service(kind, f"mavros/{name}", respond)
    return requests


def test_a_latched_status_from_before_the_start_is_not_taken_for_news(rig):
    peer = Mavros(rig)
    peer.status("offboard")
    bench = Bench(rig, "mavros", peer)
    bench.report("hold", Mode.HOLD)
    assert {status.mode for _, status in bench.loop.told["on_status"]} == {Mode.HOLD}


def test_rates_are_asked_for_and_again_when_odometry_slows(bench):
    asked = serve(bench.rig, srv.MessageInterval, "set_message_interval", success=True)
    bench.report("hold", Mode.HOLD)

    def rates():
        return {request.message_id: request.message_rate for request in asked}

    bench.until(lambda: rates().keys() >= {31, 32, 230, 245})
    assert rates()[32] == 50.0
    asked.clear()
    bench.loop.odometry_rate = 30.0  # as after a reboot
    bench.until(lambda: 32 in rates())


def test_heartbeats_are_polled_because_px4_refuses_their_interval(bench):
    commands = serve(bench.rig, srv.CommandInt, "cmd/command_int", success=True)
    bench.loop.active = True
    bench.report("offboard", Mode.OFFBOARD)
    bench.until(lambda: len(commands) > 3)
    assert {(c.command, c.param1, c.broadcast) for c in commands} == {(512, 0.0, False)}


def test_px4_s_parameters_are_read_and_missing_ones_left_out(bench):
    values = [Parameter("p", value=value).get_parameter_value() for value in (6, 0.5, None)]
    asked = serve(bench.rig, GetParameters, "param/get_parameters", values=values)
    bench.report("hold", Mode.HOLD)
    ((read,), *_) = bench.until(lambda: bench.loop.told["on_autopilot_parameters"])
    assert not bench.link.settled  # the cache may still be filling
    assert read == {asked[0].names[0]: 6.0, asked[0].names[1]: 0.5}


def test_a_service_that_never_answers_times_out_and_calls_do_not_pile_up(bench):
    calls = []

    async def hang(request, response):
        calls.append(request)
        await Future()

    bench.ready()
    bench.peer.set_mode.callback = hang
    for _ in range(20):
        bench.link.request_mode(Mode.HOLD)
    setpoint = Setpoint(0.0, velocity=np.zeros(3))
    bench.until(
        lambda: calls and bench.warnings and bench.peer.setpoints, lambda: bench.link.send(setpoint)
    )
    assert "did not answer the request for Hold" in bench.warnings[0]
    assert len(calls) == 1


def test_a_missing_mode_service_refuses_the_start_and_a_request_is_not_kept(bench):
    bench.rig.node.destroy_service(bench.peer.set_mode)
    bench.until(lambda: any("no service" in problem for problem in bench.link.problems()))
    bench.link.request_mode(Mode.OFFBOARD)
    assert "no service" in bench.warnings[0]
    later = serve(bench.rig, srv.SetMode, "set_mode", mode_sent=True)
    bench.ready()
    bench.link.request_mode(Mode.HOLD)
    assert bench.until(lambda: later)[0].custom_mode == "AUTO.LOITER"
