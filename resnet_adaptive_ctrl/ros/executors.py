"""Run parts of one node on different threads, so that a slow service cannot hold up a tick."""

import contextlib
import time
from collections.abc import Callable
from typing import Any

from rclpy.executors import SingleThreadedExecutor, TimeoutException

_KINDS = ("subscriptions", "timers", "clients", "services", "guards", "waitables")


class _Part:
    """What an executor reads of a node, with only some kinds of its entities."""

    def __init__(self, node: Any, kinds: tuple[str, ...]) -> None:
        self._node = node
        for kind in set(_KINDS) - set(kinds):
            setattr(self, kind, ())

    def __getattr__(self, name: str) -> Any:
        return getattr(self._node, name)


class PartExecutor(SingleThreadedExecutor):  # type: ignore[misc]
    """Runs the given kinds of a node's entities. New ones are noticed at the next wake-up.

    rclpy's cost of a wake-up grows with the entities waited on, so small parts are cheap too.
    """

    def __init__(self, node: Any, *kinds: str) -> None:
        super().__init__(context=node.context)
        self._parts = [_Part(node, kinds)]

    def get_nodes(self) -> list[Any]:
        return self._parts

    def run_ready(self) -> None:
        """Run whatever is ready now, without waiting."""
        with contextlib.suppress(TimeoutException):
            while True:
                task = self.wait_for_ready_callbacks(timeout_sec=0.0)[0]
                task()
                task.result()  # raises what the callback raised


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
