"""From the options that the flying commands share to settings and a scenario."""

import dataclasses
from argparse import Namespace
from typing import Any

import yaml

from ..schema import SettingError, specs
from ..settings import Settings, load_settings
from ..settings_file import read_settings
from ..sim.airframe import load_airframe
from ..sim.scenario import DEFAULT_SCENARIO, Scenario, load_scenario


def written_settings(arguments: Namespace) -> dict[str, Any]:
    """What `--config` holds, by key, overruled by `--set`."""
    written = read_settings(arguments.config) if arguments.config else {}
    return written | dict(map(_assignment, arguments.set))


def chosen_settings(arguments: Namespace) -> dict[str, Any]:
    """All that the user has set: `written_settings`, overruled by the options of their own."""
    chosen = written_settings(arguments)
    if arguments.track is not None:
        chosen.update({"path.kind": "track", "path.track": arguments.track})
    for key, option in (
        ("path.seconds", "seconds"),
        ("preset", "preset"),
        ("network.file", "weights"),
    ):
        if (value := getattr(arguments, option, None)) is not None:
            chosen[key] = value
    return chosen


def flight_of(arguments: Namespace, chosen: dict[str, Any]) -> tuple[Settings, Scenario]:
    """The settings as they will be flown, and the scenario."""
    chosen = {key: value for key, value in chosen.items() if key != "use_sim_time"}  # ROS 2's own
    scenario = load_scenario(arguments.scenario or DEFAULT_SCENARIO).yielding_to(chosen)
    if arguments.airframe:
        scenario = dataclasses.replace(scenario, airframe=load_airframe(arguments.airframe))
    return scenario.applied_to(load_settings(overrides=chosen)), scenario


def _assignment(text: str) -> tuple[str, Any]:
    key, equals, value = (part.strip() for part in text.replace(":=", "=", 1).partition("="))
    if not equals:
        raise SettingError(f"--set takes KEY=VALUE, not {text!r}")
    spec = specs(Settings).get(key)
    try:
        return key, value if spec and isinstance(spec.default, str) else yaml.safe_load(value)
    except (yaml.YAMLError, RecursionError):
        return key, value  # the schema says what it should have been
