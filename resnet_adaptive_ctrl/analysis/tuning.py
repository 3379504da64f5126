"""Searches a law's gains with Optuna, under demands on delay margin and command rate."""

import dataclasses
import functools
import hashlib
import math
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import optuna
from optuna.distributions import BaseDistribution, FloatDistribution
from optuna.trial import TrialState
from tqdm import tqdm

from .. import __version__
from ..control.margins import check_margin
from ..flight.settings import FlightSettings
from ..reference.curves import turned
from ..reference.plan import prepare
from ..schema import SettingError, specs, updated, values
from ..sim.scenario import Scenario
from .experiment import Result, Trial, margin_on, run_trial
from .workers import Workers

Gains = dict[str, float]
# The scenario's wind, turned by so many degrees and with gusts of at least so many m/s.
_TUNING_AIR = ((0.0, 0.0), (0.0, 0.8))
_HELD_OUT_AIR = ((70.0, 0.0), (200.0, 0.0), (130.0, 0.5), (290.0, 1.0))
_REACH = 3.0  # each gain is searched from a third to three times its value
_RATE_ALLOWANCE = 1.5
_UNFLYABLE = 100.0  # m


class Problem(NamedTuple):
    settings: FlightSettings
    scenario: Scenario
    seed: int
    delay_margin: float  # the least, s
    command_rate: float | None  # the most, m/s³ RMS; None allows half as much again as before


class Score(NamedTuple):
    """Over some flights: the geometric mean of their RMS errors, and their largest rate."""

    completed: bool
    rms_error: float
    true_rms_error: float
    command_rate: float
    delay_margin: float


class Tuned(NamedTuple):
    """`before` and `after` are on flights that the search never saw."""

    gains: Gains | None  # None if no gains met the demands
    before: Score
    after: Score
    command_rate: float  # the demand
    resumed: int  # trials that an earlier run had finished


def present_gains(settings: FlightSettings) -> Gains:
    """The gains that the chosen law lets change in flight, by key."""
    group = next(name for name, inner in vars(settings).items() if inner is settings.law_gains)
    kind: type = type(settings)
    return {
        key: value
        for key, value in values(settings).items()
        if key.startswith(f"{group}.") and isinstance(value, float) and specs(kind)[key].live
    }


def tune(problem: Problem, trials: int, folder: Path, workers: Workers) -> Tuned:
    """Run the study in `folder` until it has `trials` trials; the same problem resumes it."""
    start = present_gains(problem.settings)
    first = workers.map(run_trial, _flights(problem, start, _TUNING_AIR), progress=False)
    if not any(result.started for result in first) and _margin_met(problem, start):
        raise ValueError(f"refused to start: {first[0].cause}")
    rate = problem.command_rate or _RATE_ALLOWANCE * _score(first).command_rate
    problem = problem._replace(command_rate=rate if rate < math.inf else 10.0)
    study = _study(problem, folder)
    resumed = len(study.get_trials(False, [TrialState.COMPLETE]))
    if not resumed:
        study.enqueue_trial(start)
    space = _space(problem.settings)
    with tqdm(total=trials, initial=resumed, leave=False, disable=None) as bar:
        for done in range(resumed, trials, 2 * workers.count):
            batch = [study.ask(space) for _ in range(min(2 * workers.count, trials - done))]
            evaluate = functools.partial(_evaluate, problem)
            outcomes = workers.map(evaluate, [trial.params for trial in batch], progress=False)
            for trial, (error, shortfall) in zip(batch, outcomes, strict=True):
                trial.set_user_attr("shortfall", shortfall)
                study.tell(trial, math.log(error))
            bar.update(len(batch))
    met = [t for t in study.get_trials(False, [TrialState.COMPLETE]) if _shortfall(t)[0] <= 0.0]
    best = min(met, key=lambda trial: trial.values[0]).params if met else None
    flights = [_flights(problem, gains, _HELD_OUT_AIR) for gains in (start, best or start)]
    results = workers.map(run_trial, flights[0] + flights[1])
    before, after = _score(results[: len(flights[0])]), _score(results[len(flights[0]) :])
    return Tuned(best, before, after, problem.command_rate or rate, resumed)


def _space(settings: FlightSettings) -> dict[str, BaseDistribution]:
    kind: type = type(settings)
    space: dict[str, BaseDistribution] = {}
    for key, value in present_gains(settings).items():
        low, high = specs(kind)[key].low or 0.0, specs(kind)[key].high or 0.0
        if value > 0:
            low, high = max(low, value / _REACH), min(high, value * _REACH)
        else:  # a gain that is switched off has no scale of its own
            high = value + (high - value) / 10
        space[key] = FloatDistribution(low, high, log=value > 0)
    return space


def _study(problem: Problem, folder: Path) -> optuna.Study:
    course = prepare(problem.settings)  # a track's name does not say what is in it
    described = repr((__version__, problem, course and course.outline.tobytes()))
    name = hashlib.sha256(described.encode(errors="replace")).hexdigest()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    # A journal survives a kill in the middle of a write.
    backend = optuna.storages.journal.JournalFileBackend(str(folder / f"tune-{name}.journal"))
    storage = optuna.storages.JournalStorage(backend)
    study = optuna.create_study(storage=storage, study_name=name, load_if_exists=True)
    for trial in study.get_trials(False, [TrialState.RUNNING]):  # interrupted
        study.tell(trial.number, state=TrialState.FAIL)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # these options are marked experimental
        study.sampler = optuna.samplers.TPESampler(
            seed=problem.seed + len(study.trials),
            multivariate=True,
            constant_liar=True,
            constraints_func=_shortfall,
        )
    return study


def _shortfall(trial: optuna.trial.FrozenTrial) -> tuple[float]:
    return (trial.user_attrs["shortfall"],)


def _evaluate(problem: Problem, gains: Gains) -> tuple[float, float]:
    """The error, and by how much the demands are missed: at most 0 if they are met."""
    if not _margin_met(problem, gains):
        margin = margin_on(updated(problem.settings, gains), problem.scenario.airframe)
        return _UNFLYABLE, 1.0 + max(problem.delay_margin - margin, 0.0)
    score = _score([run_trial(flight) for flight in _flights(problem, gains, _TUNING_AIR)])
    if not score.completed:
        return _UNFLYABLE, 2.0
    return score.rms_error, min(score.command_rate / (problem.command_rate or 1.0) - 1.0, 1.0)


def _margin_met(problem: Problem, gains: Gains) -> bool:
    settings = updated(problem.settings, gains)
    try:
        check_margin(settings)  # or the node would refuse them
    except SettingError:
        return False
    return margin_on(settings, problem.scenario.airframe) >= problem.delay_margin


def _flights(problem: Problem, gains: Gains, airs: Sequence[tuple[float, float]]) -> list[Trial]:
    settings, wind = updated(problem.settings, gains), problem.scenario.wind
    flights = []
    for turn, gust in airs:
        air = updated(
            wind, {"mean": turned(np.array(wind.mean), turn), "gust": max(wind.gust, gust)}
        )
        seed = problem.seed + (_TUNING_AIR + _HELD_OUT_AIR).index((turn, gust))
        flights.append(Trial("", settings, dataclasses.replace(problem.scenario, wind=air), seed))
    return flights


def _score(results: Sequence[Result]) -> Score:
    figures = [result.figures for result in results]
    errors = [(f.rms_error, f.true_rms_error) for f in figures]
    return Score(
        all(result.completed for result in results),
        *np.exp(np.log(errors).mean(axis=0)).tolist(),
        float(np.max([f.command_rate for f in figures])),
        figures[0].delay_margin,
    )
