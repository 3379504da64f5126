"""Start one flight without an operator, as soon as a simulated aircraft is ready."""

import time
from collections.abc import Callable

from ..flight.loop import FlightLoop
from ..flight.messages import Reply
from .port import Port

_PATIENCE_S = 120.0
_SETTLE_S = 60.0
_TELL_S = 5.0


class Autostart:
    """Tries again until the aircraft is armed, which PX4 refuses for a while after it boots."""

    def __init__(
        self, port: Port, loop: FlightLoop, start: Callable[[], Reply], tell: Callable[[str], None]
    ) -> None:
        self.pending = True
        self._port = port
        self._loop = loop
        self._start = start
        self._tell = tell
        self._began = self._told = time.monotonic()
        self._tried = False

    def maintain(self, settled: bool) -> None:
        loop, now = self._loop, time.monotonic()
        with self._port.lock:
            if self._tried and loop.vehicle.status.armed:
                self.pending = False
            if loop.active or not self.pending:
                return
            refusals = loop.refusals(self._port.now())
        if not (refusals or settled or now - self._began > _SETTLE_S):
            refusals = ["the link is still fetching the autopilot's parameters"]
        if not refusals:
            self._tried |= self._start().accepted
        elif now - self._told > _TELL_S:
            self._told = now
            self._tell("waiting to start: " + "; ".join(refusals))
        if now - self._began > _PATIENCE_S and not loop.active:
            self.pending = False
            self._tell(f"gave up starting after {_PATIENCE_S:g} s")
