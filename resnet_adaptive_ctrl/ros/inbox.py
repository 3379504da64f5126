"""Deliver a node's messages to their callbacks, at a fraction of an executor's cost."""

from typing import Any

from rclpy.impl.implementation_singleton import rclpy_implementation as _rclpy


class Inbox:
    """Waits as `rclpy.wait_for_message` does, on one wait set that it keeps.

    An executor builds two wait sets, two timers and a coroutine for each message, which costs more
    than a tick. New subscriptions are noticed at the next wake-up; none may be destroyed.
    """

    def __init__(self, node: Any) -> None:
        self._node = node
        self._wait_set: Any = None
        self._size = 0

    def deliver(self, timeout_s: float) -> bool:
        """Wait, then hand over one message of each subscription that has any, oldest subscription
        first. Say whether any had. Raises what a callback raises."""
        subscriptions = list(self._node.subscriptions)
        if len(subscriptions) != self._size:
            self._size = len(subscriptions)
            self._wait_set = _rclpy.WaitSet(self._size, 0, 0, 0, 0, 0, self._node.context.handle)
        wait_set = self._wait_set
        wait_set.clear_entities()
        for subscription in subscriptions:
            wait_set.add_subscription(subscription.handle)
        wait_set.wait(round(1e9 * timeout_s))
        ready = wait_set.get_ready_entities("subscription")
        for subscription in subscriptions:
            handle = subscription.handle
            if handle.pointer in ready and (
                taken := handle.take_message(subscription.msg_type, subscription.raw)
            ):
                subscription.callback(taken[0])
        return bool(ready)
