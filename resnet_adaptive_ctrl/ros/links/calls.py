"""Service calls that never block and never pile up."""

import time
from collections.abc import Callable
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup


class Caller:
    """A service client with at most one call outstanding. Use it under the port's lock."""

    def __init__(self, node: Any, kind: Any, service: str, timeout_s: float = 2.0) -> None:
        self.name = str(node.resolve_service_name(service))
        # In a group of its own, so that no answer waits for one of our services.
        self._client = node.create_client(kind, service, callback_group=ReentrantCallbackGroup())
        self._timeout_s = timeout_s
        self._future: Any = None
        self._request: Any = None
        self._deadline = 0.0
        self._done: Callable[[Any], None] = lambda response: None

    @property
    def ready(self) -> bool:
        return bool(self._client.service_is_ready())

    @property
    def busy(self) -> bool:
        return self._future is not None

    def call(self, request: Any, done: Callable[[Any], None] = lambda response: None) -> None:
        """Send `request`, unless the same one still awaits its answer. It replaces any other.

        `poll` gives `done` the response, or None if there was none in time.
        """
        self.poll()
        if self.busy:
            if request == self._request:
                return
            self._client.remove_pending_request(self._future)
        self._request, self._done = request, done
        self._deadline = time.monotonic() + self._timeout_s
        self._future = self._client.call_async(request)

    def poll(self) -> None:
        future = self._future
        if future is None:
            return
        if future.done():
            self._future = None
            self._done(future.result())
        elif time.monotonic() > self._deadline:
            self._future = None
            self._client.remove_pending_request(future)
            self._done(None)
