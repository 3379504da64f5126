"""`resnet-ctrl compare`: several controllers on one flight, over several seeds."""

import time
from argparse import Namespace
from pathlib import Path

from ..analysis.comparison import PUBLISHED, reduction_table, reductions, write_comparison
from ..analysis.experiment import Trial, run_trial, summarise, table_of
from ..analysis.tables import markdown
from ..analysis.workers import open_workers
from ..reference.plan import prepare
from ..settings import PRESETS
from ..settings_file import read_settings
from .options import chosen_settings, flight_of
from .output import print_result


def run(arguments: Namespace) -> int:
    shared = chosen_settings(arguments)
    shared.pop("preset", None)
    trials = []
    for source in dict.fromkeys(arguments.presets or PRESETS):
        own = {"preset": source}
        if Path(source).suffix or Path(source).is_file():
            own = read_settings(source)
        settings, scenario = flight_of(arguments, own | shared)
        course = prepare(settings)
        name = source.lower() if source.lower() in PRESETS else source
        for seed in range(arguments.seed, arguments.seed + arguments.seeds):
            trials.append(Trial(name, settings, scenario, seed, seed == arguments.seed))
    arguments.out.mkdir(parents=True, exist_ok=True)  # fails now rather than after the flights
    with open_workers(arguments.jobs, arguments.dask) as workers:
        results = workers.map(run_trial, trials)
    if not any(result.started for result in results):
        raise ValueError(f"refused to start: {results[0].cause}")
    rows = summarise(results)
    wanted = arguments.out / time.strftime("compare-%Y%m%d-%H%M%S.html")
    page = write_comparison(
        wanted, results, rows, course.lap_s if course else None, arguments.figures
    )
    result = {
        "scenario": scenario.name,
        "controllers": {
            row.controller: {
                "flights": row.flights,
                "early_ends": row.causes,
                "rms_error_m": row.figures.rms_error,
                "figures": row.figures._asdict(),
            }
            for row in rows
        },
        "lower_error_percent": {
            name: reductions(rows, name) for name in ("paper_resnet", "default")
        },
        "published_percent": PUBLISHED,
        "report": page,
    }
    lines = [f"{markdown(table)}\n" for table in (table_of(rows), reduction_table(rows)) if table]
    lines += [f"{row.controller} ended early: {row.causes[0]}" for row in rows if row.causes]
    print_result(arguments.json, result, [*lines, f"Report: {page}"])
    return 1 if any(row.causes for row in rows) else 0
