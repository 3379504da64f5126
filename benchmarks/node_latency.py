"""Time the real node from odometry in to setpoint out, on the wall clock, over real DDS.

    tools/run python benchmarks/node_latency.py
    tools/run python benchmarks/node_latency.py --seconds 600 --busy-cores 1

The simulated vehicle runs in this process and times each answer from just before it publishes
the odometry until the setpoint is in its hands, so both trips through DDS are included.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

from resnet_adaptive_ctrl.ros.children import CONTROLLER, node_command
from resnet_adaptive_ctrl.ros.isolation import isolate
from resnet_adaptive_ctrl.ros.process import run_node
from resnet_adaptive_ctrl.sim.scenario import load_scenario

_SETTLE_S = 15.0  # take-off and entry


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def measure(node: Any, options: argparse.Namespace, controller: int) -> dict[str, float]:
    from resnet_adaptive_ctrl.ros.vehicle.settings import VehicleSettings
    from resnet_adaptive_ctrl.ros.vehicle.world import World

    played = VehicleSettings(scenario=options.scenario, link=options.link, aircraft="timed")
    world = World(node, played)
    (face,) = world.faces
    publish, note_answer = face.odometry.publish, face.note_answer
    sent, answers, cpu = [0.0], [], []

    def timed_publish(message: Any) -> None:
        sent[0] = time.perf_counter()
        publish(message)
        flown = face.simulation.autopilot.time - face.simulation.started
        if flown > _SETTLE_S + len(cpu) * options.seconds:
            cpu.append((sent[0], cpu_seconds(controller)))
            if len(cpu) == 2:
                world.stop()

    def timed_answer(stamp: float) -> None:
        if cpu:
            answers.append((time.perf_counter(), sent[0]))
        note_answer(stamp)

    face.odometry.publish, face.note_answer = timed_publish, timed_answer  # type: ignore[method-assign]
    world.run()
    came, went = 1e3 * np.array(answers).T
    wall, used = np.diff(cpu, axis=0)[0]
    return {
        "median_ms": np.median(came - went),
        "p99_ms": np.percentile(came - went, 99),
        "longest_gap_ms": np.diff([*came, 1e3 * cpu[1][0]]).max(),
        "setpoint_hz": len(came) / wall,
        "percent_of_a_core": 100 * used / wall,
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60.0)
    parser.add_argument("--busy-cores", type=int, default=0)
    parser.add_argument("--link", default="mavros", choices=("mavros", "px4_msgs"))
    parser.add_argument("--preset", default="default")
    parser.add_argument("--scenario", default="wind", help="its target, if any, is followed")
    options = parser.parse_args()
    isolate()
    with tempfile.TemporaryDirectory() as logs:
        settings = {"preset": options.preset, "link": options.link, "files.logs": logs}
        settings |= {"node.autostart": True, "flight.arm": True, "path.seconds": 86400}
        if load_scenario(options.scenario).target.path != "none":
            settings["path.kind"] = "target"
        commands = [node_command(CONTROLLER, "timed", settings)]
        commands += [[sys.executable, "-c", "while True: pass"]] * options.busy_cores
        children = [subprocess.Popen(command) for command in commands]

        def report(node: Any) -> int:
            figures = measure(node, options, children[0].pid)
            print(json.dumps({key: round(float(value), 2) for key, value in figures.items()}))
            return 0

        try:
            return run_node("vehicle", report)
        finally:
            for child in children:
                child.kill()
                child.wait()


if __name__ == "__main__":
    sys.exit(main())
