"""Fly one whole simulated flight and say how it went."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..control.controller import Controller
from ..flight.record import Event, Observer, Phase, Record
from ..flight.reporter import ErrorTally
from ..flight.settings import FlightSettings
from .scenario import Scenario
from .simulation import Simulation

_SPARE_S = 600.0  # for take-off, entry, stop and landing


class Outcome(NamedTuple):
    """The figures cover the time on the path, and are NaN if it was never reached."""

    completed: bool
    cause: str  # why it was refused or ended early
    started: bool  # False if the preflight checks refused it
    rms_error: float  # reference against the estimate, m
    peak_error: float
    true_rms_error: float  # reference against the truth, m
    true_peak_error: float
    target_rms_error: float  # true target plus offset against the truth, m; NaN without a target
    command_rate: float  # RMS, m/s³
    path_seconds: float
    seconds: float  # simulated in all
    controller: Controller


class _Judge:
    """Adds the truth to each record on its way to the observers, and keeps the score."""

    simulation: Simulation

    def __init__(self, observers: Sequence[Observer]) -> None:
        self.truth, self.target, self.rate = ErrorTally(), ErrorTally(), ErrorTally()
        self.path_seconds = 0.0
        self.error: Exception | None = None
        self._observers = observers
        self._time = 0.0
        self._command: list[float] | None = None

    def record(self, record: Record) -> None:
        autopilot, target = self.simulation.autopilot, self.simulation.target
        truth = autopilot.true_position
        if record.phase is Phase.TRACKING:
            place, command = truth.tolist(), record.command.tolist()
            self.truth.add(math.dist(record.reference[0].tolist(), place))
            if target:
                offset = self.simulation.loop.settings.target.offset
                self.target.add(math.dist(target.motion(autopilot.time)[0] + offset, place))
            if self._command and (dt := autopilot.time - self._time) > 0.0:
                self.rate.add(math.dist(command, self._command) / dt)
                self.path_seconds += dt
            self._time, self._command = autopilot.time, command
        if self._observers:
            record = Record(*record[:-1], truth)
            self._tell(lambda observer: observer.record(record))

    def event(self, event: Event) -> None:
        self._tell(lambda observer: observer.event(event))

    def _tell(self, tell: Callable[[Observer], None]) -> None:
        """The loop would fly on past an observer's error; in simulation the caller wants it."""
        try:
            for observer in self._observers:
                tell(observer)
        except Exception as error:
            self.error = error


def fly(
    settings: FlightSettings,
    scenario: Scenario,
    seed: int = 0,
    observers: Sequence[Observer] = (),
    progress: Callable[[float], None] | None = None,
    controller: Controller | None = None,
) -> Outcome:
    """Fly `scenario.applied_to(settings)` from start to finish.

    `progress` is told the seconds flown on the path, about once a simulated second. A
    `controller` from an earlier outcome flies on with what it has learned.
    """
    judge = _Judge(observers)
    simulation = judge.simulation = Simulation(
        scenario.applied_to(settings), scenario, seed, [judge]
    )
    loop, autopilot = simulation.loop, simulation.autopilot
    loop.controller = controller or loop.controller
    reply = simulation.start()
    deadline = autopilot.time + _SPARE_S + 2.0 * (loop.guide.seconds if loop.guide else 0.0)
    while reply.accepted and not (loop.finished or judge.error) and autopilot.time < deadline:
        simulation.run(1.0)
        if progress:
            progress(judge.path_seconds)
    if judge.error:
        raise judge.error
    completed = loop.phase is Phase.DONE
    cause = loop.cause or ("" if completed else "the flight did not end")
    return Outcome(
        completed,
        cause if reply.accepted else reply.message,
        reply.accepted,
        loop.rms_error,
        loop.peak_error,
        judge.truth.rms,
        judge.truth.peak,
        judge.target.rms,
        judge.rate.rms,
        judge.path_seconds,
        autopilot.time,
        loop.controller,
    )
