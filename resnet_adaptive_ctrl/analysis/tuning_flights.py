"""The flights that judge a set of gains."""

import dataclasses
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..control.margins import check_margin
from ..flight.settings import FlightSettings
from ..reference.curves import turned
from ..schema import SettingError, updated
from ..sim.scenario import Scenario
from .experiment import Result, Trial, margin_on, run_trial

Gains = dict[str, float]
# The scenario's wind, turned by so many degrees and with gusts of at least so many m/s.
_TUNING_AIR = ((0.0, 0.0), (0.0, 0.8))
_HELD_OUT_AIR = ((70.0, 0.0), (200.0, 0.0), (130.0, 0.5), (290.0, 1.0))
_UNFLYABLE = 100.0  # m


class Problem(NamedTuple):
    settings: FlightSettings
    scenario: Scenario
    seed: int


class Demands(NamedTuple):
    delay_margin: float  # the least, s
    command_rate: float  # the most, m/s³ RMS


class Score(NamedTuple):
    """Over some flights: the geometric mean of their RMS errors, and their largest rate."""

    completed: bool
    rms_error: float
    true_rms_error: float
    command_rate: float
    delay_margin: float


def flights(problem: Problem, gains: Gains, held_out: bool = False) -> list[Trial]:
    """Those that the search flies, or others with their own winds and seeds."""
    settings, wind = updated(problem.settings, gains), problem.scenario.wind
    first = problem.seed + held_out * len(_TUNING_AIR)
    trials = []
    for seed, (turn, gust) in enumerate(_HELD_OUT_AIR if held_out else _TUNING_AIR, first):
        air = {"mean": turned(np.array(wind.mean), turn), "gust": max(wind.gust, gust)}
        scenario = dataclasses.replace(problem.scenario, wind=updated(wind, air))
        trials.append(Trial("", settings, scenario, seed))
    return trials


def score(results: Sequence[Result]) -> Score:
    figures = [result.figures for result in results]
    return Score(
        all(result.completed for result in results),
        math.exp(np.mean(np.log([f.rms_error for f in figures]))),
        math.exp(np.mean(np.log([f.true_rms_error for f in figures]))),
        float(np.max([f.command_rate for f in figures])),
        figures[0].delay_margin,
    )


def evaluate(problem: Problem, demands: Demands, gains: Gains) -> tuple[float, float]:
    """The error, and by how much the demands are missed: at most 0 if they are met."""
    settings = updated(problem.settings, gains)
    lacking = demands.delay_margin - margin_on(settings, problem.scenario.airframe)
    if lacking > 0.0 or not node_accepts(settings):
        return _UNFLYABLE, 1.0 + abs(lacking)
    flown = score([run_trial(flight) for flight in flights(problem, gains)])
    if not flown.completed:
        return _UNFLYABLE, 2.0
    return flown.rms_error, min(flown.command_rate / demands.command_rate - 1.0, 1.0)


def node_accepts(settings: FlightSettings) -> bool:
    """Whether the gains pass the node's own check of their margin."""
    try:
        check_margin(settings)
    except SettingError:
        return False
    return True
