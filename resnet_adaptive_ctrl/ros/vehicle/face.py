"""What the simulated autopilot shows to ROS 2, whichever protocol it speaks."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Odometry as OdometryMessage
from rclpy.qos import DurabilityPolicy, QoSProfile

from ...flight.messages import Odometry, Status
from ...numeric import Array
from ...sim.simulation import Simulation
from ..frames import fill, set_stamp

STEP_S = 0.02
LATCHED = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class TargetPublisher:
    """Takes the place of the flight loop's `TargetFeed`."""

    def __init__(self, node: Any, topic: str, with_velocity: bool) -> None:
        self._publisher = node.create_publisher(
            OdometryMessage if with_velocity else PoseStamped, topic, 5
        )

    def observe(
        self, now: float, age: float, frame: str, position: Array, velocity: Array | None
    ) -> None:
        if velocity is None:
            message = PoseStamped()
            fill(message.pose.position, position)
        else:
            message = OdometryMessage(child_frame_id=frame)
            fill(message.pose.pose.position, position)
            fill(message.twist.twist.linear, velocity)
        message.header.frame_id = frame
        set_stamp(message.header.stamp, now - age)
        self._publisher.publish(message)


class Face(ABC):
    """Stands in a `Simulation` where the flight loop would, and publishes what it is told."""

    simulation: Simulation
    target: TargetPublisher
    settings: Any
    odometry: Any  # its publisher

    def __init__(self) -> None:
        self.answered = -math.inf
        """The simulated time of the controller's latest setpoint."""
        self.offboard_until = -math.inf

    @property
    def heard(self) -> bool:
        """Whether anything listens to the odometry."""
        return bool(self.odometry.get_subscription_count())

    def note_answer(self, stamp: float) -> None:
        simulation = self.simulation
        # Now and then the controller sees a sample before the clock, and stamps it a step early.
        self.answered = min(max(stamp, self.answered + STEP_S), simulation.autopilot.time)
        simulation.started = min(simulation.started, simulation.autopilot.time)

    def watchdog(self, now: float) -> None:  # noqa: B027
        """The controller has its own."""

    def on_autopilot_parameters(self, values: Mapping[str, float]) -> None:  # noqa: B027
        """Only MAVROS can show them."""

    @abstractmethod
    def on_odometry(self, now: float, odometry: Odometry) -> None: ...

    @abstractmethod
    def on_status(self, now: float, status: Status) -> None: ...

    @abstractmethod
    def on_estimator(self, now: float, valid: bool) -> None: ...

    @abstractmethod
    def on_landed(self, now: float, on_ground: bool) -> None: ...

    @abstractmethod
    def on_battery(self, now: float, fraction: float) -> None: ...
