"""The simulated vehicle's process."""

import signal
import sys
from typing import Any

from ..process import run_node


def _simulate(node: Any) -> int:
    from ...schema import updated
    from ..parameters import take_overrides
    from .settings import VehicleSettings
    from .world import World

    world = World(node, updated(VehicleSettings(), take_overrides(node)))
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: world.stop())
    world.run()
    return 0


def main() -> int:
    return run_node("vehicle", _simulate)


if __name__ == "__main__":
    sys.exit(main())
