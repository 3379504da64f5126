"""Time a step of each preset, with `State` and `Reference` built, beside the paper's authors' code.

Their code is AGPL and is no part of this project: pass the folder of a copy to time it.
"""

import argparse
import importlib
import itertools
import json
import statistics
import sys
import time
from pathlib import Path

import numpy as np

from resnet_adaptive_ctrl import Reference, State, load_controller
from resnet_adaptive_ctrl.reference.plan import prepare
from resnet_adaptive_ctrl.settings import PRESETS, load_settings

ROUNDS, CALLS = 15, 100
LARGER = ((2, 1, 16), (2, 2, 12), (4, 2, 14))  # blocks, layers, neurons


def ours(preset, overrides=None):
    """A step along the eight, close enough to it that every law is learning."""
    controller = load_controller(preset, overrides)
    curve, rng = prepare(load_settings()).curve, np.random.default_rng(0)
    level = np.array([0.0, 0.0, 0.0, 1.0])
    samples = itertools.cycle(
        [
            (*(rows[:2] + rng.normal(0, 1e-4, (2, 3))), list(rows))
            for rows in map(curve, np.arange(0, 30, 0.02))
        ]
    )

    def step():
        position, velocity, rows = next(samples)
        controller.step(State(position, velocity, level), Reference(*rows), 0.02)

    return f"{preset} ({controller.weights.size} weights)", step


def authors(folder):
    sys.path.insert(0, str(folder))
    config = {}
    for name in ("common", "resnet"):
        config |= json.loads((folder / f"configurations/config_{name}.json").read_text())
    config |= {"time_step_delta": 0.02, "final_time": 0.02 * (ROUNDS * CALLS + 2)}
    x, steps = np.random.default_rng(0).normal(size=12), itertools.count(1)
    kind = importlib.import_module("src.core.neural_network").NeuralNetwork
    network, r = kind(lambda _: x, config), np.full((3, 1), 0.01)
    return {
        "authors: Jacobian, with its forward pass": lambda: network.jacobian_raw(1),
        "authors: output and Jacobian": lambda: (network.forward_raw(1), network.jacobian_raw(1)),
        "authors: least-squares step": lambda: network.train_step(next(steps), r),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--authors", type=Path, help="folder of the authors' implementation")
    folder = parser.parse_args().authors
    keys = ("network.blocks", "network.layers", "network.neurons")
    calls = dict(map(ours, PRESETS))
    calls.update(ours("default", dict(zip(keys, shape, strict=True))) for shape in LARGER)
    calls.update(authors(folder) if folder else {})
    times = {name: [] for name in calls}
    for _, (name, call) in itertools.product(range(ROUNDS), calls.items()):  # side by side
        start = time.perf_counter()
        for _ in range(CALLS):
            call()
        times[name].append((time.perf_counter() - start) / CALLS)
    for name, seconds in times.items():
        print(f"{1e6 * statistics.median(seconds):9.1f} µs  {name}")


if __name__ == "__main__":
    main()
