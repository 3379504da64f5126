"""What the controller's and the simulated vehicle's processes share."""

import os
import sys
from collections.abc import Callable
from typing import Any

from .isolation import without_shared_memory


def run_node(name: str, body: Callable[[Any], int]) -> int:
    """Run `body` on a new node, and return its exit status. Bad settings end in one line."""
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")  # idle threads spin, and the matrices are tiny
    os.environ.update(without_shared_memory())
    try:
        import rclpy
        from rclpy.signals import SignalHandlerOptions
    except ImportError as error:
        print(f"{name} needs ROS 2 ({error}): source it first", file=sys.stderr)
        return 2
    try:
        # rclpy's own handlers would shut the context down, and with it the way to the autopilot.
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    except Exception as error:  # its classes are private
        print(f"{name} cannot start: {error}", file=sys.stderr)
        return 2
    try:
        return body(rclpy.create_node(name, automatically_declare_parameters_from_overrides=True))
    except ValueError as error:
        print(f"{name} cannot start: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    finally:
        rclpy.try_shutdown()
