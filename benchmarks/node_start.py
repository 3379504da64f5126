"""Time the node from its start until it listens, with and without numba's cache.

tools/run python benchmarks/node_start.py
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from tool_speed import track

from resnet_adaptive_ctrl.analysis.tables import markdown
from resnet_adaptive_ctrl.ros.children import CONTROLLER, node_command
from resnet_adaptive_ctrl.ros.isolation import isolate


def seconds_to_listen(settings, cache):
    began, environment = time.perf_counter(), os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    command = node_command(CONTROLLER, "timed", settings)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as node:
        if not any("listening" in line for line in node.stderr):
            raise RuntimeError(f"the node did not start with {settings}")
        node.kill()
        return f"{time.perf_counter() - began:.1f}"


def main():
    isolate()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cases = {
            "`paper_resnet`": {"preset": "paper_resnet"},
            "`default`": {},
            "`default`, a live target": {"path.kind": "target"},
            "`default`, a track of a million rows": track(folder, 10**6),
        }
        table = [["Settings", "First start (s)", "Later starts (s)"]]
        for number, (case, settings) in enumerate(cases.items()):
            cache = folder / f"cache{number}"
            table.append([case, *(seconds_to_listen(settings, cache) for _ in range(2))])
    print(markdown(table))


if __name__ == "__main__":
    main()
