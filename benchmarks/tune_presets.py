"""Search the gains of `indi`, then of `default`, in the same way and under the same demands.

    pip install cma; python benchmarks/tune_presets.py

Each minimises the geometric mean of its error over the tuning scenarios. Both must stay calm at
the envelope's slow corners and keep a delay margin there. The default must also stay below
INDI's error and command rate in gusts.
"""

import argparse

import cma
import numpy as np
from compiled_flight import CompiledFlight
from scenario_sets import ROOMY, TUNING_SEED, corners, groups

from resnet_adaptive_ctrl.control.margins import AIRCRAFT, delay_margin
from resnet_adaptive_ctrl.schema import specs, updated, values
from resnet_adaptive_ctrl.settings import Settings, load_settings

MARGIN_S, CORNER_RATE, GUST_RATE, RATE_WEIGHT, GUST_HEADROOM = 0.018, 4.0, 10.0, 0.1, 0.05


def flights(settings):
    sets = groups(TUNING_SEED)
    slow = [s for s in corners(np.random.default_rng(TUNING_SEED), 25) if s.airframe.delay_s]
    sets["corners"] = [s for s in slow if s.airframe.odometry_hz == 30][::3]
    sets["agile"] = sets.pop("agile, calm")[:2] + sets.pop("agile, steady")[2:4]
    sets["slow"] = sets.pop("slow, steady")[:4]
    return {
        name: [CompiledFlight(one, settings, seed) for seed, one in enumerate(scenarios)]
        for name, scenarios in sets.items()
    }


def flown(settings, sets):
    """The logarithms of error and command rate: a row for each flight."""
    return {name: np.log([one.figures(settings) for one in group]) for name, group in sets.items()}


def cost(settings, sets, rival):
    margin = min(delay_margin(settings, *aircraft) for aircraft in AIRCRAFT)
    logs = flown(settings, sets)
    error, rate = np.mean([logs[name].mean(axis=0) for name in ("slow", "agile", "gusts")], axis=0)
    total = error + RATE_WEIGHT * rate + 2.0 * max(1.0 - margin / MARGIN_S, 0.0)
    total += np.maximum(logs["corners"][:, 1] - np.log(CORNER_RATE), 0.0).sum()
    total += np.maximum(logs["gusts"][:, 1] - np.log(GUST_RATE), 0.0).sum()
    if rival is not None:
        total += 4.0 * np.maximum(logs["gusts"] - rival + GUST_HEADROOM, 0.0).mean(axis=0).sum()
    return total


def search(settings, prefix, sets, rival, evaluations):
    keys = [key for key in specs(Settings) if key.startswith(prefix) and key != "gains.learning"]
    start, ranges = values(settings), specs(Settings)

    def candidate(steps):
        moved = (start[key] * np.exp(step) for key, step in zip(keys, steps, strict=True))
        chosen = zip(keys, moved, strict=True)
        return updated(settings, {k: np.clip(v, ranges[k].low, ranges[k].high) for k, v in chosen})

    options = {"maxfevals": evaluations, "seed": 1, "verbose": -9, "eval_final_mean": True}
    steps, _ = cma.fmin2(
        lambda x: cost(candidate(x), sets, rival), np.zeros(len(keys)), 0.15, options
    )
    best = candidate(steps)
    print(f"cost {cost(settings, sets, rival):.3f} -> {cost(best, sets, rival):.3f}")
    print("\n".join(f"{key}: {values(best)[key]:.3g}" for key in keys), flush=True)
    return best


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--evaluations", type=int, default=400, help="for each law (400)")
    evaluations = parser.parse_args().evaluations
    sets = flights(load_settings("default", ROOMY))
    rival = search(load_settings("indi", ROOMY), "indi.", sets, None, evaluations)
    in_gusts = flown(rival, sets)["gusts"]
    ours = search(load_settings("default", ROOMY), "gains.", sets, in_gusts, evaluations)
    print("error and rate over INDI's in gusts:", np.exp(flown(ours, sets)["gusts"] - in_gusts))


if __name__ == "__main__":
    main()
