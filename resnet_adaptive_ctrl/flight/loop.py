"""The flight loop that the node and the simulator both fly. It has no ROS and no clock."""

import math
from collections.abc import Callable, Mapping, Sequence

from ..control.laws import build_controller
from ..control.margins import check_margin
from ..reference.plan import Guide, PlanError, prepare
from ..reference.target import TargetFeed
from ..schema import SettingError
from . import changes, preflight
from .authority import Authority, ControlLost
from .fence import Fence
from .flight import Flight
from .messages import Link, Mode, Odometry, Reply, Status
from .monitors import Lasting
from .record import Level, Observer, Phase
from .reporter import Reporter, tick_record
from .settings import FlightSettings
from .steering import Steering, warm_up
from .vehicle import Report, Vehicle

STALL_S = 0.5
_OVERRUNS = 5


class FlightLoop:
    """Single-threaded. `now` is a monotonic local time; `timer` measures computing time."""

    def __init__(
        self,
        settings: FlightSettings,
        link: Link,
        observers: Sequence[Observer] = (),
        timer: Callable[[], float] | None = None,
    ) -> None:
        prepare(settings)
        warm_up()
        self.settings = settings
        self.controller = build_controller(settings)
        self.target = TargetFeed(settings)
        self._link, self._timer = link, timer
        self._law_refusals = list(preflight.check_law(settings, timer))
        self._reporter, self.vehicle = Reporter(observers), Vehicle()
        self._flight: Flight | None = None
        self._overruns = Lasting()
        self._shutting_down = False

    # State

    @property
    def phase(self) -> Phase:
        return self._flight.phase if self._flight else Phase.IDLE

    @property
    def cause(self) -> str:
        """Why the latest flight is ending, or ended, early."""
        return self._flight.cause if self._flight else ""

    @property
    def active(self) -> bool:
        """A flight has started and is not over."""
        return Phase.IDLE < self.phase < Phase.DONE

    @property
    def finished(self) -> bool:
        """The latest flight is over, or after `shutdown` the process may exit."""
        return not self._streaming if self._shutting_down else self.phase >= Phase.DONE

    @property
    def guide(self) -> Guide | None:
        return self._flight.steering.route.guide if self._flight else None

    @property
    def fence(self) -> Fence | None:
        return self._flight.steering.route.fence if self._flight else None

    @property
    def rms_error(self) -> float:
        """Of the latest flight, on the path and against the estimate; NaN before the path."""
        return self._flight.steering.errors.rms if self._flight else math.nan

    @property
    def peak_error(self) -> float:
        return self._flight.steering.errors.peak if self._flight else math.nan

    @property
    def odometry_rate(self) -> float:
        return self.vehicle.odometry.arrivals.rate

    @property
    def status_rate(self) -> float:
        return self.vehicle.statuses.rate

    @property
    def _streaming(self) -> Flight | None:
        return self._flight if self._flight and self._flight.streaming else None

    def refusals(self, now: float) -> list[str]:
        """What stands against starting now."""
        return self._preflight(now)[0]

    def warnings(self, now: float) -> list[str]:
        """What is doubtful, but refuses a start only under `safety.strict`."""
        return list(preflight.doubts(now, self.vehicle, self._link, self.settings.safety))

    # Inputs

    def on_odometry(self, now: float, odometry: Odometry) -> None:
        began = self._timer() if self._timer else math.nan
        vehicle, intake = self.vehicle, self.vehicle.odometry
        vehicle.heard = now
        dt = intake.take(now, odometry, self.settings.safety)
        if dt is None or (sample := intake.latest) is None:
            return
        if intake.jump:
            vehicle.shift_ground(intake.jump.offset[2])
        if not self._act(now, Flight.tick, sample, dt, intake.jump):
            vehicle.note_ground(now)
        spent = self._timer() - began if self._timer else math.nan
        if self._overruns.add(spent > self.settings.safety.tick_budget_s, 1.0) >= _OVERRUNS:
            self._overruns.seconds = 0.0
            self._act(now, Flight.fall_back, f"ticks overrun, taking {1e3 * spent:.0f} ms")
        flown = flight.flown if (flight := self._streaming) else None
        self._reporter.record(tick_record(now, self.phase, sample, flown, self.controller, spent))

    def on_status(self, now: float, status: Status) -> None:
        vehicle = self.vehicle
        vehicle.status, vehicle.heard = status, now
        vehicle.statuses.note(now)
        if not self._act(now, Flight.on_status, status):
            vehicle.note_ground(now)

    def on_estimator(self, now: float, valid: bool) -> None:
        self.vehicle.estimator_valid.set(now, valid)
        if not valid:
            self._act(now, Flight.brake, "the estimate is no longer valid")

    def on_landed(self, now: float, on_ground: bool) -> None:
        self.vehicle.on_ground.set(now, on_ground)
        if on_ground and self.phase >= Phase.ENTRY:
            # Under velocity control PX4 no longer takes low thrust for ground contact.
            self._act(now, Flight.brake, "the autopilot reports having landed")

    def on_battery(self, now: float, fraction: float, pack: str = "") -> None:
        """A negative or NaN `fraction` means unknown."""
        if fraction >= 0.0:
            self.vehicle.packs.setdefault(pack, Report()).set(now, fraction)
            if fraction < self.settings.safety.low_battery and not self.cause:
                self._act(now, Flight.stop, f"the battery is at {fraction:.0%}", None, Level.ERROR)

    def on_autopilot_parameters(self, values: Mapping[str, float]) -> None:
        known = {name: value for name, value in values.items() if math.isfinite(value)}
        self.vehicle.parameters.update(known)

    def watchdog(self, now: float) -> None:
        """Call every 20 ms."""
        if self._flight and self._flight.phase is Phase.LANDING:
            self._flight.follow_landing(now)
        self._act(now, Flight.watch)

    # Commands

    def start(self, now: float) -> Reply:
        refusals, steering = self._preflight(now)
        if refusals or steering is None:
            self._reporter.event(now, Level.WARNING, "refusal", "; ".join(refusals))
            return Reply(False, "; ".join(refusals))
        warnings = self.warnings(now)
        for warning in warnings:
            self._reporter.event(now, Level.WARNING, "preflight", warning)
        route = steering.route
        plan = f"{route.guide.describe()}; fence: {route.fence.describe()}"
        self._reporter.event(now, Level.INFO, "plan", plan)
        if self._flight and (tracker := self._flight.steering.tracker) and tracker.diverged:
            self.reset_weights(now)
        self.controller.disengage()
        vehicle = self.vehicle
        stall_s = min(STALL_S, 0.8 * max(vehicle.parameters.get("COM_OF_LOSS_T", 1.0), 0.25))
        authority = Authority(now, self._link, vehicle.status, stall_s, self._timer)
        self._flight = Flight(now, self.settings, vehicle, authority, steering, self._reporter)
        return Reply(True, "; warning: ".join([f"starting: {plan}", *warnings]))

    def hold(self, now: float) -> Reply:
        return self._stop(now, Mode.HOLD)

    def land(self, now: float) -> Reply:
        return self._stop(now, Mode.LAND)

    def reset_weights(self, now: float) -> Reply:
        if not self.controller.weights.size:
            return Reply(False, "this controller has no weights")
        self.controller.reset_weights()
        self._reporter.event(now, Level.INFO, "weights", "the weights were reset")
        return Reply(True, "the weights were reset")

    def reconfigure(self, now: float, settings: FlightSettings) -> Reply:
        """Apply all of `settings`, or refuse them and apply none."""
        keys, flight = changes.changed(self.settings, settings), self._streaming
        if not keys:
            return Reply(True, "nothing changed")
        try:
            if flight:
                changes.check_in_flight(settings, keys, flight.steering.route.guide)
                flight.settings = settings
            else:
                check_margin(settings)
                prepare(settings)
                refusals = list(preflight.check_law(settings, self._timer))
                if changes.needs_new_controller(keys):
                    self.controller = build_controller(settings)
                if any(key.startswith(("target.", "path.kind")) for key in keys):
                    self.target = TargetFeed(settings)
                self._law_refusals = refusals
        except (SettingError, PlanError) as error:
            return Reply(False, str(error))
        self.settings = settings
        self.controller.retune(settings)
        text = ", ".join(f"{key} = {value}" for key, value in keys.items())
        self._reporter.event(now, Level.INFO, "settings", text)
        return Reply(True, text)

    def shutdown(self, now: float, cause: str) -> Reply:
        """Brake and hand over to Hold. Keep the inputs coming until `finished`."""
        self._shutting_down = True
        return Reply(True, "braking" if self._act(now, Flight.brake, cause) else "not in control")

    def _stop(self, now: float, mode: Mode) -> Reply:
        if self._act(now, Flight.stop, f"the operator asked for {mode.value}", mode, Level.INFO):
            return Reply(True, f"stopping, then {mode.value}")
        return Reply(False, f"not in control of the aircraft; select {mode.value} on the radio")

    def _act(self, now: float, action: Callable[..., object], *arguments: object) -> bool:
        """Call a method of the flight if it still commands the aircraft; say whether it did."""
        flight = self._streaming
        if flight is None:
            return False
        try:
            flight.authority.wake(now)
            try:
                action(flight, now, *arguments)
            except ControlLost:
                raise
            except Exception as error:
                if flight.phase >= Phase.BRAKING:
                    raise ControlLost(f"internal error while braking, {error!r}") from error
                flight.brake(now, f"internal error, {error!r}")
        except ControlLost as lost:
            flight.release(now, str(lost))
        return True

    def _preflight(self, now: float) -> tuple[list[str], Steering | None]:
        if self._streaming or self._shutting_down:
            return ["shutting down" if self._shutting_down else "a flight is under way"], None
        settings, vehicle = self.settings, self.vehicle
        found = [*self._law_refusals, *preflight.check_vehicle(now, vehicle, self._link, settings)]
        if settings.safety.strict:
            found += self.warnings(now)
        sample, airborne = vehicle.odometry.latest, vehicle.airborne(now)
        if sample is None or airborne is None:
            return found, None
        try:
            steering = Steering(settings, self.controller, vehicle, self.target, sample, airborne)
        except PlanError as error:
            return [*found, str(error)], None
        if steering.route.guide.live and (problem := self.target.problem(now)):
            found.append(problem)
        return found, steering
