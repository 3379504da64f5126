"""The one launch body of simulation and hardware."""

import atexit
import shlex
import shutil
import sys
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import yaml
from ament_index_python import get_package_share_directory
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node

from launch import LaunchDescription

from ...schema import values
from ..isolation import localhost_only, without_shared_memory
from . import outlive
from .arguments import COMMON, choose_settings, switched_on

PACKAGE = "resnet_adaptive_ctrl"
# Should the launch process die, its children hear of it, and the controller stops the aircraft.
_TIED = ["setpriv", "--pdeathsig", "TERM"]
_PATIENCE = {"sigterm_timeout": "20", "sigkill_timeout": "10"}  # time to brake and hand over


class Stack:
    """Makes the processes of one launch."""

    def __init__(self, arguments: Mapping[str, str], simulation: bool) -> None:
        self.arguments = arguments
        self.config = Path(get_package_share_directory(PACKAGE)) / "config"
        self.settings = choose_settings(arguments, self.config, simulation)
        self.namespace = arguments["namespace"].strip("/")
        self.folder = Path(tempfile.mkdtemp(prefix=f"{PACKAGE}-"))
        atexit.register(shutil.rmtree, self.folder, ignore_errors=True)
        self.environment = localhost_only() if simulation else without_shared_memory()
        self.program = {"package": PACKAGE, "executable": "controller"}
        self._lock = self.folder / "controller.lock"

    def supporting(self, **environment: str) -> dict[str, Any]:
        """Options for a process that the controller needs until it has stopped the aircraft."""
        guard = [*_TIED, sys.executable, "-m", outlive.__name__, str(self._lock)]
        return {
            "prefix": shlex.join(guard),
            "additional_env": self.environment | environment,
            "output": "screen",
            **_PATIENCE,
        }

    def parameter_file(self, name: str, parameters: Mapping[str, Any]) -> str:
        """A file, because launch_ros would guess the types of a dictionary's values anew."""
        path = self.folder / f"{name}.yaml"
        path.write_text(yaml.safe_dump({"/**": {"ros__parameters": dict(parameters)}}), "utf-8")
        return str(path)

    def controller(self, use_sim_time: bool = False) -> Any:
        chosen = {
            key: list(value) if isinstance(value, tuple) else value
            for key, value in values(self.settings).items()
            if value != ()  # ROS 2 cannot read an empty list
        }
        return Node(
            **self.program,
            exec_name="controller",
            name=self.arguments["name"],
            namespace=self.namespace,
            parameters=[self.parameter_file("controller", chosen | {"use_sim_time": use_sim_time})],
            prefix=shlex.join([*_TIED, "flock", "--shared", "--no-fork", str(self._lock)]),
            additional_env=self.environment,
            output="screen",
            on_exit=Shutdown(reason="the controller has exited"),
            **_PATIENCE,
        )

    def mavros(self, *files: str, **parameters: Any) -> Any:
        prefix = self.settings.node.mavros_prefix
        namespace = prefix if prefix.startswith("/") else f"{self.namespace}/{prefix}".strip("/")
        logger = namespace.strip("/").replace("/", ".")
        return Node(
            package="mavros",
            executable="mavros_node",
            exec_name="mavros",
            namespace=namespace,
            parameters=[
                *(str(self.config / file) for file in ("mavros.yaml", *files)),
                self.parameter_file("mavros", parameters),
            ],
            # These two warn of each heartbeat's acknowledgement and each parameter that PX4 lacks.
            ros_arguments=[
                word for plugin in ("cmd", "param") for word in _errors_only(f"{logger}.{plugin}")
            ],
            **self.supporting(),
        )

    def rviz(self) -> list[Any]:
        if not switched_on(self.arguments, "rviz"):
            return []
        ours = "/".join(filter(None, (self.namespace, self.arguments["name"])))
        return [
            Node(
                package="rviz2",
                executable="rviz2",
                arguments=["-d", str(self.config / "paths.rviz"), "-f", self.settings.target.frame],
                remappings=[
                    (f"/{PACKAGE}/{topic}", f"/{ours}/{topic}")
                    for topic in ("reference_path", "flown_path")
                ],
                additional_env=self.environment,
            )
        ]


def _errors_only(logger: str) -> tuple[str, str]:
    return "--log-level", f"{logger}:=error"


def describe(
    own_arguments: Mapping[str, tuple[str | None, str]],
    processes: Callable[[Stack], list[Any]],
    *,
    simulation: bool,
) -> Any:
    """A launch description. An argument is (default, description); None makes it required."""

    def start(context: Any) -> list[Any]:
        stack = Stack(context.launch_configurations, simulation)
        return processes(stack) + stack.rviz()

    declarations = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in {**own_arguments, **COMMON}.items()
    ]
    return LaunchDescription([*declarations, OpaqueFunction(function=start)])
