"""A link to the simulated autopilot within one process, with a real link's delays and faults."""

import math
from collections import deque
from collections.abc import Callable
from functools import partial

import numpy as np

from ..flight.loop import FlightLoop
from ..flight.messages import Mode, Odometry, Setpoint, Status
from .autopilot import Autopilot
from .faults import Fault, Schedule
from .scenario import LinkModel

_QUEUE_DEPTH = 5  # of a ROS 2 sensor-data subscription
_REPORT_S = 0.2  # estimator, landed and battery reports
_DRIFT = 0.5  # m/s, of an invalid estimate


class SimLink:
    """What the loop says goes to the autopilot, and `deliver` brings what it says back."""

    def __init__(
        self, autopilot: Autopilot, model: LinkModel, faults: Schedule, rng: np.random.Generator
    ) -> None:
        self._autopilot, self._model, self._faults, self._rng = autopilot, model, faults, rng
        self._dds = model.kind == "px4_msgs"
        self._requests: deque[tuple[float, Callable[[], object]]] = deque()
        self._statuses: deque[tuple[float, Status]] = deque()
        self._samples: deque[Odometry] = deque(maxlen=_QUEUE_DEPTH)
        self._sent_status: Status | None = None
        self._heard_mode = Mode.OTHER
        self._last_sample = autopilot.odometry()
        self._next_status = rng.uniform(0.0, 1.0 / model.status_hz)
        self._next_report = self._next_burst = self._stamp_offset = 0.0
        self._spike = 0.0

    def send(self, setpoint: Setpoint) -> None:
        if self.uplink:
            unconfirmed = self._dds and self._heard_mode is not Mode.OFFBOARD
            self._autopilot.receive(None if unconfirmed else setpoint)

    def request_mode(self, mode: Mode) -> None:
        self._request(partial(self._autopilot.request_mode, mode))

    def request_arming(self) -> None:
        self._request(self._autopilot.request_arming)

    def problems(self) -> list[str]:
        return []

    def source(self, stream: str) -> str:
        return f"the simulator's {stream} stream"

    @property
    def uplink(self) -> bool:
        """Whether the autopilot can hear the loop."""
        active = self._faults.active
        return not active or ("link_loss" not in active and "uplink_loss" not in active)

    def begin(self, fault: Fault) -> None:
        """Apply the instant part of a fault in the data."""
        if fault.kind == "clock_step":
            self._stamp_offset += fault.size
        elif fault.kind == "spike":
            self._spike = fault.size

    def transmit(self, sample_due: bool) -> None:
        """The autopilot's side: act on the requests that have arrived, and send what is due."""
        autopilot, time, active = self._autopilot, self._autopilot.time, self._faults.active
        while self._requests and self._requests[0][0] <= time:
            self._requests.popleft()[1]()
        if "link_loss" in active:
            return
        if sample_due and "dropout" not in active:
            self._samples.append(self._sample())
        if time >= self._next_status or (self._dds and autopilot.status() != self._sent_status):
            period = 1.0 / self._model.status_hz
            self._next_status += period * max(math.ceil((time - self._next_status) / period), 0)
            self._sent_status = autopilot.status()
            if "no_status" not in active:
                self._statuses.append((time + self._model.latency_s, self._sent_status))

    def deliver(self, now: float, loop: FlightLoop) -> None:
        """The loop's side: hand it everything that has arrived."""
        autopilot, time, active = self._autopilot, self._autopilot.time, self._faults.active
        while self._statuses and self._statuses[0][0] <= time:
            self._deliver_status(now, loop, *self._statuses.popleft())
        if time >= self._next_report and "link_loss" not in active:
            self._next_report = time + _REPORT_S
            loop.on_estimator(now, autopilot.estimator_valid)
            loop.on_landed(now, autopilot.on_ground or "landed" in active)
            loop.on_battery(now, autopilot.battery)
            if not self._dds:
                loop.on_autopilot_parameters(autopilot.parameters)
        if "burst" in active:
            if time < self._next_burst:
                return
            self._next_burst = time + active["burst"].size
        while self._samples:
            self._deliver_sample(now, loop, self._samples.popleft())

    def _deliver_status(self, now: float, loop: FlightLoop, due: float, status: Status) -> None:
        self._heard_mode = status.mode
        loop.on_status(now, status)

    def _deliver_sample(self, now: float, loop: FlightLoop, sample: Odometry) -> None:
        loop.on_odometry(now, sample)

    def _request(self, action: Callable[[], object]) -> None:
        active = self._faults.active
        if self.uplink and "refused" not in active:
            slowness = active["slow_service"].size if "slow_service" in active else 0.0
            self._requests.append((self._autopilot.time + self._model.latency_s + slowness, action))

    def _sample(self) -> Odometry:
        stamp, position, velocity, attitude, resets = self._autopilot.odometry()
        active, last = self._faults.active, self._last_sample
        if self._spike:
            position, self._spike = position + self._spike / math.sqrt(3.0), 0.0
        if "invalid" in active:
            position[0] += _DRIFT * self._faults.age("invalid")
        if "frozen" in active:
            position, velocity, attitude = last.position, last.velocity, last.attitude
        if "clock_pause" in active:
            self._stamp_offset = last.stamp - stamp
        sample = self._last_sample = Odometry(
            stamp + self._stamp_offset, position, velocity, attitude, resets if self._dds else None
        )
        if "nan" in active:
            spoiled = np.concatenate(sample[1:4])
            spoiled[self._rng.integers(10)] = self._rng.choice((math.nan, math.inf, -math.inf))
            return Odometry(sample.stamp, spoiled[:3], spoiled[3:6], spoiled[6:], sample.resets)
        return sample
