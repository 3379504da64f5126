"""Everything that is said to the autopilot, and the rules on when it may be said.

The pilot always wins: a request goes out only in answer to a status that has just arrived, and
once control is lost nothing more is sent.
"""

import math
from collections.abc import Callable

from .messages import Link, Mode, Setpoint, Status

_STREAM_FIRST_S = 1.0
_CONFIRM_S = 4.0
_ARMING_S = 6.0  # MAVROS itself waits 5 s for the acknowledgement
_REPEAT_S = 1.0
_HICCUP_S = 0.1


class ControlLost(Exception):
    """The aircraft is no longer ours to command. The message is the cause."""


class Authority:
    """One engagement: from the first setpoint until another mode is confirmed or forced on us."""

    def __init__(
        self,
        now: float,
        link: Link,
        status: Status,
        stall_s: float,
        timer: Callable[[], float] | None,
    ) -> None:
        self.offboard = False
        """A status has confirmed Offboard."""
        self.armed = status.armed
        self.wanted: Mode | None = None
        """The mode to hand over to."""
        self.last_sent = math.inf
        self.resumed = -math.inf
        """When the loop last came back from a pause of its own."""
        self._link, self._stall_s, self._timer = link, stall_s, timer
        self._began, self._awake, self._trusted_from = math.inf, now, now
        self._woke = timer() if timer else 0.0
        self._mode_before = status.mode_name
        self._asked: dict[Mode | None, float] = {}  # None stands for arming
        self._deadline, self._awaited = math.inf, ""

    @property
    def expected(self) -> bool:
        """Whether the autopilot may be flying our setpoints."""
        return self.offboard or Mode.OFFBOARD in self._asked

    @property
    def in_control(self) -> bool:
        return self.offboard and self.armed

    def wake(self, now: float) -> None:
        """Call before acting on any input. Raises `ControlLost` after a stall or a timeout."""
        if self._timer:
            self._woke = self._timer()
        if now - self._awake > _HICCUP_S:  # what is read next may have waited in a queue
            self.resumed = now
            self.distrust(now)
        self._awake = now
        self._check_stall(now)
        if now > self._deadline:
            if self.wanted is not Mode.LAND:
                raise ControlLost(f"the autopilot did not confirm {self._awaited}")
            self.hand_over(now, Mode.HOLD)

    def distrust(self, now: float) -> None:
        """Answer none of the statuses that come with this one: they may be old."""
        self._trusted_from = now + _HICCUP_S

    def _check_stall(self, now: float) -> None:
        """A stream that returns after PX4 has given it up would take Offboard back unasked."""
        gap = now - self.last_sent + (self._timer() - self._woke if self._timer else 0.0)
        if gap > self._stall_s:
            raise ControlLost(f"the flight loop stalled for {gap:.1f} s")

    def send(self, now: float, setpoint: Setpoint) -> None:
        self._check_stall(now)
        self.last_sent, self._began = now, min(self._began, now)
        self._link.send(setpoint)

    def hand_over(self, now: float, mode: Mode) -> None:
        """Ask for `mode` at the next status that shows Offboard."""
        self.wanted = mode
        self._await(now, _CONFIRM_S, f"{mode.value} mode, so its offboard-loss action applies")

    def on_status(self, now: float, status: Status) -> bool:
        """Return whether the handover is complete. Raises `ControlLost`."""
        if not status.connected:
            raise ControlLost("the link to the autopilot was lost")
        if status.mode is not Mode.OFFBOARD and status.mode in self._asked and not status.failsafe:
            return True
        if self.armed and not status.armed:
            raise ControlLost("the aircraft was disarmed")
        unchanged = not self.offboard and status.mode_name == self._mode_before
        if status.mode is not Mode.OFFBOARD and not unchanged:
            who = "a failsafe" if status.failsafe else "the pilot or a ground station"
            raise ControlLost(f"{who} selected {status.mode_name}")
        waiting = not self.in_control
        self.armed, self.offboard = status.armed, status.mode is Mode.OFFBOARD
        if waiting and self.in_control and not self.wanted:
            self._deadline = math.inf
        if now >= self._trusted_from:
            self._check_stall(now)
            self._request(now)
        return False

    def _request(self, now: float) -> None:
        if self.wanted:
            if self.offboard and now - self._asked.get(self.wanted, -math.inf) > _REPEAT_S:
                self._asked[self.wanted] = now
                self._link.request_mode(self.wanted)
        elif now - self._began < _STREAM_FIRST_S:
            return
        # Each is asked once: between two statuses it may have been granted, and then undone by
        # the pilot, which would look exactly like a lost request.
        elif not self.expected:
            self._asked[Mode.OFFBOARD] = now
            self._await(now, _CONFIRM_S, "Offboard; see its messages for the reason")
            self._link.request_mode(Mode.OFFBOARD)
        elif self.offboard and not self.armed and None not in self._asked:
            self._asked[None] = now
            self._await(now, _ARMING_S, "arming; see its preflight messages for the reason")
            self._link.request_arming()

    def _await(self, now: float, seconds: float, what: str) -> None:
        self._deadline, self._awaited = now + seconds, what
