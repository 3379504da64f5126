"""How messages reach the flight loop: on a thread of their own, under one lock, with the time.

Subscriptions run on the flight thread. Services, clients and timers run on another, so that a
slow one cannot hold up a tick.
"""

import threading
import time
from collections.abc import Callable
from typing import Any

from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription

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
        self._inputs = MutuallyExclusiveCallbackGroup()
        for subscription in node.subscriptions:  # /clock, which would wait for every service
            subscription.callback_group = self._inputs
            self._inputs.add_entity(subscription)
        self._clock = node.get_clock()
        self._latest = 0.0

    def ros_time(self) -> float:
        """The time for stamps, which may step."""
        return float(1e-9 * self._clock.now().nanoseconds)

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

    def subscribe(self, kind: Any, topic: str, handler: Handler, depth: int = 3) -> None:
        """Call `handler(now, message)` under the lock. A short queue keeps any backlog short."""

        def receive(message: Any) -> None:
            with self.lock:
                handler(self.now(), message)

        self.node.create_subscription(
            kind, topic, receive, best_effort(depth), callback_group=self._inputs
        )


def answer_only_known_callers(node: Any) -> None:
    """Make each of the node's services wait, before it answers, until DDS has found the caller.

    A new client's request can overtake its discovery. Fast DDS then waits up to 100 ms to send the
    answer, and rclpy holds the interpreter lock meanwhile, which would stop the flight thread.
    """

    def patient(callback: Callable[[Any, Any], Any], name: str) -> Callable[[Any, Any], Any]:
        def serve(request: Any, response: Any) -> Any:
            response = callback(request, response)
            for _ in range(200 if hasattr(node, "count_clients") else 20):  # Humble cannot tell
                time.sleep(0.005)
                if hasattr(node, "count_clients") and node.count_clients(name):
                    break
            return response

        return serve

    for service in node.services:
        service.callback = patient(service.callback, node.resolve_service_name(service.srv_name))


class FlightExecutor(SingleThreadedExecutor):  # type: ignore[misc]
    """Runs the node's subscriptions. Waiting on nothing else also makes each wake-up cheap."""

    def __init__(self, node: Any) -> None:
        super().__init__(context=node.context)
        self._only_node = node  # not added: a node belongs to one executor, the other one

    def get_nodes(self) -> list[Any]:
        return [self._only_node]

    def can_execute(self, entity: Any) -> bool:
        return isinstance(entity, Subscription) and bool(super().can_execute(entity))


class ServiceExecutor(SingleThreadedExecutor):  # type: ignore[misc]
    """Runs everything of the node but its subscriptions."""

    def __init__(self, node: Any) -> None:
        super().__init__(context=node.context)
        self.add_node(node)

    def can_execute(self, entity: Any) -> bool:
        return not isinstance(entity, Subscription) and bool(super().can_execute(entity))
