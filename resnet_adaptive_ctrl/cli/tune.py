"""`resnet-ctrl tune`: gains for an airframe and a path, as a file for the node."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import yaml

from ..analysis.files import create_new
from ..analysis.tables import Quantity, lines_of, markdown
from ..analysis.tuning import present_gains, tune
from ..analysis.tuning_flights import Problem
from ..analysis.workers import open_workers
from ..schema import values
from .options import chosen_settings, flight_of, written_settings
from .output import print_result

_SECONDS = 30.0
_ROWS = (
    Quantity("RMS error (m)", "rms_error", 1, 4),
    Quantity("Against the truth (m)", "true_rms_error", 1, 4),
    Quantity("Command rate (m/s³)", "command_rate", 1, 2),
    Quantity("Delay margin (ms)", "delay_margin", 1e3, 0),
)


def run(arguments: Namespace) -> int:
    chosen = chosen_settings(arguments) | {"path.seconds": arguments.seconds or _SECONDS}
    settings, scenario = flight_of(arguments, chosen)
    problem = Problem(settings, scenario, arguments.seed)
    wanted = arguments.delay_margin, arguments.command_rate
    with open_workers(arguments.jobs, arguments.dask) as workers:
        tuned = tune(problem, arguments.trials, arguments.out, workers, *wanted)
    gains, before, after, (margin, rate), resumed = tuned
    table = markdown([["Held-out flights", "Before", "After"], *lines_of(_ROWS, [before, after])])
    asked = f"a delay margin of {1e3 * margin:g} ms and a rate of {rate:.2f} m/s³"
    lines = [f"Resumed after {resumed} trials."] if resumed else []
    lines += [table] + ["Before tuning, a flight ended early."] * (not before.completed)
    was_sound = before.completed and before.delay_margin >= margin
    was_sound = was_sound and not before.command_rate > (arguments.command_rate or float("inf"))
    path = None
    if gains is None:
        lines.append(f"No gains met {asked}. Try more --trials, or looser demands.")
    elif not after.completed:
        lines.append("The best gains did not complete a held-out flight, so none were written.")
    else:
        if was_sound and after.rms_error >= before.rms_error:
            gains = present_gains(settings)
            lines.append("The search found nothing better, so the gains are unchanged.")
        # What the user's own file held stays, so that this one can stand in for it.
        written = written_settings(arguments)
        flown = values(settings) | {"path.seconds": float(written.get("path.seconds", 0.0))}
        own = {key: flown.get(key, value) for key, value in written.items()}
        own["preset"] = settings.preset
        path = _write(arguments.out / "tuned.yaml", own | gains, f"Tuned for {asked}.\n{table}")
        lines += [f"  {key}: {value:.4g}" for key, value in gains.items()] + [f"Settings: {path}"]
    result = {"before": before._asdict(), "after": after._asdict(), "gains": gains}
    print_result(arguments.json, {**result, "resumed": resumed, "settings": path}, lines)
    return 0 if path else 1


def _write(path: Path, settings: dict[str, Any], comment: str) -> Path:
    heading = "".join(f"# {line}\n" for line in comment.splitlines())
    with create_new(path) as file:
        file.write((heading + yaml.safe_dump({"/**": {"ros__parameters": settings}})).encode())
    return Path(file.name)
