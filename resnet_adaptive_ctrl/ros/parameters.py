"""The settings schema as ROS 2 parameters."""

from collections.abc import Callable, Mapping, Sequence
from fnmatch import fnmatchcase
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml
from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rcl_interfaces.srv import SetParameters, SetParametersAtomically
from rclpy.parameter import Parameter

from ..schema import SettingError, Spec, Value, dotted, specs, updated, values
from ..settings import Settings, load_settings
from ..settings_file import read_settings

_ROS_OWN = ("use_sim_time", "start_type_description_service", "qos_overrides.")
_READ_ONLY = ("preset", "link", "node.")


def take_overrides(node: Any) -> dict[str, Any]:
    """Return the values that the node was started with, and free their names for `declare`.

    The node must have been made with `automatically_declare_parameters_from_overrides`.
    """
    given = {
        name: parameter.value
        for name, parameter in node.get_parameters_by_prefix("").items()
        if not name.startswith(_ROS_OWN)
    }
    for name in given:
        node.undeclare_parameter(name)
    return given


def initial_settings(overrides: Mapping[str, Any], arguments: Sequence[str], name: str) -> Settings:
    """The settings for the node of full name `name`. Raises `SettingError` naming the key.

    ROS 2 silently ignores a file whose section names another node or namespace, which would fly
    without the user's limits. So the files are read here too.
    """
    chosen: dict[str, Any] = {}
    for flag, path in pairwise(arguments):
        if flag == "--params-file":
            try:
                chosen |= read_settings(path)
            except SettingError:
                if not _is_for(path, name):  # otherwise ROS 2 has picked our section from several
                    raise
    chosen = {key: value for key, value in chosen.items() if not key.startswith(_ROS_OWN)}
    return load_settings("default", chosen | dict(overrides))


def _is_for(path: str, name: str) -> bool:
    """Whether the file, which ROS 2 has parsed already, has a section that matches `name`."""
    sections = {
        "/" + key.partition(".ros__parameters.")[0].replace(".", "/").lstrip("/")
        for key in dotted(yaml.safe_load(Path(path).read_bytes()) or {})
    }
    return any(fnmatchcase(name, section.replace("/**", "*")) for section in sections - {"/**"})


def descriptor(key: str, spec: Spec) -> Any:
    described = ParameterDescriptor(
        description=spec.description, read_only=key.startswith(_READ_ONLY)
    )
    notes = ["One of " + ", ".join(spec.choices) + "."] if spec.choices else []
    if spec.low is not None and spec.high is not None:
        if isinstance(spec.default, float):
            span = FloatingPointRange(from_value=float(spec.low), to_value=float(spec.high))
            described.floating_point_range = [span]
        elif isinstance(spec.default, int):
            span = IntegerRange(from_value=int(spec.low), to_value=int(spec.high), step=1)
            described.integer_range = [span]
        else:
            notes.append(f"Each between {spec.low:g} and {spec.high:g}.")
    if not described.read_only:
        notes.append("May change in flight." if spec.live else "Refused in flight.")
    described.additional_constraints = " ".join(notes)
    return described


def _parameter(key: str, value: Value) -> Any:
    if isinstance(value, tuple):
        return Parameter(key, Parameter.Type.DOUBLE_ARRAY, list(value))
    return Parameter(key, value=value)


class Parameters:
    """Declares every setting, and hands each request to `apply` whole or not at all.

    `apply` returns the reason for refusing the new settings, or an empty string.
    """

    def __init__(self, node: Any, settings: Settings, apply: Callable[[Settings], str]) -> None:
        self.settings = settings
        self._node = node
        self._apply = apply
        known = specs(Settings)
        declarations = [
            (key, list(value) if isinstance(value, tuple) else value, descriptor(key, known[key]))
            for key, value in values(settings).items()
        ]
        node.declare_parameters("", declarations, ignore_override=True)
        # rclpy's own handlers refuse 2 for 2.0, and apply a file's values one at a time.
        handlers = {SetParameters: self._set_each, SetParametersAtomically: self._set_atomically}
        for service in node.services:
            service.callback = handlers.get(service.srv_type, service.callback)

    def _set_each(self, request: Any, response: Any) -> Any:
        response.results = [self._set(request.parameters)] * len(request.parameters)
        return response

    def _set_atomically(self, request: Any, response: Any) -> Any:
        response.result = self._set(request.parameters)
        return response

    def _set(self, messages: Sequence[Any]) -> Any:
        try:
            self._change({m.name: Parameter.from_parameter_msg(m).value for m in messages})
        except SettingError as error:
            self._node.get_logger().warning(f"parameter change refused: {error}")
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _change(self, wanted: dict[str, Any]) -> None:
        fixed = []
        for key in [key for key in wanted if key.startswith(_ROS_OWN)]:
            value = wanted.pop(key)  # unchanged if it comes from `ros2 param dump`
            if not self._node.has_parameter(key) or self._node.get_parameter(key).value != value:
                fixed.append(key)
        new, old = updated(self.settings, wanted), values(self.settings)
        changes = {key: value for key, value in values(new).items() if value != old[key]}
        if fixed := fixed + [key for key in changes if key.startswith(_READ_ONLY)]:
            raise SettingError(f"{fixed[0]} cannot change while the node runs; restart it")
        if changes:
            if reason := self._apply(new):
                raise SettingError(reason)
            self.settings = new
            self._node.set_parameters_atomically([_parameter(*item) for item in changes.items()])
