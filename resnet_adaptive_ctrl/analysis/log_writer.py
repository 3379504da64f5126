"""Writes a flight's log on a thread of its own."""

import collections
import json
import os
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

from mcap.writer import Writer

from ..flight.record import Event, Level, Record
from ..reference.plan import prepared
from ..reference.settings import ReferenceSettings
from ..schema import values
from . import log_format as fmt
from .files import create_new

_WAKE_S = 0.4  # about the most that a killed process loses
_BURST = 8  # messages between hand-backs of the interpreter lock
_BACKLOG = 15_000  # ticks kept while the disk stalls: five minutes, about 25 MB


class LogWriter:
    """An observer of the flight loop. Its methods only queue, and none raises.

    If the file cannot be written, `error` says why and the flight goes on without a log.
    `notes` are stored beside the settings. `epoch` is added to the loop's time to give the
    stamps; by default they are the wall clock's. With `real_time` false, no tick is dropped
    however far the disk falls behind.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        settings: ReferenceSettings,
        notes: Mapping[str, str] | None = None,
        *,
        epoch: float | None = None,
        real_time: bool = True,
    ) -> None:
        self.path = Path(folder).expanduser() / time.strftime("flight-%Y%m%d-%H%M%S.mcap")
        self.error = ""
        self._settings = settings
        self._notes = dict(notes or {})
        self._epoch = epoch
        self._real_time = real_time
        self._queue: collections.deque[Record | Event] = collections.deque()
        self._dropped = 0
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None
        try:
            file = create_new(self.path)
        except OSError as error:
            self._fail(error)
            return
        self.path = Path(file.name)
        self._thread = threading.Thread(target=self._run, args=(file,), name="log", daemon=True)
        self._thread.start()

    def record(self, record: Record) -> None:
        if self._real_time and len(self._queue) >= _BACKLOG:
            self._dropped += 1
            return
        if self._dropped:
            text = f"the disk fell behind: {self._dropped} ticks are missing from the log"
            self._put(Event(record.time, Level.WARNING, "log", text))
            self._dropped = 0
        self._put(record)

    def event(self, event: Event) -> None:
        self._put(event)

    def close(self, timeout: float | None = None) -> None:
        """Finish the file, waiting for it at most `timeout` seconds. It may be called again."""
        self._closing.set()
        if self._thread:
            self._thread.join(timeout)

    def _put(self, item: Record | Event) -> None:
        if self._epoch is None:
            self._epoch = time.time() - item.time
        if not self.error and not self._closing.is_set():
            self._queue.append(item)

    def _fail(self, error: Exception) -> None:
        self.error = f"cannot write {self.path}: {getattr(error, 'strerror', None) or error}"
        self._queue.clear()

    def _run(self, file: BinaryIO) -> None:
        try:
            with file:
                self._write(Writer(file))
                file.flush()
                os.fsync(file.fileno())
        except Exception as error:  # whatever it is, the flight must not feel it
            self._fail(error)

    def _write(self, writer: Writer) -> None:
        writer.start(profile="ros2")
        writer.add_metadata(fmt.METADATA, self._metadata())
        ticks, events = (
            writer.register_channel(
                topic, "cdr", writer.register_schema(name, "ros2msg", schema.encode())
            )
            for topic, name, schema in (
                (fmt.TICK_TOPIC, fmt.TICK_TYPE, fmt.TICK_SCHEMA),
                (fmt.EVENT_TOPIC, fmt.EVENT_TYPE, fmt.EVENT_SCHEMA),
            )
        )
        count, last = 0, False
        while not last:
            last = self._closing.wait(_WAKE_S)
            for _ in range(len(self._queue)):
                item = self._queue.popleft()
                stamp = max(round((item.time + (self._epoch or 0.0)) * 1e9), 0)
                if isinstance(item, Record):
                    writer.add_message(ticks, stamp, fmt.encode_record(item, stamp), stamp)
                else:
                    writer.add_message(events, stamp, fmt.encode_event(item, stamp), stamp)
                count += 1
                if self._real_time and count % _BURST == 0:
                    time.sleep(0)
            writer.flush()  # type: ignore[no-untyped-call]
        writer.finish()  # type: ignore[no-untyped-call]

    def _metadata(self) -> dict[str, str]:
        try:
            course = prepared(self._settings)
        except ValueError:  # the refusal is among the events
            course = None
        return {
            "format_version": str(fmt.FORMAT_VERSION),
            "settings": json.dumps(values(self._settings)),
            "notes": json.dumps(self._notes),
            "lap_s": json.dumps(course and course.lap_s),
        }
