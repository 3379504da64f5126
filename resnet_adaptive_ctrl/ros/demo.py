"""Fly the real node against the simulated vehicle over ROS 2 topics, and write the report."""

import os
import subprocess
import sys
from pathlib import Path

from ..cli.main import main as command_line
from .children import CONTROLLER, VEHICLE, node_command
from .isolation import isolate

FOLDER = Path("flights")
FLIGHT = {
    "use_sim_time": True,
    "node.autostart": True,
    "node.exit_after_flight": True,
    "flight.arm": True,
    "path.seconds": 30,
    "files.logs": str(FOLDER),
}


def main() -> int:
    isolate()
    print("Flying a lap of the figure-eight in a 5 m/s wind, faster than real time.", flush=True)
    namespace, earlier = f"demo{os.getpid()}", set(FOLDER.glob("*.mcap"))
    vehicle = subprocess.Popen(
        node_command(VEHICLE, namespace, {"speed": 10}), start_new_session=True
    )
    try:
        status = subprocess.call(node_command(CONTROLLER, namespace, FLIGHT))
    except KeyboardInterrupt:
        return 130
    finally:
        vehicle.terminate()
        vehicle.wait()
    if status:
        return status
    return command_line(["report", str(max(set(FOLDER.glob("*.mcap")) - earlier))])


if __name__ == "__main__":
    sys.exit(main())
