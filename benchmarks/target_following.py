"""Error against a true target that reports its position at 10 Hz, 100 ms late.

    python benchmarks/target_following.py [--noise 0.02] [--seconds 90] [--seeds 3]

The rivals get the best of every way to be fed, chosen on the very flights that are reported:
`pid` a constant-velocity Kalman estimate of each bandwidth, both raw and through the reference
shaper; `paper_resnet` those and the adaptive estimate too. No monitor stops a rival.
"""

import argparse
import dataclasses
import math

import numpy as np

from resnet_adaptive_ctrl import Reference, State, load_controller
from resnet_adaptive_ctrl.analysis.tables import markdown
from resnet_adaptive_ctrl.analysis.workers import open_workers
from resnet_adaptive_ctrl.reference.target import TargetFeed
from resnet_adaptive_ctrl.settings import load_settings
from resnet_adaptive_ctrl.sim.plant import Plant
from resnet_adaptive_ctrl.sim.run import fly
from resnet_adaptive_ctrl.sim.scenario import load_scenario
from resnet_adaptive_ctrl.sim.target import TargetPlayer

BANDWIDTHS = (4.0, 7.0, 12.0, 24.0)
UNWATCHED = {
    "safety.max_error": 20,
    "safety.speed_margin": 10,
    "safety.saturation_s": 60,
    "safety.oscillation_accel": 10,
}
DT, SETTLE_S = 0.02, 15.0


def shaped(preset, overrides, scenario, seed):
    """Through the whole flight loop."""
    outcome = fly(load_settings(preset, overrides), scenario, seed)
    return outcome.target_rms_error if outcome.completed else math.inf, outcome.command_rate


def raw(preset, overrides, scenario, seed):
    """The filter's position and velocity go straight to the controller."""
    settings = scenario.applied_to(load_settings(preset, overrides))
    controller, feed = load_controller(preset), TargetFeed(settings)
    motion, offset = scenario.target_motion(seed), settings.target.offset
    player = TargetPlayer(motion, scenario.target, np.random.default_rng(seed))
    plant = Plant(scenario.airframe, scenario.wind, seed, offset)
    errors, commands = [], []
    for time in np.arange(0.0, SETTLE_S + settings.path.seconds, DT):
        player.play(time, time, feed, settings.target.frame)
        if not feed.problem(time):
            command = controller.step(State(*plant.estimate()), Reference(*feed.at(time)[:2]), DT)
            plant.command(None, None, command, 0.0)
            if time >= SETTLE_S:
                errors.append(math.dist(plant.position, motion(time)[0] + offset))
                commands.append(command)
        plant.advance(DT)
    rates = np.linalg.norm(np.diff(commands, axis=0), axis=1) / DT
    return math.sqrt(np.mean(np.square(errors))), math.sqrt(np.mean(rates**2))


def entrants(command_rate):
    """Preset, how it is fed in words, the function that flies it, and its settings."""
    yield (
        "default",
        "adaptive",
        shaped,
        {} if command_rate is None else {"target.command_rate": command_rate},
    )
    yield "paper_resnet", "adaptive", shaped, UNWATCHED
    for preset in ("pid", "paper_resnet"):
        for bandwidth in BANDWIDTHS:
            kalman = {"target.estimator": "constant_velocity", "target.bandwidth": bandwidth}
            for way in (raw, shaped):
                yield preset, f"Kalman {bandwidth:g} rad/s, {way.__name__}", way, kalman | UNWATCHED


def run(job):
    way, *arguments = job
    return way(*arguments)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--noise", type=float, default=0.02, help="on each axis, m")
    parser.add_argument("--seconds", type=float, default=90.0)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--command-rate", type=float, help="the default's target.command_rate")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    entries = list(entrants(arguments.command_rate))
    table = [["Target", "Controller", "Fed by", "RMS (m)", "Rate (m/s³)", "Times the default's"]]
    with open_workers(arguments.jobs) as workers:
        for name in ("target", "target_car"):
            scenario = load_scenario(name)
            target = dataclasses.replace(scenario.target, noise=arguments.noise)
            scenario = dataclasses.replace(scenario, target=target)
            jobs = [
                (way, preset, {**overrides, "path.seconds": arguments.seconds}, scenario, seed)
                for preset, _, way, overrides in entries
                for seed in range(arguments.seeds)
            ]
            means = np.reshape(workers.map(run, jobs), (-1, arguments.seeds, 2)).mean(axis=1)
            rows = [(*mean, *entrant[:2]) for mean, entrant in zip(means, entries, strict=True)]
            for preset in ("default", "pid", "paper_resnet"):
                error, rate, _, fed = min(row for row in rows if row[2] == preset)
                figures = f"{error:.3f}", f"{rate:.1f}", f"{error / rows[0][0]:.1f}"
                table.append([target.path, preset, fed, *figures])
    print(markdown(table))


if __name__ == "__main__":
    main()
