"""One suite for both links, over real DDS."""

import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from resnet_adaptive_ctrl.flight.messages import Mode, Setpoint, Status


@pytest.fixture(params=["mavros", "px4_msgs"])
def bench(rig, request):
    from ros_bench import Bench

    return Bench(rig, request.param)


def sent(bench, setpoint):
    """What PX4 makes of `setpoint`, which its yaw tells from earlier ones."""
    yaw = math.pi / 2 - setpoint.yaw

    def arrived():
        peer = bench.peer
        return peer.setpoints and abs(math.remainder(peer.received()[3] - yaw, math.tau)) < 1e-6

    bench.until(arrived, lambda: bench.link.send(setpoint))
    return bench.peer.received()


def test_odometry_is_east_north_up_at_any_heading_and_tilt(bench):
    for north, heading in enumerate((0, 90, 180, -135), 1):
        attitude = Rotation.from_euler("ZYX", (heading, -20, 15), degrees=True)
        odometry = bench.hear(
            "on_odometry",
            lambda n=north, a=attitude: bench.peer.odometry((n, 20, -3), (0.5, -2, 1), a),
            lambda odometry, n=north: abs(odometry.position[1] - n) < 1e-6,
        )
        assert odometry.position == pytest.approx((20, north, 3))
        assert odometry.velocity == pytest.approx((-2, 0.5, -1), abs=1e-5)
        for ours, theirs in (((1, 0, 0), (1, 0, 0)), ((0, 0, 1), (0, 0, -1))):  # nose, thrust
            n, e, d = attitude.apply(theirs)
            turned = Rotation.from_quat(odometry.attitude).apply(ours)
            assert turned == pytest.approx((e, n, -d), abs=1e-6)


def test_east_north_and_up_reach_px4_as_acceleration_alone(bench):
    bench.report("offboard", Mode.OFFBOARD)
    for yaw, (ours, theirs) in enumerate(
        (((1, 0, 0), (0, 1, 0)), ((0, 1, 0), (1, 0, 0)), ((0, 0, 1), (0, 0, -1)))
    ):
        position, velocity, acceleration, _ = sent(bench, Setpoint(yaw, None, None, np.array(ours)))
        assert acceleration == pytest.approx(theirs)
        assert np.isnan([position, velocity]).all()


def test_braking_carries_nothing_over_from_earlier_setpoints(bench):
    bench.report("offboard", Mode.OFFBOARD)
    full = sent(bench, Setpoint(1.0, np.array((1.0, 2, 3)), np.ones(3), np.ones(3)))
    assert full[0] == pytest.approx((2, 1, -3))
    position, velocity, acceleration, _ = sent(bench, Setpoint(-2.0, velocity=np.zeros(3)))
    assert velocity == pytest.approx((0, 0, 0))
    assert np.isnan([position, acceleration]).all()


def test_the_status_tells_mode_arming_and_failsafe(bench):
    for said, expected in (
        (("offboard",), Status(True, True, Mode.OFFBOARD)),
        (("hold", True, True), Status(True, True, Mode.HOLD, failsafe=True)),
        (("slow", False), Status(True, False, Mode.OTHER)),
    ):
        status = bench.hear(
            "on_status",
            lambda s=said: bench.peer.status(*s),
            lambda s, e=expected: s.mode is e.mode,
        )
        assert status._replace(name="") == expected
        assert status.name


@pytest.mark.parametrize("flag", [True, False])
def test_validity_landing_and_charge_reach_the_loop(bench, flag):
    def report():
        bench.peer.reports(valid=flag, landed=flag, charge=0.5)

    assert bench.hear("on_estimator", report) == flag
    assert bench.hear("on_landed", report) == flag
    assert bench.hear("on_battery", report) == 0.5


def test_requests_reach_px4_once_each_and_a_refused_arming_is_reported(bench):
    bench.report("hold", Mode.HOLD)
    bench.ready()
    for count, mode in enumerate((Mode.OFFBOARD, Mode.HOLD, Mode.LAND), 1):
        bench.link.request_mode(mode)
        bench.until(lambda count=count: len(bench.peer.requests) == count)
    assert bench.peer.requests == ["offboard", "hold", "land"]
    bench.until(
        lambda: any("refused arming" in w for w in bench.warnings), bench.link.request_arming
    )
    assert set(bench.peer.requests[3:]) == {"arm"}


def test_another_publisher_of_setpoints_is_a_problem(bench):
    bench.ready()
    bench.rig.node.create_publisher(*bench.peer.setpoint_topic, 1)
    (problem,) = bench.until(bench.link.problems)
    assert (
        f"another node publishes on /{bench.rig.namespace}/{bench.peer.setpoint_topic[1]}"
        in problem
    )


def test_a_second_autopilot_on_the_same_topics_is_a_problem(bench):
    type(bench.peer)(bench.rig)
    (problem,) = bench.until(lambda: [p for p in bench.link.problems() if "several" in p])
    assert bench.link.source("odometry") in problem
    assert bench.link.source("odometry").startswith(f"/{bench.rig.namespace}/")
