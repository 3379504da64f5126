"""What is read from bytes is what rclpy wrote."""

import itertools
import struct

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from resnet_adaptive_ctrl.ros.frames import fill, set_stamp
from resnet_adaptive_ctrl.ros.serialised import read_odometry, read_trajectory

serialization = pytest.importorskip("rclpy.serialization")
from geometry_msgs.msg import Transform, Twist
from nav_msgs.msg import Odometry
from trajectory_msgs.msg import MultiDOFJointTrajectory, MultiDOFJointTrajectoryPoint


def test_every_field_is_found_whatever_the_length_of_the_frames_names():
    rng = np.random.default_rng(0)
    for frame, child in itertools.product(range(9), repeat=2):
        position, velocity = rng.normal(size=(2, 3))
        attitude = Rotation.from_rotvec(rng.normal(size=3))
        message = Odometry(child_frame_id="é" + "b" * child)
        message.header.frame_id = "m" * frame
        message.header.stamp.sec, message.header.stamp.nanosec = 1_800_000_000, 250_000_000
        message.pose.covariance[:] = message.twist.covariance[:] = 9.0
        fill(message.pose.pose.position, position)
        fill(message.pose.pose.orientation, attitude.as_quat())
        fill(message.twist.twist.linear, attitude.inv().apply(velocity))
        odometry = read_odometry(serialization.serialize_message(message))
        assert odometry[:3] == (1_800_000_000.25, "m" * frame, message.child_frame_id)
        np.testing.assert_array_equal(odometry.position, position)
        np.testing.assert_array_equal(odometry.attitude, attitude.as_quat())
        np.testing.assert_allclose(odometry.velocity, velocity, atol=1e-12)


def test_a_big_endian_sender_reads_as_rclpy_reads_it():
    head = bytes(4) + struct.pack(">iII4sI4s", 7, 0, 4, b"map", 4, b"uav")
    data = head + struct.pack(">7d288x6d288x", 1, 2, 3, 0, 0, 0, 1, 4, 5, 6, 0, 0, 0)
    theirs, ours = serialization.deserialize_message(data, Odometry), read_odometry(data)
    assert ours.stamp == theirs.header.stamp.sec == 7
    assert ours.position[2] == theirs.pose.pose.position.z == 3
    assert ours.velocity[1] == theirs.twist.twist.linear.y == 5


def test_an_encoding_with_other_alignments_is_refused_rather_than_misread():
    with pytest.raises(ValueError, match="encoded as 0007"):
        read_odometry(b"\0\7" + serialization.serialize_message(Odometry())[2:])


def random_point(rng, fewest):
    """With `fewest` to two joints in each field, and the first joint's values."""
    point, values = MultiDOFJointTrajectoryPoint(), [rng.uniform(-5, 5000)]
    set_stamp(point.time_from_start, values[0])
    for field in ("transforms", "velocities", "accelerations"):
        kind, part = (Transform, "translation") if field == "transforms" else (Twist, "linear")
        vectors = rng.normal(size=(rng.integers(fewest, 3), 3))
        setattr(point, field, [kind() for _ in vectors])
        for joint, vector in zip(getattr(point, field), vectors, strict=True):
            fill(getattr(joint, part), vector)
        values.append(vectors[0] if len(vectors) else None)
    return point, values


@pytest.mark.parametrize("fewest", [0, 1])
def test_a_trajectory_is_read_whatever_its_points_leave_out(fewest):
    rng = np.random.default_rng(fewest)
    for size in range(40):
        drawn = [random_point(rng, fewest) for _ in range(size % 6)]
        message = MultiDOFJointTrajectory(points=[point for point, _ in drawn])
        message.header.frame_id, message.joint_names = "m" * (size % 7), ["base"] * (size % 4)
        plan = read_trajectory(serialization.serialize_message(message), 4)
        placed = [values for _, values in drawn[:4] if values[1] is not None]
        assert (plan.frame, len(plan.times)) == (message.header.frame_id, len(placed))
        for found, wanted in zip(plan[2:], zip(*placed, strict=True), strict=False):
            if any(value is None for value in wanted):
                assert found is None
            else:
                np.testing.assert_allclose(found, wanted, atol=1e-9)
