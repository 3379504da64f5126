"""Fly the safety campaign in the built-in simulator. Exits 1 on a violation or a false alarm."""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from tqdm import tqdm

from resnet_adaptive_ctrl.settings import load_settings
from resnet_adaptive_ctrl.sim.campaign import Result, fly_case


def tally(title: str, names: Iterable[str]) -> None:
    counts = Counter(names).most_common()
    print(f"{title}:", "" if counts else "none")
    for name, count in counts:
        print(f"  {count:5d}  {name}")


def report(results: list[Result], faulty: bool) -> bool:
    """Print the findings and return whether all is well."""
    print(f"\n{len(results)} {'faulted' if faulty else 'healthy'} flights")
    tally("Violations", (name for result in results for name in result.violations))
    if faulty:
        tally("Faults by phase", (phase.name for result in results for phase in result.struck))
        tally("Endings", (re.sub(r"\d[\d.]*", "N", r.cause) or "completed" for r in results))
        tally(
            "With the autopilot deaf or its estimate invalid",
            (name for result in results for name in result.excused),
        )
        print("Requests that crossed the pilot's choice:", sum(r.overruled for r in results))
        print(
            f"Slowest answer to stale odometry: {1e3 * max(r.stale_answer for r in results):.0f} ms"
        )
    else:
        print("False alarms:", sum(bool(result.alarms or result.cause) for result in results))
    bad = [r for r in results if r.violations or not r.started or (r.alarms and not faulty)]
    for result in bad:
        faults = (
            f"{f.kind} of {f.size:.2g} at {f.at:.1f} s for {f.seconds:g} s" for f in result.faults
        )
        print(f"seed {result.seed}: {result.cause}", *result.violations, *faults, sep="; ")
    return not bad


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faulted", type=int, default=2000, help="number of faulted flights")
    parser.add_argument("--healthy", type=int, default=1000, help="number of healthy flights")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--settings", default="default", help="preset or YAML file")
    parser.add_argument("--jobs", type=int, help="processes; by default one a core")
    arguments = parser.parse_args()
    settings, passed = load_settings(arguments.settings), True
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for faulty, count in ((True, arguments.faulted), (False, arguments.healthy)):
            seeds = range(arguments.first_seed, arguments.first_seed + count)
            flights = pool.map(partial(fly_case, settings, faulty=faulty), seeds, chunksize=10)
            if results := list(tqdm(flights, total=count, disable=None, leave=False)):
                passed &= report(results, faulty)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
