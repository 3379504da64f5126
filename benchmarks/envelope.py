"""The default beside `pid` on airframes drawn from the envelope, and at each of its corners."""

import argparse

import numpy as np
from scenario_sets import REPORT_SEED, ROOMY, corners, scenario

from resnet_adaptive_ctrl.analysis.experiment import Trial, run_trial
from resnet_adaptive_ctrl.analysis.workers import open_workers
from resnet_adaptive_ctrl.settings import load_settings
from resnet_adaptive_ctrl.sim.airframe import random_airframe

MOST_RATE, LEAST_RATIO = 10.0, 2.0


def drawn(rng, index):
    """A lap of 15 to 30 s in up to 5 m/s of wind, which is gusty in every third flight."""
    weather = {"wind": rng.uniform(0, 5), "gust": rng.uniform(0.3, 1.5) * (index % 3 == 0)}
    return scenario(
        f"drawn {index}", random_airframe(rng), rng, rng.uniform(15, 30), **weather, seconds=30
    )


def report(title, ours, theirs):
    errors, rates = np.transpose([(r.figures.rms_error, r.figures.command_rate) for r in ours])
    ratios = np.array([result.figures.rms_error for result in theirs]) / errors
    print(f"\n{title}: {sum(result.completed for result in ours)} of {len(ours)} completed")
    print(f"RMS error: median {np.median(errors):.4f} m, worst {errors.max():.4f} m")
    print(f"Command rate: median {np.median(rates):.2f} m/s³, worst {rates.max():.2f} m/s³")
    print(
        f"pid's error over ours: median {np.nanmedian(ratios):.1f}, least {np.nanmin(ratios):.2f}"
    )
    print(f"pid ended early in {sum(not result.completed for result in theirs)}")
    for result, rate, ratio in zip(ours, rates, ratios, strict=True):
        if not result.completed or rate >= MOST_RATE or ratio < LEAST_RATIO:
            print(f"Short: {result.scenario}: rate {rate:.1f}, ratio {ratio:.2f} {result.cause}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--flights", type=int, default=1000, help="drawn airframes (1000)")
    parser.add_argument("--jobs", type=int, help="processes; by default one for each core")
    options, rng = parser.parse_args(), np.random.default_rng(REPORT_SEED)
    sets = {"Corners": corners(rng), "Drawn": [drawn(rng, i) for i in range(options.flights)]}
    with open_workers(options.jobs) as workers:
        for title, scenarios in sets.items():
            results = []
            for name in ("default", "pid"):
                settings = load_settings(name, ROOMY)
                trials = [
                    Trial(name, settings, s, REPORT_SEED + i) for i, s in enumerate(scenarios)
                ]
                results.append(workers.map(run_trial, trials))
            report(title, *results)


if __name__ == "__main__":
    main()
