"""Read MAVROS's odometry from its serialised bytes.

rclpy would build ten objects and two covariance arrays for each sample, which takes longer than
the control law.
"""

import struct

import numpy as np

from ...flight.messages import Odometry
from ..frames import rotated

_START = 4  # after CDR's own header, whose second byte is 1 for little-endian
# By byte order: a stamp, a string's length, and the pose, its covariance and the linear velocity.
_LAYOUTS = [[struct.Struct(order + part) for part in ("iI", "I", "7d288x3d")] for order in "><"]


def read_odometry(data: bytes) -> Odometry:
    """`data` is a nav_msgs/Odometry, with its velocity in the body frame."""
    stamp, length, motion = _LAYOUTS[data[1]]
    seconds, nanoseconds = stamp.unpack_from(data, _START)
    offset = stamp.size
    for alignment in (4, 8):  # of what follows frame_id and child_frame_id
        offset += length.size + length.unpack_from(data, _START + offset)[0]
        offset += -offset % alignment
    values = np.array(motion.unpack_from(data, _START + offset))
    attitude = values[3:7]
    velocity = rotated(attitude, values[7:])
    return Odometry(seconds + 1e-9 * nanoseconds, values[:3], velocity, attitude)
