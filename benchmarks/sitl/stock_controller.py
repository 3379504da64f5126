#!/usr/bin/env python3
"""The node, but handing PX4's own position controller the reference in place of a command."""

import sys
from typing import Any

import numpy as np

from resnet_adaptive_ctrl.flight.messages import Setpoint
from resnet_adaptive_ctrl.ros.node import ControllerNode
from resnet_adaptive_ctrl.ros.process import run_node
from resnet_adaptive_ctrl.ros.running import Runner


def fly(node: Any) -> int:
    controller = ControllerNode(node, sys.argv)
    loop: Any = controller.loop
    link: Any = controller.link
    send, wanted = link.send, {}

    def step(state: Any, reference: Any, dt: float) -> Any:
        here = loop.vehicle.odometry.latest.position  # the law's are relative to the path's centre
        wanted["position"] = here + reference.position - state.position
        wanted["velocity"] = reference.velocity
        return np.array(reference.acceleration)

    def send_reference(setpoint: Setpoint) -> None:
        ours = setpoint.position is None and setpoint.velocity is None
        send(setpoint._replace(**wanted) if ours else setpoint)

    loop.controller.step, link.send = step, send_reference
    return Runner(controller).run()


sys.exit(run_node("resnet_adaptive_ctrl", fly))
