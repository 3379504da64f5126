"""The controller's node: the flight loop with its link, services, parameters and reports."""

import math
import time
from collections.abc import Sequence
from functools import partial
from typing import Any

from ..flight.loop import FlightLoop
from ..flight.record import Event, Level, Phase
from ..schema import values
from ..settings import Settings
from .autostart import Autostart
from .commands import Commands
from .diagnostics import Diagnostics
from .executors import answer_only_known_callers
from .links import make_link
from .parameters import Parameters, initial_settings, take_overrides
from .port import Port
from .recorder import Recorder
from .reporter import Reporter
from .targets import TargetInputs


class ControllerNode:
    """Builds everything on `node`. Raises `SettingError` or `PlanError` on bad settings."""

    def __init__(self, node: Any, arguments: Sequence[str]) -> None:
        settings = initial_settings(
            take_overrides(node), arguments, node.get_fully_qualified_name()
        )
        self.port = port = Port(node)
        self.exit_status: int | None = None
        """Set once the node has nothing more to do."""
        self._parameters = Parameters(node, settings, self._reconfigure)
        self._recorder = Recorder()
        self._reporter = Reporter(port, settings.target.frame)
        warn = partial(self.tell, Level.WARNING, "link")
        self.link = make_link(port, settings, warn)
        # Simulated time waits for us, so then a wait for the processor is no overrun.
        timer = time.thread_time if port.simulated_time else time.perf_counter
        self.loop = loop = FlightLoop(settings, self.link, [self._recorder, self._reporter], timer)
        self.link.attach(loop)
        self._targets = TargetInputs(port, settings.node, loop)
        self._diagnostics = Diagnostics(port, loop)
        self._commands = Commands(port, loop, self._recorder, lambda: self._parameters.settings)
        tell = partial(self.tell, Level.INFO, "autostart")
        self._autostart = Autostart(port, loop, self._commands.start, tell)
        self._autostart.pending = settings.node.autostart
        self._expects_flight = settings.node.autostart
        self._log_error = ""
        self._rounds = 0
        answer_only_known_callers(node)
        self.tell(Level.INFO, "ready", f"listening, with {_summary(settings)}")

    def tell(self, level: Level, kind: str, text: str) -> None:
        """Announce something of the node's own, as the flight loop announces its events."""
        with self.port.lock:
            event = Event(self.port.now(), level, kind, text)
            self._recorder.event(event)
            self._reporter.event(event)

    def close(self) -> None:
        with self.port.lock:
            self._finish_log()
        self._recorder.close()
        self._reporter.close()

    def _reconfigure(self, settings: Settings) -> str:
        with self.port.lock:
            reply = self.loop.reconfigure(self.port.now(), settings)
        return "" if reply.accepted else reply.message

    def maintain(self) -> None:
        """Do the slow work. Call it ten times a second, off the flight thread."""
        self.link.maintain()
        self._rounds += 1
        if self._rounds % 3 == 0:
            self._targets.maintain()
            self._follow_flight()
        if self._rounds % 10 == 0:
            self._diagnostics.publish()

    def _follow_flight(self) -> None:
        loop, autostart = self.loop, self._autostart
        if self._commands.operator_has_spoken:
            autostart.pending = self._expects_flight = False
        with self.port.lock:
            if (log := self._recorder.log) and log.error != self._log_error:
                self._log_error = log.error
                if log.error:
                    self.tell(Level.WARNING, "log", f"{log.error}; the flight goes on unlogged")
            if not loop.active:
                self._finish_log()
        if autostart.pending:
            autostart.maintain(self.link.settled)
        elif self._parameters.settings.node.exit_after_flight:
            with self.port.lock:
                if not loop.active and (loop.finished or self._expects_flight):
                    self.exit_status = int(loop.phase is not Phase.DONE)

    def _finish_log(self) -> None:
        if log := self._recorder.log:
            loop, parts = self.loop, [] if log.error else [f"log: {log.path}"]
            if not math.isnan(loop.rms_error):
                parts.insert(0, f"RMS error {loop.rms_error:.4f} m, peak {loop.peak_error:.4f} m")
            self.tell(Level.INFO, "summary", "; ".join(["the flight is over", *parts]))
            self._recorder.switch_to(None)


def _summary(settings: Settings) -> str:
    """The limits in force, and whatever else is not at its default."""
    defaults = values(Settings())
    return ", ".join(
        f"{key} = {value}"
        for key, value in values(settings).items()
        if value != defaults[key] or key.startswith(("limits.", "preset"))
    )
