"""Time and memory of the command line, and of the reference in a tick.

    python benchmarks/tool_speed.py [--tune]

Each command runs in a process of its own, after one short flight has compiled the kernels.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from resnet_adaptive_ctrl.analysis.tables import markdown
from resnet_adaptive_ctrl.reference.plan import Envelope, plan, prepare
from resnet_adaptive_ctrl.reference.target import TargetFeed
from resnet_adaptive_ctrl.settings import load_settings

EIGHT = prepare(load_settings()).curve
ENVELOPE = Envelope(8.0, 3.0, 5.6, 4.0, 3.6)
HEIGHT = np.array([0.0, 0.0, 2.5])


def command(line, folder):
    """Wall time, CPU time and peak memory."""
    start = time.perf_counter()
    arguments = [sys.executable, "-m", "resnet_adaptive_ctrl.cli", *line.split()]
    process = subprocess.Popen(arguments, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    figures = [*(f"{s:.2f}" for s in seconds), f"{usage.ru_maxrss / 1024:.0f}"]
    return [f"`{line}`", *figures, str(process.returncode)]


def commands(folder, tune):
    command("fly --seconds 1", folder)
    lines = ["--help", "fly --seconds 360", "fly --seconds 3600 --no-report --out hour"]
    table = [["Command", "Wall (s)", "CPU (s)", "Memory (MB)", "Exit status"]]
    table += [command(line, folder) for line in lines]
    next(folder.glob("hour/*.mcap")).rename(folder / "hour.mcap")
    lines = ["report hour.mcap", "identify hour.mcap"] + ["tune --airframe astro"] * tune
    print(markdown(table + [command(line, folder) for line in lines]))
    sizes = [(folder / name).stat().st_size / 1e6 for name in ("hour.mcap", "hour.html")]
    print("\nThe hour's log has {:.1f} MB and its report {:.2f} MB.\n".format(*sizes))


def track(folder, rows):
    times, path = np.arange(rows) / 100, folder / f"{rows}.csv"
    points = EIGHT(times)[:, 0] + HEIGHT + np.random.default_rng(0).normal(0, 0.02, (rows, 3))
    np.savetxt(path, np.c_[times, points], "%.4f", ",", header="t,x,y,z")
    return {"path.kind": "track", "path.track": str(path)}


def reference(name, overrides):
    """CPU time to prepare, to plan, and for a tick; a target reports at every fifth tick."""
    settings, rng = load_settings("default", overrides), np.random.default_rng(0)
    feed = TargetFeed(settings)
    reports = EIGHT(np.arange(-50, 2000) * 0.02)[:, 0] + rng.normal(0, 0.02, (2050, 3))
    marks = [time.process_time()]
    prepare(settings)
    marks.append(time.process_time())
    for tick in range(-50, 0, 5):
        feed.observe(tick * 0.02, 0.0, "map", reports[tick + 50])
    marks.append(time.process_time())
    guide = plan(settings, ENVELOPE, HEIGHT, np.zeros(3), 0.0, feed)
    marks.append(time.process_time())
    for tick in range(2000):
        if guide.live and tick % 5 == 0:
            feed.observe(tick * 0.02, 0.0, "map", reports[tick + 50])
        guide.advance(tick * 0.02, 0.02)
    prepared, _, planned, ticks = np.diff([*marks, time.process_time()])
    return [name, f"{prepared:.2f}", f"{1e3 * planned:.1f}", f"{1e6 * ticks / 2000:.0f}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tune", action="store_true", help="also time a whole search")
    tune = parser.parse_args().tune
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        commands(folder, tune)
        table = [
            ["Reference", "Prepare (s)", "Plan (ms)", "Mean tick (µs)"],
            reference("eight", {"path.lap_s": 20}),
            reference("track of 5,000 rows", track(folder, 5000)),
            reference("track of a million rows", track(folder, 10**6)),
            reference("target at 10 Hz", {"path.kind": "target"}),
        ]
        print(markdown(table))


if __name__ == "__main__":
    main()
