"""One flight's phases, from the first setpoint to the handover.

Responses only escalate: smooth stop, fallback law, braking, handover. The first cause is kept.
"""

import math

import numpy as np

from ..numeric import Array
from .authority import Authority, ControlLost
from .messages import Mode, Setpoint, Status
from .odometry import Jump, Sample
from .record import Level, Phase
from .reporter import Reporter
from .settings import FlightSettings
from .steering import Steering, Trouble
from .timing import LONGEST_STEP_S
from .vehicle import STATUS_TIMEOUT_S, Vehicle

# Zero velocity stops sooner than Hold does, but only Hold keeps the position against wind.
_SHORTEST_BRAKE_S, _LONGEST_BRAKE_S, _BRAKE_S_PER_SPEED = 0.2, 2.0, 0.35
_KEEP_ALIVE_S = 0.03
_CATCH_UP_S = 0.03  # after a pause of our own, what seems missing may be waiting in a queue
_OVERDUE_PERIODS = 2.0


class Flight:
    """Its methods may raise `ControlLost`, which `release` answers."""

    def __init__(
        self,
        now: float,
        settings: FlightSettings,
        vehicle: Vehicle,
        authority: Authority,
        steering: Steering,
        reporter: Reporter,
    ) -> None:
        self.settings, self.authority, self.steering = settings, authority, steering
        self.phase, self.cause = Phase.IDLE, ""
        self.flown: tuple[Array, Array] | None = None
        """The latest tick's reference and command, if it was under acceleration control."""
        self._vehicle, self._reporter = vehicle, reporter
        self._finish: Mode | None = None  # overrides `flight.finish`
        self._braked = math.inf
        self._enter(now, Phase.ENGAGING)

    @property
    def streaming(self) -> bool:
        return self.phase < Phase.LANDING

    def tick(self, now: float, sample: Sample, dt: float, jump: Jump | None) -> None:
        """Send the setpoint for this sample."""
        self.flown = None
        if jump:
            self._on_jump(now, jump)
        if self.phase > Phase.TAKEOFF and (gap := now - self.authority.last_sent) > LONGEST_STEP_S:
            self.brake(now, f"the flight loop paused for {gap:.2f} s")
        if self.phase < Phase.BRAKING:
            try:
                setpoint = self._steer(now, sample, dt)
            except Trouble as trouble:
                self.brake(now, str(trouble))
        if self.phase >= Phase.BRAKING:
            setpoint = self._standstill()
        self.authority.send(now, setpoint)
        if (reference := self.steering.reference) is not None and setpoint.acceleration is not None:
            self.flown = reference, setpoint.acceleration

    def _steer(self, now: float, sample: Sample, dt: float) -> Setpoint:
        steering, authority = self.steering, self.authority
        setpoint = steering.steer(
            now, sample, dt, self.settings, authority.expected, authority.in_control
        )
        if steering.phase is not self.phase:
            if steering.phase is Phase.FALLBACK:
                self._blame(now, steering.failure, "falling back to the plain law")
            elif steering.route.guide.reason and not self.cause:
                self._blame(now, steering.route.guide.reason, "stopping", Level.WARNING)
            self._enter(now, steering.phase)
            if self.phase is Phase.HANDOVER:
                self._hand_over(now)
        return setpoint

    def _on_jump(self, now: float, jump: Jump) -> None:
        self.steering.shift(jump.offset, jump.turn)
        moved = math.hypot(*jump.offset) > self.settings.safety.position_jump
        if not jump.followable:
            self.brake(now, jump.text)
        elif moved and self.steering.route.guide.live:  # nothing says whether its frame moved too
            self.stop(now, f"{jump.text} under a live reference", Mode.HOLD, Level.WARNING)
        else:
            self._reporter.event(now, Level.WARNING, "reset", f"{jump.text}; the path follows")

    def watch(self, now: float) -> None:
        """Look for what has failed to arrive, and keep braking while odometry is absent."""
        if now - self.authority.resumed > _CATCH_UP_S:
            self._check_streams(now)
        if self.phase is Phase.BRAKING and now > self._braked:
            self._hand_over(now)
        if self.phase >= Phase.BRAKING and now - self.authority.last_sent > _KEEP_ALIVE_S:
            self.authority.send(now, self._standstill())

    def _check_streams(self, now: float) -> None:
        vehicle = self._vehicle
        if now - vehicle.heard > vehicle.silence_limit():
            raise ControlLost("the link to the autopilot was lost")
        if now - vehicle.odometry.arrivals.last > self.settings.safety.odometry_timeout_s:
            self.brake(now, f"the odometry is {vehicle.odometry.defect}")
        if now - vehicle.statuses.last > STATUS_TIMEOUT_S:
            self.brake(now, "the autopilot's status stopped coming")

    def on_status(self, now: float, status: Status) -> None:
        statuses = self._vehicle.statuses
        if statuses.last_gap * statuses.rate > _OVERDUE_PERIODS:  # the link may have held it back
            self.authority.distrust(now)
        if not self.authority.on_status(now, status):
            return
        if status.mode is Mode.LAND:
            self._enter(now, Phase.LANDING)
        else:
            self._end(now)

    def follow_landing(self, now: float) -> None:
        """The autopilot is landing, and only watched."""
        vehicle = self._vehicle
        status = vehicle.status
        if not status.connected or now - vehicle.statuses.last > STATUS_TIMEOUT_S:
            self.release(now, "the link to the autopilot was lost")
        elif not status.armed or (vehicle.on_ground.get(now) and not vehicle.clear_of_ground):
            self._end(now)
        elif status.mode is not Mode.LAND:
            self.release(now, f"the landing was interrupted by {status.mode_name}")

    def stop(self, now: float, cause: str, finish: Mode | None, level: Level) -> None:
        """End the flight early but smoothly, in `finish` or else in `flight.finish`."""
        self._finish = finish or self._finish or self._planned_finish()
        self._blame(now, cause, "stopping", level)
        if self.phase <= Phase.TAKEOFF:
            self.brake(now, cause)
        elif self.phase < Phase.FALLBACK:
            self.steering.route.guide.stop()
        elif self.phase is Phase.HANDOVER and self.authority.wanted is not self._finish:
            self._hand_over(now)

    def fall_back(self, now: float, cause: str) -> None:
        """Give the chosen law up at the next tick."""
        if self.phase <= Phase.TAKEOFF:
            self.brake(now, cause)
        else:
            self.steering.failure = self.steering.failure or cause

    def brake(self, now: float, cause: str) -> None:
        """Send zero velocity from now on: it needs nothing of our estimate."""
        if self.phase >= Phase.BRAKING:
            return
        if not (self.authority.expected and self.authority.armed):
            raise ControlLost(cause)  # we are moving nothing, so there is nothing to stop
        self._blame(now, cause, "braking")
        self._enter(now, Phase.BRAKING)
        sample = self._vehicle.odometry.latest
        speed = math.hypot(*sample.v) if sample else math.inf
        if self._vehicle.odometry.jump and (reference := self.steering.reference) is not None:
            speed = math.hypot(*reference[1])  # the sample's own may be what jumped
        self._braked = now + min(_SHORTEST_BRAKE_S + _BRAKE_S_PER_SPEED * speed, _LONGEST_BRAKE_S)
        self.authority.send(now, self._standstill())

    def release(self, now: float, cause: str) -> None:
        self._blame(now, cause, "nothing more is sent until the next start")
        self._end(now)

    def _standstill(self) -> Setpoint:
        return Setpoint(self.steering.yaw, velocity=np.zeros(3))

    def _planned_finish(self) -> Mode:
        return Mode.LAND if self.settings.flight.finish == "land" else Mode.HOLD

    def _hand_over(self, now: float) -> None:
        mode = self._finish or (Mode.HOLD if self.cause else self._planned_finish())
        if self.steering.grounded:
            mode = Mode.LAND
        self._enter(now, Phase.HANDOVER)
        self.authority.hand_over(now, mode)

    def _end(self, now: float) -> None:
        self._enter(now, Phase.RELEASED if self.cause else Phase.DONE)

    def _blame(self, now: float, cause: str, response: str, level: Level = Level.ERROR) -> None:
        self.cause = self.cause or cause
        self._reporter.event(now, level, "fault", f"{cause}: {response}")

    def _enter(self, now: float, phase: Phase) -> None:
        if phase is not self.phase:
            self.phase = phase
            self._reporter.event(now, Level.INFO, "phase", phase.name.lower())
