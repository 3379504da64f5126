"""What has been heard from the autopilot, and when."""

import math

from .messages import Mode, Status
from .odometry import OdometryIntake
from .timing import Arrivals

STATUS_TIMEOUT_S = 2.5  # two heartbeats at MAVROS's default 1 Hz, and a little
_REPORT_TIMEOUT_S = 10.0  # estimator, landed and battery reports come at 0.5 Hz or more
_CLEAR_OF_GROUND = 0.5


class Report:
    """The latest value of a slow stream."""

    def __init__(self) -> None:
        self._value, self._time = math.nan, -math.inf

    def set(self, now: float, value: float) -> None:
        self._value, self._time = value, now

    def get(self, now: float) -> float | None:
        """The value, or None if there is no recent one."""
        return self._value if now - self._time < _REPORT_TIMEOUT_S else None


class Vehicle:
    """The aircraft as far as the flight loop knows it."""

    def __init__(self) -> None:
        self.odometry = OdometryIntake()
        self.status = Status(connected=False, armed=False, mode=Mode.OTHER)
        self.statuses = Arrivals(6)
        self.estimator_valid = Report()
        self.on_ground = Report()
        self.packs: dict[str, Report] = {}
        self.parameters: dict[str, float] = {}
        self.heard = -math.inf
        """When odometry of any quality or a status last came."""
        self._seen_ground: float | None = None

    def note_ground(self, now: float) -> None:
        """Remember the present height as the ground's if the aircraft stands on it."""
        sample, status = self.odometry.latest, self.status
        if sample and status.connected and now - self.statuses.last < STATUS_TIMEOUT_S:
            landed = self.on_ground.get(now)
            # An armed aircraft may be lifting off while the last report still says "landed".
            if (not status.armed and landed != 0) or (landed and self._seen_ground is None):
                self._seen_ground = sample.p[2]

    def shift_ground(self, rise: float) -> None:
        if self._seen_ground is not None:
            self._seen_ground += rise

    @property
    def ground(self) -> float | None:
        """The local z of the ground: as seen, else the origin's if the aircraft is above it."""
        if self._seen_ground is not None:
            return self._seen_ground
        sample = self.odometry.latest
        return 0.0 if sample and sample.p[2] > _CLEAR_OF_GROUND else None

    @property
    def clear_of_ground(self) -> bool:
        sample, ground = self.odometry.latest, self.ground
        return bool(sample and ground is not None and sample.p[2] > ground + _CLEAR_OF_GROUND)

    def airborne(self, now: float) -> bool | None:
        """Whether the aircraft flies; None if nothing tells."""
        if not self.status.armed:
            return False
        landed = self.on_ground.get(now)
        if landed == 0 or self.clear_of_ground:
            return True
        return False if landed else None

    def battery(self, now: float) -> float | None:
        """The charge of the emptiest pack."""
        charges = [pack.get(now) for pack in self.packs.values()]
        return min((charge for charge in charges if charge is not None), default=None)

    def silence_limit(self) -> float:
        """How long the autopilot may say nothing at all before the link counts as lost."""
        rate = self.statuses.rate
        return max(0.7, min(1.3 / rate, 1.3)) if rate else 1.3
