"""Start the nodes as child processes, where `ros2 launch` may not be installed."""

import json
import sys
from collections.abc import Mapping
from typing import Any

CONTROLLER = "resnet_adaptive_ctrl.ros.main"
VEHICLE = "resnet_adaptive_ctrl.ros.vehicle.main"


def node_command(module: str, namespace: str, parameters: Mapping[str, Any]) -> list[str]:
    """The command line of a node whose topics, even the clock, are all under `namespace`."""
    command = [sys.executable, "-m", module, "--ros-args", "-r", f"__ns:=/{namespace}"]
    command += ["-r", f"/clock:=/{namespace.split('/')[0]}/clock"]
    for key, value in parameters.items():
        command += ["-p", f"{key}:={json.dumps(value, ensure_ascii=False)}"]
    return command
