"""The reference and the flown path, for RViz."""

import collections
import time
from collections.abc import Iterable
from typing import Any

from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path

from ..flight.record import Phase, Record
from .frames import fill, set_stamp
from .port import Port

_POINTS = 400  # publishing holds the interpreter lock, for a time that grows with this
_EVERY_S = 0.15


class Trails:
    """Keeps the last minute of both paths, and publishes them while somebody watches."""

    def __init__(self, port: Port, frame: str) -> None:
        self._port = port
        self._frame = frame
        self._publishers = [
            port.node.create_publisher(Path, topic, 1)
            for topic in ("~/reference_path", "~/flown_path")
        ]
        # Each point starts as an array, and becomes a message the first time it is published.
        self._trails: list[collections.deque[Any]] = [
            collections.deque(maxlen=_POINTS) for _ in self._publishers
        ]
        self._next_point = self._next_publication = 0.0
        self._turn = 0

    def add(self, record: Record) -> None:
        if Phase.IDLE < record.phase < Phase.DONE and record.time >= self._next_point:
            self._next_point = record.time + _EVERY_S
            for trail, point in zip(
                self._trails, (record.reference[0], record.position), strict=True
            ):
                if point[0] == point[0]:  # not NaN
                    trail.append(point)

    def publish(self) -> None:
        """Publish one of the two, in turns."""
        if time.monotonic() < self._next_publication:
            return
        self._next_publication = time.monotonic() + 0.25
        self._turn = 1 - self._turn
        publisher, trail = self._publishers[self._turn], self._trails[self._turn]
        if publisher.get_subscription_count():
            path = Path(poses=[self._pose(point) for point in trail])
            trail.clear()
            trail.extend(path.poses)
            path.header.frame_id = self._frame
            set_stamp(path.header.stamp, self._port.ros_time())
            publisher.publish(path)

    def _pose(self, point: Iterable[float]) -> Any:
        if isinstance(point, PoseStamped):
            return point
        pose = PoseStamped()
        pose.header.frame_id = self._frame
        fill(pose.pose.position, point)
        return pose
