"""The flight loop and the simulated autopilot, stepped together."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ..flight.loop import FlightLoop
from ..flight.messages import Mode, Reply
from ..flight.record import Observer
from ..flight.settings import FlightSettings
from ..flight.timing import TICK_S
from .faults import Fault, Schedule
from .link import SimLink
from .scenario import Scenario
from .target import TargetPlayer

_READY_S = 5.0


class Simulation:
    """Deterministic for a seed. `settings` are flown as given: see `Scenario.applied_to`."""

    def __init__(
        self,
        settings: FlightSettings,
        scenario: Scenario,
        seed: int = 0,
        observers: Sequence[Observer] = (),
        make_link: Callable[..., SimLink] = SimLink,
        loop_type: Callable[..., FlightLoop] = FlightLoop,
    ) -> None:
        link_rng, target_rng, self._rng = (np.random.default_rng([seed, n]) for n in (1, 2, 3))
        self.autopilot = scenario.autopilot(seed)
        self.faults = Schedule(scenario.faults)
        self.link = make_link(self.autopilot, scenario.link, self.faults, link_rng)
        self.loop = loop_type(settings, self.link, observers)
        motion = scenario.target_motion(seed)
        self.target = motion and TargetPlayer(motion, scenario.target, target_rng)
        self.started = math.inf
        """The simulated time of the first accepted start; faults count from it."""
        self._speed = scenario.link.speed
        self._period = 1.0 / scenario.airframe.odometry_hz
        self._jitter = min(scenario.airframe.jitter_s, 0.45 * self._period)
        self._samples, self._next_sample = 1, self._period

    @property
    def now(self) -> float:
        """The loop's clock."""
        return self.autopilot.time / self._speed

    def start(self) -> Reply:
        """Call start as soon as nothing stands against it, or after a few seconds regardless."""
        self.run(max(1.5, 15 * self._period if self._period < 0.1 else 0.0))
        deadline = self.autopilot.time + _READY_S
        while self.autopilot.time < deadline and self.loop.refusals(self.now):
            self.run(1.0)
        reply = self.loop.start(self.now)
        if reply.accepted:
            self.started = min(self.started, self.autopilot.time)
        return reply

    def run(self, seconds: float) -> None:
        end = self.autopilot.time + seconds
        while self.autopilot.time < end:
            self.step()

    def step(self) -> None:
        """Advance to the next odometry sample, or to the next watchdog call if that is sooner."""
        autopilot = self.autopilot
        # Odometry at 50 Hz sets the pace alone, which saves a second step for each tick.
        latest = autopilot.time + 1.25 * TICK_S * self._speed
        if sample_due := self._next_sample <= latest:
            autopilot.advance(self._next_sample - autopilot.time)
            self._samples += 1
            jitter = self._jitter * (2.0 * self._rng.random() - 1.0)
            self._next_sample = self._samples * self._period + jitter
        else:
            autopilot.advance(TICK_S * self._speed)
        for fault in self.faults.advance(autopilot.time - self.started):
            self._begin(fault)
        active, now = self.faults.active, self.now
        autopilot.estimator_valid = "invalid" not in active
        self.link.transmit(sample_due)
        if self.target:
            feed = None if "target_loss" in active or "stall" in active else self.loop.target
            self.target.play(autopilot.time, now, feed, self.loop.settings.target.frame)
        if "stall" not in active:
            self.link.deliver(now, self.loop)
            self.loop.watchdog(now)

    def _begin(self, fault: Fault) -> None:
        autopilot, loop, size = self.autopilot, self.loop, fault.size
        way = self._rng.standard_normal(3)
        way /= math.hypot(*way)
        match fault.kind:
            case "position_jump":
                autopilot.reset_estimate(position=size * way)
            case "velocity_jump":
                autopilot.reset_estimate(velocity=size * way)
            case "heading_jump":
                autopilot.reset_estimate(yaw=size)
            case "pilot":
                autopilot.pilot_selects(Mode.POSITION)
            case "payload":
                autopilot.plant.scale_mass(max(1.0 + size, 0.1))
            case "battery":
                autopilot.battery = size
            case "hold":
                loop.hold(self.now)
            case "land":
                loop.land(self.now)
            case "shutdown":
                loop.shutdown(self.now, "interrupted")
            case _:
                self.link.begin(fault)
