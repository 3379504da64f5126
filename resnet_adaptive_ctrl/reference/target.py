"""What is heard of a live target or from a planner, checked and turned into a prediction."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..numeric import Array
from .estimator import Estimator, adaptive_bank, constant_velocity_bank
from .planned import Planned
from .settings import FARTHEST, ReferenceSettings

MAX_POINTS = 10_000
_SETTLE_S, _SETTLE_SAMPLES = 0.5, 4  # before an estimate is followed or gates samples
_SHORTEST_STEP_S = 0.004
_GLITCH_S = 0.15  # samples that stay astray for longer are a jump
_SMALLEST_STEP = 0.15  # m
_SCATTERS = 4.0
_SURPRISE = 3.0  # m/s² that a target may add unseen between samples
_FASTEST = 100.0  # m/s


class TargetFeed:
    """Takes samples on the flight loop's thread, and never raises. `now` is the loop's clock.

    A sample's `age` is how old it was on arrival, or None if that is unknown.
    """

    def __init__(self, settings: ReferenceSettings) -> None:
        self.name = "planner" if settings.path.kind == "planner" else "target"
        self._kind = settings.path.kind  # on any other path, samples are ignored
        self.breaks = 0  # counts the faults after which a flight must not follow on
        self.fault = ""  # the last of them
        self._settings = target = settings.target
        self._offset = np.array(target.offset) * (self.name == "target")
        self._banks = [constant_velocity_bank(target.bandwidth)] * 2
        if target.estimator == "adaptive":
            self._banks = [adaptive_bank(False), adaptive_bank(True)]
        self._source: Estimator | Planned | None = None
        self._previous: Estimator | Planned | None = None  # holds until a plan begins
        self._complaint = f"no {self.name} has been heard"
        self._astray = math.inf  # since when
        self._heard = -math.inf

    def observe(
        self,
        now: float,
        age: float | None,
        frame: str,
        position: ArrayLike,
        velocity: ArrayLike | None = None,
    ) -> None:
        """Take one sample of the target."""
        if self._kind == "target" and (rows := self._rows(frame, position, velocity)):
            self._estimate(now, self._stamp(now, age), [row[0] for row in rows])

    def follow(
        self,
        now: float,
        age: float | None,
        frame: str,
        times: ArrayLike,
        positions: ArrayLike,
        velocities: ArrayLike | None = None,
        accelerations: ArrayLike | None = None,
    ) -> None:
        """Take a planner's points, which replace its earlier ones. `times` count from the stamp."""
        if self._kind != "planner":
            return
        if not (rows := self._rows(frame, positions, velocities, accelerations)):
            return
        due = self._stamp(now, age) + np.ravel(times)
        if len(due) != len(rows[0]) or not (np.diff(due, prepend=-math.inf) > 1e-4).all():
            self._break("the planner's times do not rise from point to point")
        elif len(due) == 1:
            self._estimate(now, float(due[0]), [row[0] for row in rows])
        else:
            self._replan(now, Planned(due, rows))

    def problem(self, now: float | None = None) -> str:
        """Why there is nothing to follow at `now` (by default at the last message), or ""."""
        source = self._source
        if source is None:
            return self._complaint
        if (silence := (self._heard if now is None else now) - source.time) > self._timeout:
            return f"the {self.name} is lost: nothing new for {silence:.1f} s"
        return "" if self._settled else f"the {self.name} has not been heard for long enough"

    def at(self, now: float | None = None) -> Array:
        """Where to be, with its derivatives, in the local frame. There must be no `problem`."""
        assert self._source
        now = self._heard if now is None else now
        source = self._previous if self._previous and now < self._source.began else self._source
        motion = source.at(now)
        motion[0] += self._offset
        return motion

    @property
    def _timeout(self) -> float:
        return self._settings.timeout_s + self._settings.latency_s

    @property
    def _settled(self) -> bool:
        source = self._source
        if isinstance(source, Estimator):
            return source.samples >= _SETTLE_SAMPLES and source.time - source.began >= _SETTLE_S
        return source is not None

    def _stamp(self, now: float, age: float | None) -> float:
        known = age is not None and math.isfinite(age)
        return now - self._settings.latency_s - (age if known and age else 0.0)

    def _rows(self, frame: str, *given: ArrayLike | None) -> list[Array]:
        """Positions and as many of their derivatives as are usable, each shaped (n, 3)."""
        wanted = self._settings.frame
        if frame.strip("/") not in ("", wanted.strip("/")):
            self._break(f"the {self.name} comes in frame {frame!r}, not {wanted!r} (target.frame)")
            return []
        rows: list[Array] = []
        for row, largest in zip(given, (FARTHEST, _FASTEST, _FASTEST), strict=False):
            values = np.array(() if row is None else row, float).reshape(-1, 3)
            if not len(values) or not (np.abs(values) < largest).all():
                break
            if rows and len(values) != len(rows[0]):
                break
            rows.append(values)
        if not rows:
            self._complaint = f"the {self.name}'s position is missing, not finite or absurd"
        elif len(rows[0]) > MAX_POINTS:
            self._break(f"the planner sent more than {MAX_POINTS:,} points at once")
            return []
        return rows

    def _estimate(self, now: float, time: float, rows: list[Array]) -> None:
        if abs(now - time) > self._timeout:
            self._complaint = (
                f"the {self.name}'s samples are {now - time:.1f} s old; check its clock"
            )
            return
        source, self._heard = self._source, now
        if source and time - source.time > self._timeout:
            self._break(f"the {self.name} was lost for {time - source.time:.1f} s")
        elif isinstance(source, Planned):  # single points take over from a plan
            self._break("the planner changed from trajectories to single points")
        elif (
            source
            and time - source.time >= _SHORTEST_STEP_S
            and self._plausible(source, time, rows[0])
        ):
            source.update(time, rows)
        if self._source is None:
            self._source = Estimator(self._banks[len(rows) > 1], time, rows[0])

    def _plausible(self, source: Estimator, time: float, position: Array) -> bool:
        """Ignores a glitch, breaks at a jump, and keeps a small step from looking like speed."""
        dt = time - source.time
        miss = position - source.at(time)[0]
        size = math.hypot(*miss)
        usual = _SCATTERS * source.scatter + _SURPRISE * dt**2
        if not self._settled:
            usual = _FASTEST / 4 * dt + self._settings.jump
        if size > usual + self._settings.jump:
            self._astray = min(self._astray, time)
            if time - self._astray > _GLITCH_S:
                self._break(f"the {self.name} jumped by {size:.1f} m")
            return False
        self._astray = math.inf
        if size > usual + _SMALLEST_STEP:
            source.move(miss * (1 - usual / size))
        return True

    def _replan(self, now: float, plan: Planned) -> None:
        if now - plan.time > self._timeout:
            self._complaint = (
                f"the plan ended {now - plan.time:.1f} s ago; check the planner's clock"
            )
            return
        if old := self._source:
            joint = max(now, plan.began)
            if self.problem(now):
                self._break(self.problem(now))
            elif (size := math.dist(old.at(joint)[0], plan.at(joint)[0])) > self._settings.jump:
                self._break(f"the planner jumped by {size:.1f} m")
            elif now >= old.began:
                self._previous = old
        self._source, self._heard = plan, now

    def _break(self, fault: str) -> None:
        self.breaks += 1
        self.fault = self._complaint = fault
        self._source = self._previous = None
        self._astray = math.inf
