"""Whole flights on real PX4 with Gazebo, through `ros2 launch`, from clean parameters."""

import subprocess
import sys

import numpy as np
import pytest
from sitl.scoring import score

from resnet_adaptive_ctrl.analysis.log_reader import read_log
from resnet_adaptive_ctrl.flight.record import Phase

# A target on a circle of 5 m, which reports only its position, at 10 Hz and 100 ms late.
TARGET = """
import math, rclpy
from geometry_msgs.msg import PoseStamped
from rclpy.duration import Duration
rclpy.init()
node = rclpy.create_node("target")
publisher = node.create_publisher(PoseStamped, "/resnet_adaptive_ctrl/target", 5)
def report():
    then, message = node.get_clock().now() - Duration(seconds=0.1), PoseStamped()
    message.header.stamp, message.header.frame_id = then.to_msg(), "map"
    angle = 0.3e-9 * then.nanoseconds
    message.pose.position.x, message.pose.position.y = 5 * math.cos(angle), 5 * math.sin(angle)
    publisher.publish(message)
node.create_timer(0.1, report)
rclpy.spin(node)
"""


def landed(session, seconds=300):
    session.wait_for("the flight is over; RMS", seconds)
    session.process.wait(60)
    result = score(session.folder)
    print(f"\n{result}")
    assert result.completed, session.said
    return result


def on_the_path(session):
    ticks = read_log(max(session.folder.glob("*.mcap"))).ticks
    return ticks[ticks["phase"] == Phase.TRACKING]


def ros2_param_set(key, value):
    """Its answer. On a busy machine the command can give up before it has found the node."""
    command = ["nice", "ros2", "param", "set", "--no-daemon", "--spin-time", "5"]
    for _ in range(5):
        done = subprocess.run(
            [*command, "/resnet_adaptive_ctrl", key, value], capture_output=True, text=True
        )
        if "parameter successful" in done.stdout or "parameter failed" in done.stderr:
            break
    return done.stdout + done.stderr


def test_the_paper_s_experiment_with_a_gain_set_in_flight(launch):
    with launch(preset="paper_resnet") as session:
        session.wait_for("tracking")
        assert "successful" in ros2_param_set("paper.k3", "0.000002")
        assert "cannot change in flight" in ros2_param_set("network.neurons", "5")
        result = landed(session, 900)
    assert "paper.k3 = 2e-06" in session.said
    assert result.seconds == pytest.approx(360, rel=0.02)
    assert result.setpoint_hz == pytest.approx(50, rel=0.02)
    assert result.rms_error_m == pytest.approx(0.29, rel=0.25)


def test_px4_msgs_through_the_agent(launch):
    with launch(link="px4_msgs", seconds=30) as session:
        result = landed(session)
    assert result.setpoint_hz == pytest.approx(50, rel=0.02)
    assert result.rms_error_m < 0.1


def test_a_track_file(launch, tmp_path):
    rng = np.random.default_rng(0)
    t = np.cumsum(rng.uniform(0.05, 0.15, 300))
    places = np.column_stack((4 * np.sin(0.4 * t), 3 * np.sin(0.25 * t), 3 + np.sin(0.3 * t)))
    rows = np.column_stack((t, places + rng.normal(0, 0.005, places.shape)))
    np.savetxt(tmp_path / "track.csv", rows, "%.4f", ",", header="Time,X,Y,Z", comments="")
    with launch(track=tmp_path / "track.csv") as session:
        assert landed(session).rms_error_m < 0.1
    flown = on_the_path(session)["position"]
    assert np.linalg.norm(flown[:, None] - places, axis=2).min(axis=0).mean() < 0.1


def test_a_moving_target(launch):
    with launch(path="target", seconds=40) as session:
        target = subprocess.Popen([sys.executable, "-c", TARGET])
        try:
            assert landed(session).rms_error_m < 0.15
        finally:
            target.kill()
            target.wait()
    flown = on_the_path(session)["position"]
    assert np.median(np.hypot(flown[:, 0], flown[:, 1])) == pytest.approx(5.0, abs=0.15)
    assert np.ptp(flown[:, 0]) > 9.0
