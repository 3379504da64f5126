"""Decide whether new settings may replace those in force."""

from typing import cast

from ..control.margins import check_margin
from ..control.settings import ControlSettings
from ..reference.guide import Guide
from ..schema import SettingError, Value, specs, values
from .route import envelope
from .settings import FlightSettings

_LAW = specs(cast(type, ControlSettings))


def changed(old: FlightSettings, new: FlightSettings) -> dict[str, Value]:
    """The new value of each key that differs."""
    before = values(old)
    return {key: value for key, value in values(new).items() if before.get(key) != value}


def needs_new_controller(keys: dict[str, Value]) -> bool:
    """Whether a setting of the law changed that a running controller cannot take up."""
    return any(key in _LAW and not _LAW[key].live for key in keys)


def check_in_flight(settings: FlightSettings, keys: dict[str, Value], guide: Guide) -> None:
    """Raise `SettingError` with the reason if the change must wait until after the flight."""
    kind: type = type(settings)
    for key in keys:
        if not specs(kind)[key].live:
            why = "the network's shape and start are" if key.startswith("network.") else "it is"
            raise SettingError(f"{key} cannot change in flight: {why} fixed when the flight begins")
    allowed = envelope(settings.limits)
    if any(key.startswith("limits.") for key in keys) and allowed.slowdown(guide.peaks) > 1.0001:
        raise SettingError(f"the path being flown needs {allowed.excess(guide.peaks)}")
    if keys.keys() & _LAW.keys():
        check_margin(settings)
