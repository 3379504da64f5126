"""What can be made to go wrong in a simulated flight."""

import bisect
from collections.abc import Iterable
from dataclasses import dataclass

from ..schema import setting

KINDS = {
    "dropout": "no odometry arrives",
    "burst": "odometry is held back and arrives all at once, every `size` s",
    "nan": "odometry holds NaN or infinity",
    "frozen": "odometry repeats its last values",
    "spike": "one sample's position is wrong by `size` m",
    "position_jump": "the position estimate steps by `size` m",
    "velocity_jump": "the velocity estimate steps by `size` m/s",
    "heading_jump": "the heading estimate steps by `size` rad",
    "invalid": "the estimate is flagged invalid, and drifts",
    "clock_step": "stamps step by `size` s",
    "clock_pause": "stamps stand still",
    "no_status": "no status arrives",
    "link_loss": "nothing passes in either direction",
    "uplink_loss": "nothing reaches the autopilot",
    "refused": "requests for a mode or for arming have no effect",
    "slow_service": "requests take `size` s longer",
    "stall": "the flight loop does not run",
    "pilot": "the pilot selects Position mode",
    "payload": "the mass changes by the fraction `size`",
    "battery": "the battery's charge drops to `size`",
    "landed": "the autopilot reports having landed",
    "target_loss": "the target falls silent",
    "hold": "the operator calls ~/hold",
    "land": "the operator calls ~/land",
    "shutdown": "the operator presses Ctrl-C",
}


@dataclass(frozen=True)
class Fault:
    kind: str = setting("dropout", "What goes wrong.", choices=tuple(KINDS))
    at: float = setting(0.0, "When it begins, s after the start is called.", 0.0, 1e6)
    seconds: float = setting(1e6, "How long it lasts, where it can end, s.", 0.0, 1e6)
    size: float = setting(1.0, "How large it is, in the kind's own unit.", -1e9, 1e9)


class Schedule:
    """Which faults are present as time goes on."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.active: dict[str, Fault] = {}
        """The faults that have begun and not ended, by kind."""
        self._waiting: list[Fault] = []
        self._running: list[Fault] = []
        self._time = 0.0
        for fault in faults:
            self.add(fault)

    def add(self, fault: Fault) -> None:
        bisect.insort(self._waiting, fault, key=lambda fault: -fault.at)

    def age(self, kind: str) -> float:
        """How long an active fault has lasted."""
        return self._time - self.active[kind].at

    def advance(self, time: float) -> list[Fault]:
        """Return the faults that begin now."""
        self._time = time
        begun = []
        while self._waiting and self._waiting[-1].at <= time:
            begun.append(self._waiting.pop())
        if begun or self._running:
            self._running = [f for f in self._running if time < f.at + f.seconds] + begun
            self.active = {fault.kind: fault for fault in self._running}
        return begun
