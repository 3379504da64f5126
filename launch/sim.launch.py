"""The controller and the built-in simulated vehicle, on simulated time."""

from launch.actions import Shutdown
from launch_ros.actions import Node

from resnet_adaptive_ctrl.ros.launching.arguments import SIMULATION
from resnet_adaptive_ctrl.ros.launching.body import PACKAGE, describe
from resnet_adaptive_ctrl.ros.vehicle.settings import VehicleSettings
from resnet_adaptive_ctrl.schema import updated, values

ARGUMENTS = {
    "scenario": (VehicleSettings.scenario, "A scenario's name or YAML file."),
    "speed": ("1", "Simulated seconds per second, at most."),
}


def processes(stack):
    chosen = {name: stack.arguments[name] for name in ARGUMENTS}
    settings = updated(VehicleSettings(), chosen | {"link": stack.settings.link})
    vehicle = Node(
        package=PACKAGE,
        executable="vehicle",
        exec_name="vehicle",
        namespace=stack.namespace,
        parameters=[stack.parameter_file("vehicle", values(settings))],
        on_exit=Shutdown(reason="the simulated vehicle has exited"),
        **stack.supporting(),
    )
    return [vehicle, stack.controller(use_sim_time=True)]


def generate_launch_description():
    return describe(ARGUMENTS | SIMULATION, processes, simulation=True)
