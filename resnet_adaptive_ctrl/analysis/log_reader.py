"""Reads a flight log, whole or cut short."""

import json
import os
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from mcap.exceptions import McapError
from mcap.records import Channel, Message, Metadata, Schema
from mcap.stream_reader import StreamReader
from zstandard import ZstdError

from ..flight.record import Event
from . import log_format as fmt

MAX_TICKS = 5_000_000  # more than a day at 50 Hz
_LARGEST_RECORD = 2**27  # bytes


class LogError(ValueError):
    """The file is no flight log, or nothing in it can be used. The message names the file."""


@dataclass(frozen=True)
class FlightLog:
    """`ticks` has the fields of msg/Telemetry.msg. `settings` are those of the start, by key."""

    path: Path
    ticks: fmt.Ticks
    events: list[Event]
    settings: dict[str, Any]
    notes: dict[str, str]
    lap_s: float | None
    whole: bool  # false if the file was cut short or is damaged after its last tick here


def read_log(path: str | os.PathLike[str]) -> FlightLog:
    """Read all that can be read, or raise `LogError`."""
    path = Path(path).expanduser()
    try:
        with path.open("rb") as file:
            if not (start := file.peek(8)[:8]):
                raise LogError("the file is empty")
            if not b"\x89MCAP0\r\n".startswith(start):
                raise LogError("not an MCAP flight log")
            reader = StreamReader(file, validate_crcs=True, record_size_limit=_LARGEST_RECORD)
            return _read(path, reader)
    except OSError as error:
        raise LogError(f"{path}: {error.strerror}") from None
    except LogError as error:
        raise LogError(f"{path}: {error}") from None


def _read(path: Path, reader: StreamReader) -> FlightLog:
    types: dict[int, str] = {}
    channels: dict[int, str] = {}
    metadata: dict[str, Any] = {}
    ticks, events, whole = bytearray(), [], True
    size = fmt.TICK.itemsize
    try:
        for record in reader.records:
            if isinstance(record, Message):
                kind = channels.get(record.channel_id)
                if not metadata:
                    break
                if kind == fmt.TICK_TYPE and len(record.data) == size:
                    ticks += record.data
                    if len(ticks) > MAX_TICKS * size:
                        raise LogError(f"holds more than {MAX_TICKS:,} ticks")
                elif kind == fmt.EVENT_TYPE:
                    events.append(fmt.decode_event(record.data))
            elif isinstance(record, Schema):
                types[record.id] = record.name
            elif isinstance(record, Channel):
                channels[record.id] = types.get(record.schema_id, "")
            elif isinstance(record, Metadata) and record.name == fmt.METADATA:
                metadata = _metadata(record.metadata)
    except LogError:
        raise
    except (McapError, ZstdError, struct.error, ValueError, OverflowError, MemoryError):
        whole = False
    if whole and not metadata:
        raise LogError("an MCAP file, but not a flight log of resnet_adaptive_ctrl")
    if not ticks:
        raise LogError("holds no ticks" if whole else "cut short or damaged before its first tick")
    return FlightLog(path, np.frombuffer(ticks, fmt.TICK), events, whole=whole, **metadata)


def _metadata(stored: dict[str, str]) -> dict[str, Any]:
    if (version := stored.get("format_version")) != str(fmt.FORMAT_VERSION):
        raise LogError(f"has log format {version}; this release reads {fmt.FORMAT_VERSION}")
    return {key: json.loads(stored.get(key, "")) for key in ("settings", "notes", "lap_s")}
