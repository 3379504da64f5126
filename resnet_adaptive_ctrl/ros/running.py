"""Run the node so that a signal or an exception leaves the aircraft braking and in Hold."""

import gc
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable

from ..flight.record import Level
from .executors import PartExecutor
from .inbox import Inbox
from .node import ControllerNode

_WAIT_S = 0.025  # just over a tick, so that odometry alone wakes the thread while it flows
_WATCH_S = 0.012
_MAINTAIN_S = 0.1
_WARN_S = 3.0
_HANDOVER_S = 15.0


class Runner:
    """Flies on the calling thread, which must be the main one, and does the rest on two more."""

    def __init__(self, controller: ControllerNode) -> None:
        self._controller = controller
        node = controller.port.node
        self._flight = Inbox(node)
        self._services = PartExecutor(node, "services")
        self._answers = PartExecutor(node, "clients")
        # Warnings of incompatible QoS. Fast DDS wakes whoever waits for them at every message.
        self._warnings = PartExecutor(node, "waitables")
        self._warned = 0.0
        self._cause = ""  # why to stop
        self._failed = False
        self._over = False
        self._watched = 0.0

    def run(self) -> int:
        """Return the exit status."""
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, self._on_signal)
        sys.setswitchinterval(0.0005)  # the longest that another thread keeps a tick waiting
        gc.collect()
        gc.freeze()
        helpers = [
            threading.Thread(target=self._repeat, args=(work,), daemon=True)
            for work in (self._services.spin_once, self._maintain)
        ]
        for helper in helpers:
            helper.start()
        controller = self._controller
        while not self._cause and controller.exit_status is None:
            self._turn()
        with controller.port.lock:
            controller.loop.shutdown(controller.port.now(), self._cause or "the node is exiting")
        deadline = time.monotonic() + _HANDOVER_S
        while not controller.loop.finished and time.monotonic() < deadline:
            self._turn()
        self._over = True
        self._services.create_task(lambda: None)  # ends its wait, which a mere wake-up does not
        for helper in helpers:
            helper.join(2.0)
        controller.close()
        return 1 if self._failed else controller.exit_status or 0

    def _on_signal(self, number: int, frame: object) -> None:
        self._cause = self._cause or f"interrupted by {signal.Signals(number).name}"

    def _turn(self) -> None:
        port = self._controller.port
        try:
            self._flight.deliver(_WAIT_S)
        except Exception as error:
            self._on_error(error)
        with port.lock:  # even if every message fails, the watchdog goes on braking
            if (now := port.now()) - self._watched >= _WATCH_S:
                self._watched = now
                self._controller.loop.watchdog(now)

    def _maintain(self) -> None:
        time.sleep(_MAINTAIN_S)
        self._answers.run_ready()
        self._controller.maintain()
        if (now := time.monotonic()) - self._warned >= _WARN_S:
            self._warned = now
            self._warnings.run_ready()

    def _repeat(self, work: Callable[[], None]) -> None:
        while not self._over:
            try:
                work()
            except Exception as error:
                self._on_error(error)

    def _on_error(self, error: Exception) -> None:
        if not self._failed:
            self._failed = True
            self._cause = self._cause or f"internal error, {error!r}"
            self._controller.tell(Level.ERROR, "error", traceback.format_exc())
