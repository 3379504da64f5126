"""One flight log for each flight."""

import contextlib

from ..analysis.log_writer import LogWriter
from ..flight.record import Event, Record


class Recorder:
    """An observer of the flight loop that passes everything on to the log now open, if any."""

    def __init__(self) -> None:
        self.log: LogWriter | None = None
        self._closing: list[LogWriter] = []

    def record(self, record: Record) -> None:
        if self.log:
            self.log.record(record)

    def event(self, event: Event) -> None:
        if self.log:
            self.log.event(event)

    def switch_to(self, log: LogWriter | None) -> None:
        """The old log is finished in the background."""
        if self.log:
            self.log.close(timeout=0.0)
            self._closing = [*self._closing[-4:], self.log]
        self.log = log

    def close(self) -> None:
        self.switch_to(None)
        for log in self._closing:
            log.close(timeout=5.0)


def discard(log: LogWriter) -> None:
    """Remove the log of a flight that never began."""
    log.close(timeout=1.0)
    if not log.error:
        with contextlib.suppress(OSError):
            log.path.unlink()
