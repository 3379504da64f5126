"""Rank the presets on RotorPy's Hummingbird, a plant that this project did not write.

    pip install rotorpy; python benchmarks/rotorpy_ranking.py

The state is exact. The wind is ours, since RotorPy's Dryden gusts are far too weak.
"""

import itertools
from collections import deque

import numpy as np
from rotorpy.vehicles.hummingbird_params import quad_params
from rotorpy.vehicles.multirotor import Multirotor
from scenario_sets import ROOMY

from resnet_adaptive_ctrl import Reference, State, load_controller
from resnet_adaptive_ctrl.analysis.tables import markdown
from resnet_adaptive_ctrl.analysis.workers import open_workers
from resnet_adaptive_ctrl.reference.plan import Envelope, Stage, plan
from resnet_adaptive_ctrl.settings import load_settings
from resnet_adaptive_ctrl.sim.wind import Wind, WindField

DT, DELAY_TICKS = 0.02, 2
PRESETS = ("default", "no_network", "indi", "pid", "paper_resnet")
ATTITUDE_LOOPS = {"stock": {}, "slow": {"kp_att": 70.0, "kd_att": 20.0}}  # lag 0.09 and 0.29 s
CASES = {
    "10 s lap, calm": (10, Wind()),
    "10 s lap, 4 m/s": (10, Wind(mean=(0, 4, 0))),
    "20 s lap, gusts": (20, Wind(mean=(0, 4, 0), gust=1.2)),
}


def fly(job):
    loop, case, preset = job
    lap, wind = CASES[case]
    path = {"path.lap_s": lap, "path.seconds": 60, "path.vertical_amplitude": 0.5}
    guide = plan(load_settings(preset, path), Envelope(8, 3, 6, 4, 4), np.zeros(3), np.zeros(3), 0)
    controller, air = load_controller(preset, ROOMY), WindField(wind, np.random.default_rng(0))
    hover = np.sqrt(quad_params["mass"] * 9.81 / 4 / quad_params["k_eta"])
    state = {name: np.zeros(3) for name in ("x", "v", "w", "wind")}
    state |= {"q": np.array([0.0, 0.0, 0.0, 1.0]), "rotor_speeds": np.full(4, hover)}
    vehicle = Multirotor(quad_params | ATTITUDE_LOOPS[loop], state, "cmd_acc")
    under_way, errors, commands = deque([np.zeros(3)] * DELAY_TICKS), [], []
    for time in itertools.count(0.0, DT):
        rows = guide.advance(time, DT)
        command = controller.step(State(state["x"], state["v"], state["q"]), Reference(*rows), DT)
        if guide.stage is Stage.STOP:
            break
        if guide.stage is Stage.PATH:
            errors.append(rows[0] - state["x"])
            commands.append(command)
        under_way.append(command)
        thrust = under_way.popleft() + np.array([0.0, 0.0, 9.81])  # RotorPy's includes gravity
        for _ in range(2):  # its attitude loop runs once a step
            state["wind"] = air.at(time)
            state = vehicle.step(state, {"cmd_acc": thrust}, DT / 2)
    error, rate = (
        np.sqrt(np.sum(np.square(x), axis=1).mean())
        for x in (errors, np.diff(commands, axis=0) / DT)
    )
    return f"{1e3 * error:.1f} ({rate:.1f})"


def main():
    rows = list(itertools.product(ATTITUDE_LOOPS, CASES))
    with open_workers() as workers:
        cells = iter(workers.map(fly, [(*row, preset) for row in rows for preset in PRESETS]))
    print("RMS error in mm (RMS command rate in m/s³)\n")
    lines = [[*row, *itertools.islice(cells, len(PRESETS))] for row in rows]
    print(markdown([["Attitude loop", "Flight", *PRESETS], *lines]))


if __name__ == "__main__":
    main()
