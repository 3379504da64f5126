"""sitl.launch.py, flying PX4's own position controller."""

import runpy
from pathlib import Path

from resnet_adaptive_ctrl.ros.launching import px4
from resnet_adaptive_ctrl.ros.launching.arguments import SIMULATION
from resnet_adaptive_ctrl.ros.launching.body import describe

HERE = Path(__file__).resolve().parent


def processes(stack):
    stack.program = {"executable": str(HERE / "stock_controller.py")}
    return runpy.run_path(str(HERE.parents[1] / "launch" / "sitl.launch.py"))["processes"](stack)


def generate_launch_description():
    return describe(px4.ARGUMENTS | SIMULATION, processes, simulation=True)
