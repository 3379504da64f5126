"""The node as tests run it: it owns up to compiling once it runs, and SIGUSR1 breaks it."""

import signal
import sys

from numba.core.dispatcher import Dispatcher

from resnet_adaptive_ctrl.ros import main, running

LATE = "compiled while running:"


def run(runner, run=running.Runner.run, compile=Dispatcher.compile):
    def owning_up(kernel, signature):
        print(LATE, kernel, signature, flush=True)
        return compile(kernel, signature)

    Dispatcher.compile = owning_up
    return run(runner)


def break_the_odometry(*_):
    del sys.modules["resnet_adaptive_ctrl.ros.links.mavros"].read_odometry


if __name__ == "__main__":
    running.Runner.run = run
    signal.signal(signal.SIGUSR1, break_the_odometry)
    sys.exit(main.main())
