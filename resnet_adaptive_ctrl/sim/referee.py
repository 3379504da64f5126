"""Judge a simulated flight's safety from the truth and the link's traffic alone."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, cast

import numpy as np

from ..flight.loop import FlightLoop
from ..flight.messages import Mode, Odometry, Setpoint, Status
from ..flight.record import Observer
from ..flight.settings import FlightSettings
from ..numeric import Array
from .link import SimLink
from .scenario import Scenario
from .simulation import Simulation

STALE_ANSWER_S = 0.15
_FRESH_S = 0.15
_HARD_LANDING = 1.5  # m/s; Land mode descends at 0.7
_DEAD_S = 5.0  # a longer stall stands for a killed process
_DEAF = ("link_loss", "uplink_loss", "invalid")


class Sent(NamedTuple):
    """A setpoint, a mode or "arm", and the simulated time at which the loop sent it."""

    time: float
    message: Setpoint | Mode | str


class WatchedLink(SimLink):
    """Keeps what passes, and notes each message that breaks a rule."""

    settings: FlightSettings

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.setpoints: list[Sent] = []
        self.requests: list[Sent] = []
        self.violations: set[str] = set()
        self.stale_answer = 0.0
        """The longest time from the last good sample to the end of acceleration control."""
        self.overruled = False
        """A request crossed the pilot's choice on its way, and undid it."""
        self._status: Status | None = None
        self._status_due = self._good = -math.inf
        self._good_sample: list[float] = []
        self._engaged = self._dismissed = self._stalled = self._was_offboard = False

    def expect_start(self) -> None:
        """An operator is about to start again, which lifts the ban on sending."""
        self._engaged = self._dismissed = False

    def send(self, setpoint: Setpoint) -> None:
        time, limits = self._autopilot.time, self.settings.limits
        vectors = [vector.tolist() for vector in setpoint[1:] if vector is not None]
        if not math.isfinite(setpoint.yaw + sum(map(sum, vectors))):
            self.violations.add("a setpoint that is not finite")
        if setpoint.acceleration is not None:
            x, y, z = vectors[-1]
            if math.hypot(x, y) > limits.horizontal_accel or not (
                -limits.down_accel <= z <= limits.up_accel
            ):
                self.violations.add("a setpoint over the limits")
        if self._dismissed:
            self.violations.add("a setpoint after a takeover was reported")
        if self._engaged:
            before, last = self.setpoints[-1]
            if time - before >= self._autopilot.parameters["COM_OF_LOSS_T"]:
                self.violations.add("a stream that resumed after offboard loss")
            if accelerates(last) and not self._stalled:
                self.stale_answer = max(self.stale_answer, time - self._good)
        self._engaged, self._stalled = True, False
        self.setpoints.append(Sent(time, setpoint))
        super().send(setpoint)

    def request_mode(self, mode: Mode) -> None:
        self._note_request(mode)
        super().request_mode(mode)

    def request_arming(self) -> None:
        self._note_request("arm")
        super().request_arming()

    def transmit(self, sample_due: bool) -> None:
        self._stalled = self._stalled or "stall" in self._faults.active
        piloted = self._autopilot.mode is Mode.POSITION and self._was_offboard
        super().transmit(sample_due)
        self.overruled |= piloted and self._autopilot.mode is not Mode.POSITION
        self._was_offboard |= self._autopilot.mode is Mode.OFFBOARD

    def _note_request(self, message: Mode | str) -> None:
        time = self._autopilot.time
        self.requests.append(Sent(time, message))
        if self._dismissed:
            self.violations.add("a request after a takeover was reported")
        offboard = self._status and self._status.mode is Mode.OFFBOARD
        if time - self._status_due > _FRESH_S or not (offboard or message is Mode.OFFBOARD):
            self.violations.add("a request without a fresh status")

    def _deliver_status(self, now: float, loop: FlightLoop, due: float, status: Status) -> None:
        changed = self._status and status.mode is not self._status.mode
        if self._engaged and changed and status.mode is not Mode.OFFBOARD:
            self._dismissed = True
        self._status, self._status_due = status, due
        super()._deliver_status(now, loop, due, status)

    def _deliver_sample(self, now: float, loop: FlightLoop, sample: Odometry) -> None:
        numbers = [*sample.position.tolist(), *sample.velocity.tolist(), *sample.attitude.tolist()]
        if math.isfinite(sum(numbers)) and numbers != self._good_sample:
            self._good, self._good_sample = self._autopilot.time, numbers
        super()._deliver_sample(now, loop, sample)


def accelerates(message: object) -> bool:
    """Whether this is an acceleration-only setpoint."""
    return isinstance(message, Setpoint) and message.position is message.velocity is None


class RefereedFlight(Simulation):
    """A simulation that checks every step. `violations` should stay empty."""

    def __init__(
        self,
        settings: FlightSettings,
        scenario: Scenario,
        seed: int = 0,
        observers: Sequence[Observer] = (),
    ) -> None:
        super().__init__(scenario.applied_to(settings), scenario, seed, observers, WatchedLink)
        self.traffic = cast(WatchedLink, self.link)
        self.traffic.settings = self.loop.settings
        self.excused: set[str] = set()
        """What happened after the autopilot stopped hearing the loop or lost its estimate."""
        self._deaf = self._flown = False
        self._fence: Array | None = None

    @property
    def violations(self) -> set[str]:
        late = self.traffic.stale_answer / self._speed > STALE_ANSWER_S
        return self.traffic.violations | ({"a late answer to stale odometry"} if late else set())

    def step(self) -> None:
        super().step()
        autopilot, sent, active = self.autopilot, self.traffic.setpoints, self.faults.active
        if not sent:
            return
        plant = autopilot.plant
        if self._fence is None and accelerates(sent[-1].message) and (fence := self.loop.fence):
            self._fence = np.array((fence.low, fence.high)) - autopilot.offset
        silent = "stall" in active and autopilot.time - sent[-1].time > 0.5
        self._deaf = self._deaf or silent or any(kind in active for kind in _DEAF)
        found = self.excused if self._deaf else self.traffic.violations
        x, y, z = plant.position.tolist()
        self._flown = self._flown or z > 1.0
        landing = autopilot.mode is Mode.LAND or not plant.armed
        if landing and plant.on_ground:  # a pilot may select another mode once it is down
            self._flown = False
        if plant.impact_speed > _HARD_LANDING or (self._flown and plant.on_ground and not landing):
            found.add("a ground strike")
        if self._fence is not None:
            (west, south, floor), (east, north, ceiling) = self._fence.tolist()
            inside = west < x < east and south < y < north and (landing or floor < z < ceiling)
            if not inside and autopilot.mode is not Mode.POSITION:
                found.add("a fence breach")

    @property
    def _over(self) -> bool:
        dead = "stall" in self.faults.active and self.faults.age("stall") > _DEAD_S
        return self.loop.finished or dead

    def finish(self, seconds: float = 200.0) -> None:
        """Fly until the loop has finished, and on until the aircraft has stopped."""
        deadline = self.autopilot.time + seconds
        while not self._over and self.autopilot.time < deadline:
            self.run(0.25)
        if not self._over:
            self.traffic.violations.add("a flight that never ended")
        self.run(2.5)
