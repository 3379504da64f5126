"""Feed a live target and a planner's trajectory to the flight loop."""

from typing import Any

import numpy as np
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Odometry
from trajectory_msgs.msg import MultiDOFJointTrajectory

from ..flight.loop import FlightLoop
from ..node_settings import WiringSettings
from .frames import quaternion_of, rotated, seconds_of, vector_of
from .port import Port

_SAME_CLOCK_S = 60.0  # a stamp further than this from our time is on another clock


class TargetInputs:
    def __init__(self, port: Port, wiring: WiringSettings, loop: FlightLoop) -> None:
        self._port = port
        self._loop = loop
        self._topic = port.resolve(wiring.target_topic)
        self._kinds = {
            "nav_msgs/msg/Odometry": (Odometry, self._on_odometry),
            "geometry_msgs/msg/PoseStamped": (PoseStamped, self._on_pose),
        }
        self._found = False
        port.subscribe(MultiDOFJointTrajectory, wiring.planner_topic, self._on_trajectory, depth=5)

    def maintain(self) -> None:
        """Subscribe to the target once its publisher shows which type it has."""
        if self._found:
            return
        for publisher in self._port.node.get_publishers_info_by_topic(self._topic):
            if publisher.topic_type in self._kinds:
                kind, handler = self._kinds[publisher.topic_type]
                self._port.subscribe(kind, self._topic, handler, depth=5)
                self._found = True
                return

    def _age(self, header: Any) -> float | None:
        stamp = seconds_of(header.stamp)
        age = self._port.ros_time() - stamp
        return age if stamp and abs(age) < _SAME_CLOCK_S else None

    def _on_pose(self, now: float, message: Any) -> None:
        header, position = message.header, vector_of(message.pose.position)
        self._loop.target.observe(now, self._age(header), header.frame_id, position)

    def _on_odometry(self, now: float, message: Any) -> None:
        header, pose = message.header, message.pose.pose
        velocity = vector_of(message.twist.twist.linear)
        if message.child_frame_id != header.frame_id:  # the twist is in the child frame
            velocity = rotated(quaternion_of(pose.orientation), velocity)
        self._loop.target.observe(
            now,
            self._age(header),
            header.frame_id,
            vector_of(pose.position),
            velocity if velocity.any() else None,  # exactly zero is a twist never filled in
        )

    def _on_trajectory(self, now: float, message: Any) -> None:
        points = [point for point in message.points if point.transforms]
        if not points:
            return

        def linear(field: str) -> Any:
            twists = [getattr(point, field) for point in points]
            return np.array([vector_of(t[0].linear) for t in twists]) if all(twists) else None

        self._loop.target.follow(
            now,
            self._age(message.header),
            message.header.frame_id,
            [seconds_of(point.time_from_start) for point in points],
            np.array([vector_of(point.transforms[0].translation) for point in points]),
            linear("velocities"),
            linear("accelerations"),
        )
