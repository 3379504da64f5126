"""Settings of the flight loop."""

from dataclasses import dataclass

from ..control.settings import ControlSettings
from ..reference.settings import ReferenceSettings
from ..schema import setting


@dataclass(frozen=True)
class PhaseSettings:
    arm: bool = setting(False, "Let ~/start arm the aircraft and take off.")
    height: float = setting(2.5, "Take-off height, m.", 1.0, 120.0)
    finish: str = setting("land", "Mode to end in.", choices=("land", "hold"))


@dataclass(frozen=True)
class FlightSettings(ReferenceSettings, ControlSettings):
    flight: PhaseSettings = PhaseSettings()
