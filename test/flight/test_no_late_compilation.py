"""Run as a script, this flies in a fresh process and prints each kernel first used after start."""

import gc
import subprocess
import sys

from flight_helpers import PX4_MSGS, Rig
from numba.core.dispatcher import Dispatcher

from resnet_adaptive_ctrl.flight.record import Phase


def compiled():
    kernels = [found for found in gc.get_objects() if issubclass(type(found), Dispatcher)]
    return {
        f"{kernel.py_func.__name__}{types}" for kernel in kernels for types in kernel.signatures
    }


def fly(scenario):
    rig = Rig(scenario=scenario, link=PX4_MSGS)
    rig.plant.advance(0.01)
    ready = compiled()
    rig.tracking(then=1.0).autopilot.reset_estimate(position=(0.1, 0.0, 0.0))
    rig.loop.reset_weights(rig.now)
    rig.run(0.5)
    rig.loop.hold(rig.now)
    rig.run(0.2)
    rig.loop.controller.step = None
    rig.reach(Phase.FALLBACK).end()
    return compiled() - ready


def test_no_kernel_is_compiled_or_loaded_once_the_loop_is_built():
    result = subprocess.run([sys.executable, __file__], capture_output=True, text=True)
    assert result.stdout == "[]\n", result.stderr


if __name__ == "__main__":
    print(sorted(fly("wind") | fly("target")))
