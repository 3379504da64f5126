"""The flight log's format: MCAP holding the ROS 2 messages of msg/, encoded as CDR."""

import math
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..flight.record import Event, Level, Phase, Record

FORMAT_VERSION = 1
METADATA = "resnet_adaptive_ctrl"
TICK_TYPE = "resnet_adaptive_ctrl/msg/Telemetry"
EVENT_TYPE = "resnet_adaptive_ctrl/msg/Event"
TICK_TOPIC = "/resnet_adaptive_ctrl/telemetry"
EVENT_TOPIC = "/resnet_adaptive_ctrl/events"

REFERENCES = tuple(
    f"reference_{name}" for name in ("position", "velocity", "acceleration", "jerk", "snap")
)
TERMS = ("feedforward", "feedback", "network", "bias")
DISTURBANCES = ("measured_disturbance", "learned_disturbance")
_REALS = {
    "time": 1,
    "position": 3,
    "velocity": 3,
    "attitude": 4,
    **dict.fromkeys(("true_position", *REFERENCES, "error", "command", *TERMS, *DISTURBANCES), 3),
    **dict.fromkeys(("weight_norm", "lag", "lift_gain", "tick_seconds"), 1),
}
# One Telemetry message as it lies in the file, so that a whole log is read as one array.
TICK = np.dtype(
    [
        ("encapsulation", "V4"),
        ("stamp", "V8"),
        *((name, "<f8", (size,) if size > 1 else ()) for name, size in _REALS.items()),
        ("phase", "u1"),
        ("saturated", "?"),
    ]
)

Ticks = NDArray[Any]  # of dtype TICK

_LITTLE_ENDIAN = b"\x00\x01\x00\x00"
_HEAD = struct.Struct("<4siId")
_TAIL = struct.Struct("<4dB?")
_LENGTH = struct.Struct("<I")
_UNKNOWN = np.full(3, math.nan)


def _schema(constants: type[Phase] | type[Level], fields: list[str]) -> str:
    lines = [f"uint8 {constant.name}={constant.value}" for constant in constants]
    lines += ["builtin_interfaces/Time stamp", *fields, "=" * 80]
    return "\n".join([*lines, "MSG: builtin_interfaces/Time", "int32 sec", "uint32 nanosec", ""])


TICK_SCHEMA = _schema(
    Phase,
    [f"float64[{size}] {name}" if size > 1 else f"float64 {name}" for name, size in _REALS.items()]
    + ["uint8 phase", "bool saturated"],
)
EVENT_SCHEMA = _schema(Level, ["float64 time", "uint8 level", "string kind", "string text"])


def encode_record(record: Record, stamp_ns: int) -> bytes:
    """`record` as a serialised Telemetry message."""
    vectors = (
        record.position,
        record.velocity,
        record.attitude,
        _UNKNOWN if record.true_position is None else record.true_position,
        record.reference,
        record.reference[0] - record.position,
        record.command,
        record.terms,
    )
    scalars = record.weight_norm, record.lag, record.lift_gain, record.tick_seconds
    middle: bytes = np.concatenate(vectors, axis=None, dtype="<f8").tobytes()
    tail = _TAIL.pack(*scalars, record.phase, record.saturated)
    return _head(stamp_ns, record.time) + middle + tail


def encode_event(event: Event, stamp_ns: int) -> bytes:
    """`event` as a serialised Event message."""
    data = _head(stamp_ns, event.time) + bytes([event.level])
    for text in (event.kind, event.text):
        encoded = text.encode(errors="replace") + b"\0"
        data += bytes(-len(data) % 4) + _LENGTH.pack(len(encoded)) + encoded
    return data


def decode_event(data: bytes) -> Event:
    """The inverse of `encode_event`."""
    texts = []
    end = _HEAD.size + 1
    for _ in range(2):
        start = end + -end % 4 + _LENGTH.size
        end = start + _LENGTH.unpack_from(data, start - _LENGTH.size)[0]
        texts.append(data[start : end - 1].decode(errors="replace"))
    return Event(_HEAD.unpack_from(data)[-1], Level(data[_HEAD.size]), *texts)


def _head(stamp_ns: int, time: float) -> bytes:
    return _HEAD.pack(_LITTLE_ENDIAN, *divmod(stamp_ns, 10**9), time)
