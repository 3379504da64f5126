"""MAVROS and the controller on a real aircraft. Nothing arms, and nothing moves until ~/start."""

from resnet_adaptive_ctrl.ros.launching.body import describe

ARGUMENTS = {
    "fcu_url": (
        None,
        "MAVROS's address of the autopilot, or none if MAVROS or the XRCE agent runs already.",
    ),
    "gcs_url": ("", "Where MAVROS passes MAVLink on to a ground station."),
    "tgt_system": ("1", "The autopilot's MAV_SYS_ID."),
}


def processes(stack):
    given = stack.arguments
    if stack.settings.link != "mavros" or given["fcu_url"].lower() == "none":
        return [stack.controller()]
    mavros = stack.mavros(
        fcu_url=given["fcu_url"], gcs_url=given["gcs_url"], tgt_system=int(given["tgt_system"])
    )
    return [mavros, stack.controller()]


def generate_launch_description():
    return describe(ARGUMENTS, processes, simulation=False)
