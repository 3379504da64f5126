"""What only the px4_msgs link has to get right."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from resnet_adaptive_ctrl.flight.messages import Mode, Setpoint

pytest.importorskip("px4_msgs")
from ros_bench import Bench
from ros_peers import Px4

LEVEL = Rotation.identity()


@pytest.fixture
def bench(rig):
    return Bench(rig, "px4_msgs")


def stream(bench, yaw, until):
    bench.until(until, lambda: bench.link.send(Setpoint(yaw, acceleration=np.ones(3))))


def test_trajectory_setpoints_flow_only_while_offboard_is_confirmed(bench):
    peer, quarter = bench.peer, np.pi / 2

    def stream_a_while(yaw):
        peer.signs_of_life.clear()
        stream(bench, yaw, lambda: len(peer.signs_of_life) > 5)

    stream_a_while(quarter - 1)  # no status yet
    bench.report("hold", Mode.HOLD)
    stream_a_while(quarter - 1)
    bench.report("offboard", Mode.OFFBOARD)
    stream(bench, quarter, lambda: peer.setpoints)
    bench.report("slow", Mode.OTHER)
    stream_a_while(quarter - 1)
    assert {setpoint.yaw for setpoint in peer.setpoints} == {0.0}
    flags = peer.signs_of_life[-1]
    assert (flags.position, flags.velocity, flags.acceleration) == (False, False, True)


def test_the_control_mode_stops_the_stream_before_the_slower_status_does(bench):
    bench.report("offboard", Mode.OFFBOARD)
    stream(bench, 0.0, lambda: bench.peer.setpoints)
    unanswered = []

    def leave_and_send():
        bench.peer.publish("VehicleControlMode", flag_control_offboard_enabled=False)
        unanswered[:] = [] if bench.peer.setpoints else [*unanswered, 1]
        bench.peer.setpoints.clear()
        bench.link.send(Setpoint(0.0, acceleration=np.ones(3)))

    bench.until(lambda: len(unanswered) > 10, leave_and_send)
    assert bench.loop.told["on_status"][-1][1].mode is Mode.OFFBOARD


@pytest.mark.parametrize("suffix", ["", "_v1", "_v4"])
def test_the_status_is_found_under_each_release_s_name(rig, suffix):
    bench = Bench(rig, "px4_msgs", Px4(rig, suffix))
    bench.report("hold", Mode.HOLD)
    assert bench.link.source("status").endswith(f"/fmu/out/vehicle_status{suffix}")


def test_odometry_without_a_status_points_to_the_version(bench):
    bench.hear("on_odometry", lambda: bench.peer.odometry((0, 0, 0), (0, 0, 0), LEVEL))
    assert any("version of px4_msgs must match" in problem for problem in bench.link.problems())


def test_the_reset_counter_and_a_body_frame_velocity_are_understood(bench):
    east = Rotation.from_euler("z", 90, degrees=True)
    fields = {"velocity_frame": 3, "reset_counter": 255}
    odometry = bench.hear(
        "on_odometry", lambda: bench.peer.odometry((0, 0, 0), (2, 0, 0), east, **fields)
    )
    assert odometry.velocity == pytest.approx((2, 0, 0), abs=1e-6)
    assert odometry.resets == 255


def test_odometry_in_an_unknown_frame_is_never_flown(bench):
    bench.until(
        lambda: any("north-east-down" in problem for problem in bench.link.problems()),
        lambda: bench.peer.odometry((0, 0, 0), (0, 0, 0), LEVEL, pose_frame=2),
    )
    assert not bench.loop.told["on_odometry"]


def test_stamps_follow_px4_s_clock_and_not_ours(bench):
    boot = {"timestamp": 5_000_000}
    bench.hear("on_odometry", lambda: bench.peer.odometry((0, 0, 0), (0, 0, 0), LEVEL, **boot))
    stream(bench, 0.0, lambda: bench.peer.signs_of_life)
    assert 5_000_000 <= bench.peer.signs_of_life[-1].timestamp < 100_000_000
