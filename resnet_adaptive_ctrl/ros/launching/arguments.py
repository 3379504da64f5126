"""The launch arguments that every launch file takes, and the settings that they make."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from ...schema import SettingError, specs
from ...settings import Settings, load_settings
from ...settings_file import NODE_NAME, read_settings

COMMON = {
    "config": ("", "YAML file of settings. Any setting is also an argument: path.lap_s:=12."),
    "preset": ("", "Controller preset."),
    "path": ("", "What to follow: eight, circle, hover, waypoints, track, target or planner."),
    "track": ("", "CSV file of time, x, y, z to fly."),
    "seconds": ("", "Time on the path, s."),
    "link": ("", "mavros (the default) or px4_msgs."),
    "namespace": ("", "Namespace of this aircraft."),
    "name": (NODE_NAME, "Name of the controller's node."),
    "rviz": ("false", "Show the paths in RViz."),
}
SIMULATION = {
    "autostart": ("true", "Take off, fly, land and exit. With false, wait for ~/start."),
}
_SHORT_FOR = {
    "preset": "preset",
    "path": "path.kind",
    "track": "path.track",
    "seconds": "path.seconds",
    "link": "link",
}


def switched_on(arguments: Mapping[str, str], name: str) -> bool:
    text = arguments[name].lower()
    if text not in ("true", "false", "1", "0"):
        raise SettingError(f"{name} must be true or false, not {arguments[name]!r}")
    return text in ("true", "1")


def parsed(group: type, key: str, text: str) -> Any:
    """An argument's text as a value for the setting `key` of `group`."""
    spec = specs(group).get(key)
    if spec is None or isinstance(spec.default, str):
        return text
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError:
        return text  # the schema says what was wanted


def choose_settings(arguments: Mapping[str, str], folder: Path, simulation: bool) -> Settings:
    """The preset, then our YAML in `folder`, a scenario's, the user's, and the arguments."""
    chosen = read_settings(folder / ("simulation.yaml" if simulation else "astro.yaml"))
    if simulation:
        autostart = switched_on(arguments, "autostart")
        chosen |= {"node.autostart": autostart, "node.exit_after_flight": autostart}
    if simulation and "scenario" in arguments:
        from ...sim.scenario import load_scenario

        chosen |= load_scenario(arguments["scenario"]).settings
    if arguments["config"]:
        chosen |= read_settings(arguments["config"])
        chosen.pop("use_sim_time", None)
    if arguments["track"]:
        chosen["path.kind"] = "track"
    given = {key: arguments[name] for name, key in _SHORT_FOR.items() if arguments[name]}
    given |= {key: text for key, text in arguments.items() if "." in key}
    chosen |= {key: parsed(Settings, key, text) for key, text in given.items()}
    if not simulation:  # whatever a file carried over from simulation says
        chosen |= {"flight.arm": False, "node.autostart": False}
    return load_settings("default", chosen)
