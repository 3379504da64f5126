"""An installed PX4 in simulation, MAVROS or the XRCE agent, and the controller."""

import tempfile
from pathlib import Path

from launch.actions import ExecuteProcess, LogInfo, Shutdown

from resnet_adaptive_ctrl.ros.launching import px4
from resnet_adaptive_ctrl.ros.launching.arguments import SIMULATION, switched_on
from resnet_adaptive_ctrl.ros.launching.body import describe


def processes(stack):
    logs = Path(stack.settings.files.logs).expanduser().resolve()
    logs.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="px4-", dir=logs))
    process = px4.px4_process(stack.arguments, folder, switched_on(stack.arguments, "headless"))
    autopilot = ExecuteProcess(
        cmd=process.command,
        name="px4",
        on_exit=Shutdown(reason="PX4 has exited"),
        **stack.supporting(**process.environment),
    )
    if stack.settings.link == "mavros":
        bridge = stack.mavros("mavros_sitl.yaml", fcu_url="udp://127.0.0.1:14540@127.0.0.1:14580")
    else:
        command = ["MicroXRCEAgent", "udp4", "-p", "8888", "-v", "2"]
        bridge = ExecuteProcess(cmd=command, name="agent", **stack.supporting())
    return [LogInfo(msg=f"PX4's own log goes to {folder}"), autopilot, bridge, stack.controller()]


def generate_launch_description():
    return describe(px4.ARGUMENTS | SIMULATION, processes, simulation=True)
