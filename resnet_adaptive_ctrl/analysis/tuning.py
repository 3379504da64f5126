"""Searches a law's gains with Optuna, under demands on delay margin and command rate."""

import functools
import hashlib
import math
import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
import optuna
from optuna.distributions import BaseDistribution, FloatDistribution
from optuna.storages.journal import JournalFileBackend
from optuna.trial import TrialState
from tqdm import tqdm

from .. import __version__
from ..flight.settings import FlightSettings
from ..reference.plan import prepare
from ..schema import specs, values
from .experiment import run_trial
from .tuning_flights import Demands, Gains, Problem, Score, evaluate, flights, node_accepts, score
from .workers import Workers

_REACH = 3.0  # each gain is searched from a third to three times its value
_MARGINS = (0.03, 0.05)  # s; by default the present margin is demanded, within these
_RATE_ALLOWANCE, _RESTLESS = 1.5, 10.0  # and this many times the present rate, up to so many m/s³


class Tuned(NamedTuple):
    """`before` and `after` are on flights that the search never saw."""

    gains: Gains | None  # None if no gains met the demands
    before: Score
    after: Score
    demands: Demands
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


def tune(
    problem: Problem,
    trials: int,
    folder: Path,
    workers: Workers,
    delay_margin: float | None = None,
    command_rate: float | None = None,
) -> Tuned:
    """Run the study in `folder` until it has `trials` trials; the same problem resumes it."""
    start = present_gains(problem.settings)
    first = workers.map(run_trial, flights(problem, start), progress=False)
    if not any(result.started for result in first) and node_accepts(problem.settings):
        raise ValueError(f"refused to start: {first[0].cause}")
    present = score(first)
    if delay_margin is None:
        delay_margin = float(np.clip(math.floor(1e3 * present.delay_margin) / 1e3, *_MARGINS))
    rate = command_rate or round(min(_RESTLESS, _RATE_ALLOWANCE * present.command_rate) + 0.005, 2)
    demands = Demands(delay_margin, rate)
    study = _study(problem, demands, folder)
    resumed = len(study.get_trials(False, [TrialState.COMPLETE]))
    if not resumed:
        study.enqueue_trial(start)
    space, judge = _space(problem.settings), functools.partial(evaluate, problem, demands)
    with tqdm(total=trials, initial=resumed, leave=False, disable=None) as bar:
        for done in range(resumed, trials, 2 * workers.count):
            batch = [study.ask(space) for _ in range(min(2 * workers.count, trials - done))]
            outcomes = workers.map(
                judge, [_rounded(trial.params) for trial in batch], progress=False
            )
            for trial, (error, shortfall) in zip(batch, outcomes, strict=True):
                trial.set_user_attr("shortfall", shortfall)
                study.tell(trial, math.log(error))
            bar.update(len(batch))
    met = [t for t in study.get_trials(False, [TrialState.COMPLETE]) if _shortfall(t)[0] <= 0.0]
    best = _rounded(min(met, key=lambda trial: trial.values[0]).params) if met else None
    before, after = (
        score(workers.map(run_trial, flights(problem, gains, held_out=True)))
        for gains in (start, best or start)
    )
    return Tuned(best, before, after, demands, resumed)


def _rounded(gains: Gains) -> Gains:
    return {key: float(f"{value:.3g}") for key, value in gains.items()}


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


def _study(problem: Problem, demands: Demands, folder: Path) -> optuna.Study:
    course = prepare(problem.settings)  # a track's name does not say what is in it
    described = repr((__version__, problem, demands, course and course.outline.tobytes()))
    name = hashlib.sha256(described.encode(errors="replace")).hexdigest()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    # A journal survives a kill in the middle of a write.
    backend = JournalFileBackend(str(folder / f"tune-{name}.journal"))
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
