"""Every preset in every held-out scenario, in the built-in simulator.

Prints the whole table, then geometric means by group and each rival's ratio to the default.
"""

import argparse
from statistics import geometric_mean

from scenario_sets import REPORT_SEED, ROOMY, groups

from resnet_adaptive_ctrl.analysis.experiment import grid, run_trial, summarise, table_of
from resnet_adaptive_ctrl.analysis.tables import markdown
from resnet_adaptive_ctrl.analysis.workers import open_workers
from resnet_adaptive_ctrl.settings import PRESETS, load_settings


def group_table(results, names, figure, scale):
    """Geometric means of one figure, with their ratios to the first controller's."""
    table = [["Group", *names]]
    for group in dict.fromkeys(result.scenario.split(":")[0] for result in results):
        inside = [result for result in results if result.scenario.startswith(group)]
        means = [
            geometric_mean(getattr(r.figures, figure) for r in inside if r.controller == name)
            for name in names
        ]
        cells = (f"{mean * scale:.4g} ({mean / means[0]:.2f}x)" for mean in means[1:])
        table.append([group, f"{means[0] * scale:.4g}", *cells])
    return markdown(table)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("presets", nargs="*", default=PRESETS)
    parser.add_argument("--airframes", type=int, default=10, help="in each group (10)")
    parser.add_argument("--seeds", type=int, default=2, help="for each scenario (2)")
    parser.add_argument("--wind", default="", help="CSV of a recorded wind: time, x, y, z in m/s")
    parser.add_argument("--jobs", type=int, help="processes; by default one for each core")
    options = parser.parse_args()
    controllers = {name: load_settings(name, ROOMY) for name in options.presets}
    sets = groups(REPORT_SEED, options.airframes, options.wind)
    scenarios = [scenario for group in sets.values() for scenario in group]
    seeds = range(REPORT_SEED, REPORT_SEED + options.seeds)
    with open_workers(options.jobs) as workers:
        results = workers.map(run_trial, grid(controllers, scenarios, seeds))
    print(markdown(table_of(summarise(results))))
    for result in results:
        if not result.completed:
            print(f"{result.controller} in {result.scenario} ended early: {result.cause}")
    scored = [result for result in results if result.figures.rms_error > 0]
    for title, figure, scale in (
        ("RMS error against the estimate, mm", "rms_error", 1e3),
        ("RMS error against the truth, mm", "true_rms_error", 1e3),
        ("RMS command rate, m/s³", "command_rate", 1),
    ):
        print(f"\n{title}\n\n{group_table(scored, list(controllers), figure, scale)}")


if __name__ == "__main__":
    main()
