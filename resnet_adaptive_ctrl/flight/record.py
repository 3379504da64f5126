"""What the flight loop reports: one record per tick, and events."""

from enum import IntEnum
from typing import NamedTuple, Protocol

from ..numeric import Array


class Phase(IntEnum):
    """Where a flight stands. Logs store these numbers, so they never change."""

    IDLE = 0  # listening; nothing is sent
    ENGAGING = 1  # streaming, and waiting for Offboard and arming
    TAKEOFF = 2
    ENTRY = 3  # on the way to the path
    TRACKING = 4
    STOPPING = 5  # slowing to a hover
    FALLBACK = 6  # learning frozen, plain low-gain law
    BRAKING = 7  # zero-velocity setpoints
    HANDOVER = 8  # waiting for Hold or Land to be confirmed
    LANDING = 9  # the autopilot lands
    DONE = 10  # the flight ended as planned; nothing is sent
    RELEASED = 11  # the flight ended early; nothing is sent until the next start


class Record(NamedTuple):
    """One tick, in the local frame. A vector that does not apply in this phase is NaN.

    The arrays belong to the record: nothing changes them afterwards.
    """

    time: float
    phase: Phase
    position: Array
    velocity: Array
    attitude: Array
    reference: Array  # rows: position, velocity, acceleration, jerk, snap
    command: Array  # the acceleration setpoint that was sent
    terms: Array  # rows as in `control.signals`
    weight_norm: float
    lag: float  # identified attitude lag, s; NaN for laws that identify none
    lift_gain: float  # likewise
    saturated: bool
    tick_seconds: float  # computing time; NaN where it is not measured
    true_position: Array | None = None  # known in simulation only


class Level(IntEnum):
    INFO = 0
    WARNING = 1
    ERROR = 2


class Event(NamedTuple):
    """Something that happened. `kind` is a short stable word, such as "phase" or "fault"."""

    time: float
    level: Level
    kind: str
    text: str


class Observer(Protocol):
    """Takes what the loop reports, on the loop's thread, so it must not block."""

    def record(self, record: Record) -> None: ...

    def event(self, event: Event) -> None: ...
