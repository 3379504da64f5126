"""The odometry read from bytes is the odometry that rclpy wrote."""

import itertools
import struct

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from resnet_adaptive_ctrl.ros.frames import fill
from resnet_adaptive_ctrl.ros.links.raw_odometry import read_odometry

serialization = pytest.importorskip("rclpy.serialization")
from nav_msgs.msg import Odometry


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
        assert odometry.stamp == 1_800_000_000.25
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
