"""Hand records and events to the observers, none of which can disturb the flight."""

import math
from collections.abc import Sequence

from .record import Event, Level, Observer, Record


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
