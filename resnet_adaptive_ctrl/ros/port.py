"""How messages reach the flight loop: under one lock, with the time."""

import threading
import time
from collections.abc import Callable
from typing import Any

from rclpy.qos import QoSProfile, ReliabilityPolicy

Handler = Callable[[float, Any], None]


def best_effort(depth: int) -> Any:
    """Hears any publisher, and never replays a latched message as if it were new."""
    return QoSProfile(depth=depth, reliability=ReliabilityPolicy.BEST_EFFORT)


class Port:
    """A node, the lock that guards the flight loop, and the loop's clock."""

    def __init__(self, node: Any) -> None:
        self.node = node
        self.lock = threading.RLock()
        self.simulated_time = bool(node.get_parameter("use_sim_time").value)
        self._clock = node.get_clock()
        self._latest = 0.0

    def ros_time(self) -> float:
        """The time for stamps, which may step."""
        return float(1e-9 * self._clock.now().nanoseconds) if self.simulated_time else time.time()

    def now(self) -> float:
        """The flight loop's time, which never runs backwards. Read it under the lock."""
        if not self.simulated_time:
            return time.monotonic()
        self._latest = max(self._latest, self.ros_time())
        return self._latest

    def resolve(self, name: str) -> str:
        return str(self.node.resolve_topic_name(name))

    def publishers(self, topic: str) -> int:
        return int(self.node.count_publishers(self.resolve(topic)))

    def subscribe(
        self,
        kind: Any,
        topic: str,
        handler: Handler,
        depth: int = 3,
        raw: bool = False,
        reliable: bool = False,
    ) -> None:
        """Call `handler(now, message)` under the lock. A short queue keeps any backlog short."""

        def receive(message: Any) -> None:
            with self.lock:
                handler(self.now(), message)

        qos = QoSProfile(depth=depth) if reliable else best_effort(depth)
        self.node.create_subscription(kind, topic, receive, qos, raw=raw)
