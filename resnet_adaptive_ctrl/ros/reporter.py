"""Telemetry, events and the console, on a thread of their own."""

import collections
import importlib
import threading
from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile

from ..analysis.log_format import encode_event, encode_record
from ..flight.record import Event, Level, Record
from .port import Port
from .rviz import Trails

_WAKE_S, _WATCHED_WAKE_S = 0.1, 0.04
_BACKLOG = 5000  # should the console block, the oldest are dropped


class Reporter:
    """An observer of the flight loop that only queues."""

    def __init__(self, port: Port, frame: str) -> None:
        self.trails = Trails(port, frame)
        self._port = port
        self._logger = port.node.get_logger()
        self._queue: collections.deque[Record | Event] = collections.deque(maxlen=_BACKLOG)
        self._telemetry: Any = None
        self._events: Any = None
        self._watched = False
        try:
            messages = importlib.import_module("resnet_adaptive_ctrl.msg")
        except ImportError:
            self._logger.warning(
                "this installation has no message types of its own, so ~/telemetry and ~/events "
                "are not published; build the package with colcon to get them"
            )
        else:
            latched = QoSProfile(depth=50, durability=DurabilityPolicy.TRANSIENT_LOCAL)
            self._telemetry = port.node.create_publisher(messages.Telemetry, "~/telemetry", 50)
            self._events = port.node.create_publisher(messages.Event, "~/events", latched)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="reporter", daemon=True)
        self._thread.start()

    def record(self, record: Record) -> None:
        self._queue.append(record)

    def event(self, event: Event) -> None:
        self._queue.append(event)

    def close(self) -> None:
        self._closing.set()
        self._thread.join(2.0)

    def _run(self) -> None:
        last = False
        while not last:
            last = self._closing.wait(_WATCHED_WAKE_S if self._watched else _WAKE_S)
            try:
                self._drain()
            except Exception as error:  # reporting must go on, and the flight must not feel it
                self._logger.error(f"reporting failed: {error!r}", throttle_duration_sec=5.0)

    def _drain(self) -> None:
        with self._port.lock:
            epoch = self._port.ros_time() - self._port.now()
        self._watched = bool(self._telemetry and self._telemetry.get_subscription_count())
        for _ in range(len(self._queue)):
            item = self._queue.popleft()
            stamp = max(round(1e9 * (item.time + epoch)), 0)
            if isinstance(item, Event):
                self._print(item)
                if self._events is not None:
                    self._events.publish(encode_event(item, stamp))
                continue
            self.trails.add(item)
            if self._watched:
                self._telemetry.publish(encode_record(item, stamp))
        self.trails.publish()

    def _print(self, event: Event) -> None:
        # rclpy ties a severity to each line of source that logs, so these cannot be one line.
        if event.level is Level.ERROR:
            self._logger.error(event.text)
        elif event.level is Level.WARNING:
            self._logger.warning(event.text)
        else:
            self._logger.info(event.text)
