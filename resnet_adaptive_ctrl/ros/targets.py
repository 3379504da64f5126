"""Feed a live target and a planner's trajectory to the flight loop."""

from typing import Any

from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Odometry
from rclpy.qos import ReliabilityPolicy
from trajectory_msgs.msg import MultiDOFJointTrajectory

from ..flight.loop import FlightLoop
from ..node_settings import WiringSettings
from ..reference.target import MAX_POINTS
from .frames import seconds_of, vector_of
from .port import Port
from .serialised import read_odometry, read_trajectory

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
        self._planner = port.resolve(wiring.planner_topic)
        self._found = self._best_effort = False
        self._hear_planner(reliable=True)  # a long plan takes many datagrams, and may come once

    def maintain(self) -> None:
        """Subscribe as publishers show the target's type, or a planner that is not reliable."""
        publishers = self._port.node.get_publishers_info_by_topic
        for publisher in () if self._found else publishers(self._topic):
            if publisher.topic_type in self._kinds and not self._found:
                kind, handler = self._kinds[publisher.topic_type]
                self._port.subscribe(kind, self._topic, handler, depth=5, raw=kind is Odometry)
                self._found = True
        if not self._best_effort and any(
            publisher.qos_profile.reliability == ReliabilityPolicy.BEST_EFFORT
            for publisher in publishers(self._planner)
        ):
            self._hear_planner(reliable=False)
            self._best_effort = True

    def _hear_planner(self, reliable: bool) -> None:
        kind, handler = MultiDOFJointTrajectory, self._on_trajectory
        self._port.subscribe(kind, self._planner, handler, depth=5, raw=True, reliable=reliable)

    def _age(self, stamp: float) -> float | None:
        age = self._port.ros_time() - stamp
        return age if stamp and abs(age) < _SAME_CLOCK_S else None

    def _on_pose(self, now: float, message: Any) -> None:
        header, position = message.header, vector_of(message.pose.position)
        self._loop.target.observe(
            now, self._age(seconds_of(header.stamp)), header.frame_id, position
        )

    def _on_odometry(self, now: float, data: bytes) -> None:
        seen = read_odometry(data)
        velocity = seen.twist if seen.child_frame == seen.frame else seen.velocity
        self._loop.target.observe(
            now,
            self._age(seen.stamp),
            seen.frame,
            seen.position,
            velocity if velocity.any() else None,  # exactly zero is a twist never filled in
        )

    def _on_trajectory(self, now: float, data: bytes) -> None:
        plan = read_trajectory(data, MAX_POINTS + 1)  # enough for the feed to refuse a longer one
        if len(plan.times):
            self._loop.target.follow(now, self._age(plan.stamp), *plan[1:])
