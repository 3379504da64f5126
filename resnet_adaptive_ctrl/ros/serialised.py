"""Read the messages that rclpy is too slow at from their bytes, which are CDR.

rclpy builds an object for each nested field. For an odometry that takes longer than the control
law, and for a long trajectory longer than the flight loop may pause.
"""

import struct
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..numeric import Array
from .frames import rotated

_TRANSFORM, _TWIST = 7 * 8, 6 * 8  # bytes
_BYTE_ORDERS = {b"\0\0": ">", b"\0\1": "<"}


class Motion(NamedTuple):
    """A nav_msgs/Odometry."""

    stamp: float
    frame: str
    child_frame: str
    position: Array
    attitude: Array
    twist: Array  # the linear velocity in the child frame

    @property
    def velocity(self) -> Array:
        """Of a child frame that is the body's."""
        return rotated(self.attitude, self.twist)


class Trajectory(NamedTuple):
    """The first joint of a MultiDOFJointTrajectory, with the derivatives that every point has."""

    stamp: float
    frame: str
    times: Array
    positions: Array
    velocities: Array | None
    accelerations: Array | None


class _Reader:
    def __init__(self, data: bytes) -> None:
        if data[:2] not in _BYTE_ORDERS:
            raise ValueError(f"a message is encoded as {data[:2].hex()}, not as ROS 2's plain CDR")
        self.order = _BYTE_ORDERS[data[:2]]
        self.body = memoryview(data)[4:]
        self.offset = 0

    def numbers(self, layout: str, alignment: int) -> tuple[float, ...]:
        start = self.offset + -self.offset % alignment
        self.offset = start + struct.calcsize(layout := self.order + layout)
        return struct.unpack_from(layout, self.body, start)

    def count(self) -> int:
        return int(self.numbers("I", 4)[0])

    def text(self) -> str:
        size = self.count()
        self.offset += size
        return str(self.body[self.offset - size : self.offset - 1], "utf-8", "replace")

    def header(self) -> tuple[float, str]:
        seconds, nanoseconds = self.numbers("iI", 4)
        return seconds + 1e-9 * nanoseconds, self.text()

    def gather(self, kind: str, offsets: NDArray[np.intp], count: int) -> Array:
        """`count` numbers at each of the `offsets`."""
        dtype = np.dtype(self.order + kind)
        numbers = np.frombuffer(self.body, dtype, len(self.body) // dtype.itemsize)
        return np.array(numbers[offsets[:, None] // dtype.itemsize + np.arange(count)], float)


def read_odometry(data: bytes) -> Motion:
    reader = _Reader(data)
    names = *reader.header(), reader.text()
    values = np.array(reader.numbers("7d288x3d", 8))  # without the pose's covariance
    return Motion(*names, values[:3], values[3:7], values[7:])


def read_trajectory(data: bytes, most: int) -> Trajectory:
    """Reads up to `most` points, and leaves out those that have no position."""
    reader = _Reader(data)
    header = reader.header()
    for _ in range(reader.count()):
        reader.text()  # a joint's name
    points = min(reader.count(), most)
    # Where each point's transforms, velocities, accelerations and time begin; 0 for none.
    starts, offset, count_at = [], reader.offset, struct.Struct(reader.order + "I").unpack_from
    for _ in range(points):
        for size in (_TRANSFORM, _TWIST, _TWIST):
            (count,) = count_at(reader.body, offset)
            offset += 4 + (count and (offset + 4) % 8)
            starts.append(count and offset)
            offset += count * size
        starts.append(offset)
        offset += 8
    table = np.array(starts, int).reshape(-1, 4)
    *motion, due = table[table[:, 0] > 0].T
    velocities, accelerations = (
        reader.gather("f8", at, 3) if at.all() else None for at in motion[1:]
    )
    times = reader.gather("i4", due, 2) @ (1.0, 1e-9)
    return Trajectory(*header, times, reader.gather("f8", motion[0], 3), velocities, accelerations)
