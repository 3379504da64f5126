"""Choose each tick's setpoint: by the approach, then the tracker, then perhaps the fallback."""

import math

import numpy as np

from ..control.controller import Controller
from ..control.limits import limit
from ..numeric import Array
from ..reference.plan import PlanError, Stage
from ..reference.target import TargetFeed
from .approach import Approach, hover_point
from .fallback import Fallback
from .fence import handover_drift
from .messages import Setpoint
from .monitors import DownGuard, MotionMonitor
from .odometry import Sample
from .record import Phase
from .reporter import ErrorTally
from .route import plan_route
from .settings import FlightSettings
from .tracker import LawFailure, Tracker
from .vehicle import Vehicle

_PHASES = {
    Stage.ENTRY: Phase.ENTRY,
    Stage.PATH: Phase.TRACKING,
    Stage.STOP: Phase.STOPPING,
    Stage.DONE: Phase.HANDOVER,
}
_SAME_PLACE, _SAME_YAW = 0.5, 0.03  # within these the preflight plan still stands


def warm_up() -> None:
    """Compile the one kernel that this layer calls itself, which must not happen in the air."""
    limit(np.zeros(3), 1.0, 1.0, 1.0)


class Trouble(Exception):
    """Only braking will do. The message is the cause."""


class Steering:
    """Plans on construction, which raises `PlanError`, and sends nothing itself."""

    def __init__(
        self,
        settings: FlightSettings,
        controller: Controller,
        vehicle: Vehicle,
        target: TargetFeed,
        sample: Sample,
        airborne: bool,
    ) -> None:
        climb = 0.0 if airborne else settings.flight.height
        hover = hover_point(sample, climb)
        self.route = plan_route(settings, hover, sample.yaw, vehicle.ground, target)
        self.phase = Phase.ENGAGING
        self.yaw = sample.yaw
        self.failure = ""
        """Why the chosen law was given up."""
        self.grounded = not airborne
        self.reference: Array | None = None
        self.errors = ErrorTally()
        self.tracker: Tracker | None = None
        self._controller, self._vehicle, self._target = controller, vehicle, target
        self._approach = Approach(sample, climb)
        self._fallback: Fallback | None = None
        self._motion, self._guard = MotionMonitor(), DownGuard()

    def steer(
        self,
        now: float,
        sample: Sample,
        dt: float,
        settings: FlightSettings,
        expected: bool,
        in_control: bool,
    ) -> Setpoint:
        """Raises `Trouble`."""
        if self.tracker is None:
            if not self._approach.settled:
                return self._come_to_hover(sample, dt, expected, in_control)
            self.tracker = self._begin_tracking(sample, settings)
        drift = handover_drift(self.tracker.trim, self._vehicle.statuses.rate)
        if cause := self._motion.check(self.route.fence, sample, drift, dt, settings):
            raise Trouble(cause)
        if not self.failure:
            try:
                command = self._track(self.tracker, now, sample, dt, settings)
            except LawFailure as failure:
                self.failure = str(failure)
        if self.failure:
            command = self._fall_back(self.tracker, sample, dt, settings)
        limits, sustained = settings.limits, settings.safety.sustained_down_accel
        limit(command, limits.horizontal_accel, limits.up_accel, limits.down_accel)
        slip = sample.v[2] - (0.0 if self.reference is None else self.reference[1, 2])
        if cause := self._motion.check_lift(float(command[2]), slip, dt, limits):
            raise Trouble(cause)
        command[2] = self._guard.floor(float(command[2]), sample.v, dt, sustained)
        return Setpoint(self.yaw, acceleration=command)

    def _come_to_hover(
        self, sample: Sample, dt: float, expected: bool, in_control: bool
    ) -> Setpoint:
        approach = self._approach
        if cause := approach.trouble(sample):
            raise Trouble(cause)
        if approach.climb and in_control:
            self.phase = Phase.TAKEOFF
        self.grounded = self.grounded and not self._vehicle.clear_of_ground
        if not self.grounded:
            self._controller.observe(sample.state(self.route.guide.centre), dt)
        setpoint = approach.steer(sample, dt, expected, in_control)
        self.yaw = setpoint.yaw
        return setpoint

    def _begin_tracking(self, sample: Sample, settings: FlightSettings) -> Tracker:
        old, hover = self.route, self._approach.hover
        assert hover is not None
        turned = abs(math.remainder(self.yaw - old.yaw, math.tau)) > _SAME_YAW
        if old.guide.live or turned or math.dist(hover, old.start) > _SAME_PLACE:
            try:
                self.route = plan_route(
                    settings, hover, self.yaw, self._vehicle.ground, self._target
                )
            except PlanError as error:
                raise Trouble(str(error)) from None
            self._controller.shift(old.guide.centre - self.route.guide.centre)
        return Tracker(self._controller, self.route.guide, self.route.start, sample)

    def _track(
        self, tracker: Tracker, now: float, sample: Sample, dt: float, settings: FlightSettings
    ) -> Array:
        command = tracker.command(now, sample, dt, settings)
        guide = self.route.guide
        if not math.isfinite(guide.yaw):
            raise Trouble("the reference's heading is not finite")
        self.phase, self.yaw, self.reference = _PHASES[guide.stage], guide.yaw, tracker.reference
        if self.phase is Phase.TRACKING:
            self.errors.add(tracker.error)
        return command

    def _fall_back(
        self, tracker: Tracker, sample: Sample, dt: float, settings: FlightSettings
    ) -> Array:
        fallback = self._fallback = self._fallback or Fallback(
            sample, tracker.trim, settings.limits
        )
        if cause := fallback.trouble(sample):
            raise Trouble(cause)
        command = fallback.command(sample, dt)
        self.phase = Phase.HANDOVER if fallback.at_rest else Phase.FALLBACK
        self.reference = fallback.reference
        return command

    def shift(self, offset: Array, turn: float) -> None:
        """Move everything with the estimate, so that the law sees no jump at all."""
        route = self.route
        self.yaw += turn
        route.guide.shift(offset)
        route.guide.yaw += turn
        route.fence.shift(offset)
        self.route = route._replace(start=route.start + offset, yaw=route.yaw + turn)
        self._approach.shift(offset, turn)
        for follower in (self.tracker, self._fallback):
            if follower:
                follower.shift(offset)
