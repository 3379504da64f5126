"""Simulated flights by the batch: what `compare`, `tune` and the benchmarks all run."""

import math
import statistics
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..control.laws import build_controller
from ..control.margins import delay_margin
from ..flight.record import Event, Record
from ..flight.settings import FlightSettings
from ..sim.airframe import Airframe
from ..sim.run import fly
from ..sim.scenario import Scenario
from .log_format import TICK, Ticks, encode_record
from .tables import Quantity, lines_of

_COLUMNS = (
    Quantity("RMS (m)", "rms_error", 1, 4),
    Quantity("Peak (m)", "peak_error", 1, 3),
    Quantity("True RMS (m)", "true_rms_error", 1, 4),
    Quantity("True peak (m)", "true_peak_error", 1, 3),
    Quantity("Target RMS (m)", "target_rms_error", 1, 3),
    Quantity("Rate (m/s³)", "command_rate", 1, 2),
    Quantity("Margin (ms)", "delay_margin", 1e3, 0),
    Quantity("Step (µs)", "step_seconds", 1e6, 0),
)


class Trial(NamedTuple):
    """One flight of `scenario.applied_to(settings)`."""

    controller: str
    settings: FlightSettings
    scenario: Scenario
    seed: int = 0
    keep_ticks: bool = False


class Figures(NamedTuple):
    """Over the time on the path; NaN if it was never reached."""

    rms_error: float  # against the estimate, m
    peak_error: float
    true_rms_error: float  # against the truth, m
    true_peak_error: float
    target_rms_error: float  # against a played target, m
    command_rate: float  # RMS, m/s³
    delay_margin: float  # s
    step_seconds: float  # median time of the controller's step


class Result(NamedTuple):
    controller: str
    scenario: str
    seed: int
    started: bool
    completed: bool
    cause: str
    figures: Figures
    ticks: Ticks | None


class Row(NamedTuple):
    """One controller in one scenario, over its seeds."""

    controller: str
    scenario: str
    flights: int
    causes: list[str]  # of the flights that did not complete
    figures: Figures  # means, but the worst peaks and margin
    spread: float  # standard deviation of the RMS error between seeds, m


def grid(
    controllers: Mapping[str, FlightSettings], scenarios: Iterable[Scenario], seeds: Sequence[int]
) -> list[Trial]:
    """Every controller in every scenario with every seed."""
    return [
        Trial(name, settings, scenario, seed)
        for scenario in scenarios
        for name, settings in controllers.items()
        for seed in seeds
    ]


def margin_on(settings: FlightSettings, airframe: Airframe) -> float:
    """The extra delay that the law stands on this airframe, s."""
    return delay_margin(settings, 1 / airframe.attitude_gain, airframe.delay_s, airframe.lift_gain)


def run_trial(trial: Trial) -> Result:
    """Fly it. Pass this to `Workers.map`."""
    settings = trial.scenario.applied_to(trial.settings)
    controller = build_controller(settings)
    step, steps = controller.step, []

    def timed(*sample: Any) -> Any:
        start = time.perf_counter()
        command = step(*sample)
        steps.append(time.perf_counter() - start)
        return command

    controller.step = timed  # type: ignore[method-assign,assignment]
    keeper = _Keeper()
    observers = [keeper] if trial.keep_ticks else []
    outcome = fly(settings, trial.scenario, trial.seed, observers, controller=controller)
    figures = Figures(
        outcome.rms_error,
        outcome.peak_error,
        outcome.true_rms_error,
        outcome.true_peak_error,
        outcome.target_rms_error,
        outcome.command_rate,
        margin_on(settings, trial.scenario.airframe),
        statistics.median(steps) if steps else math.nan,
    )
    ticks = np.frombuffer(keeper.ticks, TICK) if trial.keep_ticks else None
    ending = outcome.started, outcome.completed, outcome.cause
    return Result(trial.controller, trial.scenario.name, trial.seed, *ending, figures, ticks)


def summarise(results: Iterable[Result]) -> list[Row]:
    """One row for each controller and scenario, in the order in which they first appear."""
    groups: dict[tuple[str, str], list[Result]] = {}
    for result in results:
        groups.setdefault((result.controller, result.scenario), []).append(result)
    rows = []
    for key, group in groups.items():
        table = np.array([result.figures for result in group])
        worst, best = Figures(*table.max(axis=0).tolist()), Figures(*table.min(axis=0).tolist())
        figures = Figures(*table.mean(axis=0).tolist())._replace(
            peak_error=worst.peak_error,
            true_peak_error=worst.true_peak_error,
            delay_margin=best.delay_margin,
        )
        causes = [result.cause for result in group if not result.completed]
        spread = float(table[:, 0].std(ddof=1)) if len(group) > 1 else math.nan
        rows.append(Row(*key, len(group), causes, figures, spread))
    return rows


def table_of(rows: Sequence[Row]) -> list[list[str]]:
    """The headings, then the rows as text. `tables.markdown` prints it."""
    figures = lines_of(_COLUMNS, [row.figures for row in rows])
    columns = [
        ["Scenario", *(row.scenario for row in rows)],
        ["Controller", *(row.controller for row in rows)],
        ["Completed", *(f"{row.flights - len(row.causes)}/{row.flights}" for row in rows)],
        *figures[:1],
        *lines_of([Quantity("SD (m)", "spread", 1, 4)], rows),
        *figures[1:],
    ]
    return list(map(list, zip(*columns, strict=True)))


class _Keeper:
    def __init__(self) -> None:
        self.ticks = bytearray()

    def record(self, record: Record) -> None:
        self.ticks += encode_record(record, 0)

    def event(self, event: Event) -> None:
        pass
