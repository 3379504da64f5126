"""Everything about a simulated flight that is not the controller's settings."""

import dataclasses
import math
import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ..flight.settings import FlightSettings
from ..numeric import Array
from ..reference.target_paths import TARGET_PATHS, target_path
from ..schema import SettingError, setting, updated, values
from ..settings_file import read_settings
from .airframe import AIRFRAMES, Airframe, load_airframe
from .autopilot import Autopilot
from .faults import Fault
from .plant import Plant
from .wind import Wind

_Settings = TypeVar("_Settings", bound=FlightSettings)
_FOLDER = Path(__file__).parent / "scenarios"


@dataclass(frozen=True)
class Start:
    position: tuple[float, ...] = setting(
        (0.0, 0.0, 0.0), "East, north and height, m. Above 0 a pilot flies.", -1e4, 1e4, length=3
    )
    velocity: tuple[float, ...] = setting(
        (0.0, 0.0, 0.0), "What that pilot flies until Offboard, m/s.", -20.0, 20.0, length=3
    )
    yaw_deg: float = setting(0.0, "Heading from east towards north, degrees.", -360.0, 360.0)
    ground: float = setting(0.0, "The ground's z in the local frame, m.", -1e4, 1e4)


@dataclass(frozen=True)
class LinkModel:
    kind: str = setting(
        "mavros",
        "px4_msgs adds reset counters and a status at each change, and reads no parameters.",
        choices=("mavros", "px4_msgs"),
    )
    status_hz: float = setting(10.0, "Rate of the status; MAVROS's default is 1 Hz.", 0.1, 50.0)
    latency_s: float = setting(0.01, "Travel time of a status or a request, s.", 0.0, 1.0)
    speed: float = setting(1.0, "Simulated seconds per second of the loop's clock.", 0.1, 10.0)


@dataclass(frozen=True)
class PlayedTarget:
    path: str = setting("none", "How the target moves.", choices=("none", *TARGET_PATHS))
    lap_s: float = setting(20.0, "Lap time of its eight, s.", 2.0, 3600.0)
    rate_hz: float = setting(10.0, "Rate of its reports, Hz.", 1.0, 100.0)
    delay_s: float = setting(0.1, "How late they arrive, s.", 0.0, 2.0)
    noise: float = setting(0.02, "White error of its position on each axis, m.", 0.0, 5.0)
    reports_velocity: bool = setting(False, "Whether it reports its velocity too.")


@dataclass(frozen=True)
class World:
    """The parts of a scenario that are plain settings."""

    airframe: Airframe = Airframe()
    wind: Wind = Wind()
    start: Start = Start()
    link: LinkModel = LinkModel()
    target: PlayedTarget = PlayedTarget()


@dataclass(frozen=True)
class Scenario(World):
    faults: tuple[Fault, ...] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)
    """What the scenario wants of the flight's settings, such as its path, by dotted key."""
    name: str = "custom"

    def applied_to(self, settings: _Settings) -> _Settings:
        """`settings`, with the scenario's own values wherever they are still at the default."""
        wanted = {"flight.arm": self.start.position[2] <= 0.0, **self.settings}
        given, default = values(settings), values(FlightSettings())
        return updated(settings, {k: v for k, v in wanted.items() if given[k] == default[k]})

    def yielding_to(self, keys: Collection[str]) -> "Scenario":
        """The scenario without its own values for `keys`, which the user has chosen."""
        kept = {key: value for key, value in self.settings.items() if key not in keys}
        return dataclasses.replace(self, settings=kept)

    def autopilot(self, seed: int = 0) -> Autopilot:
        start = self.start
        plant = Plant(self.airframe, self.wind, seed, start.position, math.radians(start.yaw_deg))
        autopilot = Autopilot(plant, start.ground)
        autopilot.pilot_velocity = np.array(start.velocity)
        return autopilot

    def target_motion(self, seed: int = 0) -> Callable[[float], Array] | None:
        """The target's true position, velocity, ... snap in the local frame, by time."""
        if self.target.path == "none":
            return None
        curve = target_path(self.target.path, self.target.lap_s, seed)
        origin = np.zeros((5, 3))
        origin[0] = *self.start.position[:2], self.start.ground
        return lambda time: curve(max(time, 0.0)) + origin


def load_scenario(source: str | os.PathLike[str]) -> Scenario:
    """A built-in scenario by name, or a YAML file. Raises `SettingError`."""
    if str(source).lower() in SCENARIOS:
        return SCENARIOS[str(source).lower()]
    if not Path(source).suffix and not Path(source).exists():
        raise SettingError(f"{source} is neither a file nor a scenario ({', '.join(SCENARIOS)})")
    return _read(Path(source).expanduser())


def _read(path: Path) -> Scenario:
    keys = read_settings(path)
    try:
        faults = keys.pop("faults", [])
        if not isinstance(faults, list) or not all(isinstance(f, Mapping) for f in faults):
            raise SettingError("faults must be a list such as [{kind: dropout, at: 20}]")
        if any("kind" not in fault for fault in faults):
            raise SettingError("each fault needs a kind")
        wanted = {
            key.removeprefix("settings."): keys.pop(key)
            for key in list(keys)
            if key.startswith("settings.")
        }
        updated(FlightSettings(), wanted)  # names a wrong key now
        base = str(keys.pop("airframe", None) or keys.pop("airframe.base", "x500"))
        file = path.parent / Path(base).expanduser()
        airframe = load_airframe(base if base.lower() in AIRFRAMES else file)
        if isinstance(wind := keys.get("wind.file"), str) and wind:
            keys["wind.file"] = str(path.parent / Path(wind).expanduser())
        world = updated(World(airframe), keys)
        parts = {part.name: getattr(world, part.name) for part in dataclasses.fields(World)}
        listed = tuple(updated(Fault(), fault) for fault in faults)
    except SettingError as error:
        raise SettingError(f"{path}: {error}") from None
    return Scenario(**parts, faults=listed, settings=wanted, name=path.stem)


SCENARIOS = {path.stem: _read(path) for path in sorted(_FOLDER.glob("*.yaml"))}
DEFAULT_SCENARIO = "wind"
