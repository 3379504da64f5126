"""`resnet-ctrl fly`: one simulated flight, its log and its report."""

import contextlib
import math
import sys
from argparse import Namespace

from tqdm import tqdm

from ..analysis.log_writer import LogWriter
from ..control.laws import build_controller
from ..control.weights_file import save_weights
from ..reference.plan import path_seconds
from ..sim.run import fly
from .options import chosen_settings, flight_of
from .output import print_result


def run(arguments: Namespace) -> int:
    settings, scenario = flight_of(arguments, chosen_settings(arguments))
    seconds = path_seconds(settings)
    controller = build_controller(settings)  # refuses bad weights before a log is begun
    notes = {
        "simulator": "built-in",
        "scenario": scenario.name,
        "seed": str(arguments.seed),
        "airframe": arguments.airframe,
        "note": arguments.note,
    }
    notes = {name: text for name, text in notes.items() if text}
    log = LogWriter(arguments.out, settings, notes, epoch=0.0, real_time=False)
    if log.error:
        raise OSError(log.error)
    with (
        contextlib.closing(log),
        tqdm(total=math.ceil(seconds), unit="s", leave=False, disable=None) as bar,
    ):

        def progress(flown: float) -> None:
            bar.update(int(flown) - bar.n)

        outcome = fly(settings, scenario, arguments.seed, [log], progress, controller)
    if not outcome.started:
        log.path.unlink()
        raise ValueError(f"refused to start: {outcome.cause}")
    result = {
        "completed": outcome.completed,
        "cause": outcome.cause,
        "preset": settings.preset,
        "scenario": scenario.name,
        "seed": arguments.seed,
        "path_seconds": outcome.path_seconds,
        "rms_error_m": outcome.rms_error,
        "peak_error_m": outcome.peak_error,
        "true_rms_error_m": outcome.true_rms_error,
        "true_peak_error_m": outcome.true_peak_error,
        "target_rms_error_m": outcome.target_rms_error,
        "command_rate_m_s3": outcome.command_rate,
        "log": log.path,
        "log_error": log.error,
    }
    lines = [
        f"{settings.preset} in scenario {scenario.name}, built-in simulator: "
        + ("completed" if outcome.completed else f"ended early: {outcome.cause}"),
        f"RMS error {outcome.rms_error:.3f} m, peak {outcome.peak_error:.3f} m, over "
        f"{outcome.path_seconds:.1f} s; against the truth {outcome.true_rms_error:.3f} m",
    ]
    if not math.isnan(outcome.target_rms_error):
        lines.append(f"RMS error against the true target {outcome.target_rms_error:.3f} m")
    lines.append(log.error or f"Log: {log.path}")
    if not (log.error or arguments.no_report):
        from ..analysis.report import write_report  # flying needs no plotting library

        result["report"], (flight,) = write_report([log.path], log.path.with_suffix(".html"))
        lines += [*flight.verdict.findings, f"Report: {result['report']}"]
    print_result(arguments.json, result, lines)
    if arguments.save_weights and outcome.completed:
        save_weights(arguments.save_weights, outcome.controller.snapshot())
    elif arguments.save_weights:
        print("the weights of a flight that ended early are not saved", file=sys.stderr)
    return 0 if outcome.completed else 1
