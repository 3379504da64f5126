"""Every setting of a flight, and the presets."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .flight.settings import FlightSettings
from .node_settings import NodeSettings
from .schema import SettingError, dotted, setting, specs, updated
from .settings_file import read_settings

_PRESET_FOLDER = Path(__file__).parent / "presets"
PRESETS = tuple(sorted(path.stem for path in _PRESET_FOLDER.glob("*.yaml")))


@dataclass(frozen=True)
class Settings(NodeSettings, FlightSettings):
    """The whole schema: what the node declares and the command line reads."""

    preset: str = setting(
        "default", "Controller preset that the other settings start from.", choices=PRESETS
    )


def load_settings(
    source: str | os.PathLike[str] = "default", overrides: Mapping[str, Any] | None = None
) -> Settings:
    """Return a preset or a YAML file's settings, with `overrides` on top.

    The `preset` key, in the file or among the overrides, chooses what the rest is applied to.
    """
    if str(source).lower() in PRESETS:
        chosen: dict[str, Any] = {"preset": source}
    elif Path(source).suffix or Path(source).exists():
        chosen = read_settings(source)
        chosen.pop("use_sim_time", None)  # ROS 2's own
    else:
        raise SettingError(f"{source} is neither a file nor a preset ({', '.join(PRESETS)})")
    chosen.update(dotted(overrides or {}))
    preset = specs(Settings)["preset"].coerce("preset", chosen.get("preset", "default"))
    return updated(Settings(), read_settings(_PRESET_FOLDER / f"{preset}.yaml") | chosen)
