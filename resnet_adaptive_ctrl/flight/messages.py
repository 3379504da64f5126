"""What passes between the flight loop and a link. SI units, east-north-up, yaw from east."""

from enum import Enum
from typing import NamedTuple, Protocol

from ..numeric import Array


class Mode(Enum):
    """The autopilot's modes that the flight loop tells apart."""

    OFFBOARD = "Offboard"
    POSITION = "Position"
    HOLD = "Hold"
    LAND = "Land"
    RETURN = "Return"
    OTHER = "another mode"


class Odometry(NamedTuple):
    """One estimate. `stamp` is on the sender's clock, which may step or pause."""

    stamp: float
    position: Array
    velocity: Array  # in the world frame
    attitude: Array  # quaternion x, y, z, w; body (forward, left, up) to world
    resets: int | None = None  # changes at an estimator reset; None where the link has no count


class Status(NamedTuple):
    """One heartbeat."""

    connected: bool
    armed: bool
    mode: Mode
    failsafe: bool = False
    name: str = ""  # the autopilot's own word for the mode, which tells apart those in `OTHER`

    @property
    def mode_name(self) -> str:
        return self.name if self.name and self.mode is Mode.OTHER else self.mode.value


class Setpoint(NamedTuple):
    """One offboard setpoint. What is None is not controlled; acceleration excludes gravity."""

    yaw: float
    position: Array | None = None
    velocity: Array | None = None
    acceleration: Array | None = None


class Link(Protocol):
    """The way to the autopilot. No method blocks, and an answer comes only as a `Status`."""

    def send(self, setpoint: Setpoint) -> None:
        """Send one setpoint, which is also the sign of life."""

    def request_mode(self, mode: Mode) -> None:
        """Ask for a mode now or never: a request is not queued or repeated."""

    def request_arming(self) -> None:
        """Ask to arm. Nothing asks to disarm."""

    def problems(self) -> list[str]:
        """What only the link can know against starting, each saying what to fix."""

    def source(self, stream: str) -> str:
        """Where "odometry", "status", "estimator", "landed" or "battery" comes from."""


class Reply(NamedTuple):
    """The answer to an operator's command."""

    accepted: bool
    message: str
