"""Hand records and events to the observers, none of which can disturb the flight."""

import math
from collections.abc import Sequence

import numpy as np

from ..control.controller import Controller
from ..control.signals import TERM_COUNT
from ..numeric import Array
from .odometry import Sample
from .record import Event, Level, Observer, Phase, Record

_NOT_FLOWN = np.full((5, 3), math.nan), np.full(3, math.nan)
_NO_TERMS = np.full((TERM_COUNT, 3), math.nan)


def tick_record(
    now: float,
    phase: Phase,
    sample: Sample,
    flown: tuple[Array, Array] | None,
    controller: Controller,
    spent: float,
) -> Record:
    """`flown` is the reference and the command, under acceleration control."""
    reference, command = flown or _NOT_FLOWN
    by_law = flown is not None and phase is not Phase.FALLBACK
    return Record(
        now,
        phase,
        sample.position,
        sample.velocity,
        sample.attitude,
        reference,
        command,
        controller.terms.copy() if by_law else _NO_TERMS,
        controller.weight_norm,
        controller.lag,
        controller.lift_gain,
        by_law and controller.saturated,
        spent,
    )


class Reporter:
    def __init__(self, observers: Sequence[Observer]) -> None:
        self._observers = tuple(observers)
        self._failed: set[int] = set()

    def record(self, record: Record) -> None:
        for observer in self._observers:
            try:
                observer.record(record)
            except Exception as error:
                self._note_failure(record.time, observer, error)

    def event(self, now: float, level: Level, kind: str, text: str) -> None:
        for observer in self._observers:
            try:
                observer.event(Event(now, level, kind, text))
            except Exception as error:
                self._note_failure(now, observer, error)

    def _note_failure(self, now: float, observer: Observer, error: Exception) -> None:
        if id(observer) not in self._failed:
            self._failed.add(id(observer))
            self.event(now, Level.ERROR, "observer", f"{type(observer).__name__} failed: {error!r}")


class ErrorTally:
    """The RMS and the peak of a distance; NaN until there is one."""

    def __init__(self) -> None:
        self.count = 0
        self.peak = math.nan
        self._squares = 0.0

    def add(self, error: float) -> None:
        self.count += 1
        self._squares += error * error
        if not error <= self.peak:
            self.peak = error

    @property
    def rms(self) -> float:
        return math.sqrt(self._squares / self.count) if self.count else math.nan
