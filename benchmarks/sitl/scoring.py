"""A flight's error against the estimate, and against the truth in PX4's own log."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from pyulog import ULog
from scipy.spatial import KDTree

from resnet_adaptive_ctrl.analysis.log_reader import read_log
from resnet_adaptive_ctrl.flight.record import Phase
from resnet_adaptive_ctrl.flight.timing import TICK_S
from resnet_adaptive_ctrl.numeric import Array

_TOPICS = ["trajectory_setpoint", "vehicle_local_position", "vehicle_local_position_groundtruth"]
_XYZ = ("x", "y", "z")


class Score(NamedTuple):
    """Over the time on the path. Times and rates are on PX4's clock."""

    completed: bool
    seconds: float
    rms_error_m: float
    peak_error_m: float
    true_rms_error_m: float  # with the mean offset removed
    command_rate: float  # RMS, m/s³
    setpoint_hz: float
    real_time_factor: float


def _series(ulog: ULog, topic: str, fields: tuple[str, ...]) -> tuple[Array, Array]:
    """Times, and the north-east-down `fields` as east-north-up."""
    data = ulog.get_dataset(topic).data
    north, east, down = (data[field].astype(float) for field in fields)
    return 1e-6 * data["timestamp"], np.column_stack((east, north, -down))


def _at(times: Array, series: tuple[Array, Array]) -> Array:
    return np.column_stack([np.interp(times, series[0], column) for column in series[1].T])


def _rms(vectors: Array) -> float:
    return float(np.sqrt(np.mean(np.sum(vectors**2, axis=1))))


def _px4_times(commands: Array, ulog: ULog) -> Array:
    """When each command reached PX4: it logs some of them, which are told by their value."""
    times, logged = _series(ulog, _TOPICS[0], tuple(f"acceleration[{n}]" for n in range(3)))
    known = np.isfinite(logged).all(axis=1)
    matches = KDTree(commands).query_ball_point(logged[known], 1e-6)
    pairs = [
        (time, tick) for time, near in zip(times[known], matches, strict=True) for tick in near
    ]
    times, ticks = np.array(pairs).T
    # Pure feedforward repeats each lap. The right lap is the offset that most matches agree on.
    offsets = times - TICK_S * ticks
    votes = KDTree(offsets[:, None]).query_ball_point(offsets[:, None], 1.0, return_length=True)
    agreed = np.abs(offsets - offsets[votes.argmax()]) < 2.0
    ticks, first = np.unique(ticks[agreed].astype(int), return_index=True)
    times, every = times[agreed][first], np.arange(len(commands))
    trend = np.polyval(np.polyfit(ticks, times, 1), every)
    return np.asarray(trend + np.interp(every, ticks, times - trend[ticks]))


def score(folder: Path, skip_s: float = 0.0) -> Score:
    """Score the last flight in a session's `folder`, leaving out its first `skip_s` on the path."""
    everything = read_log(max(folder.glob("*.mcap"), key=lambda path: path.stat().st_mtime)).ticks
    ticks = everything[everything["phase"] == Phase.TRACKING]
    ulog = ULog(str(max(folder.glob("px4-*/log/*/*.ulg"))), _TOPICS)
    times = _px4_times(ticks["command"], ulog)
    kept = times >= times[0] + skip_s
    ticks, times = ticks[kept], times[kept]
    seconds = float(times[-1] - times[0])
    hertz = (len(ticks) - 1) / seconds
    estimated, estimate = _series(ulog, _TOPICS[1], _XYZ)
    misestimate = estimate - _at(estimated, _series(ulog, _TOPICS[2], _XYZ))
    true_error = ticks["error"] + _at(times, (estimated, misestimate))
    return Score(
        completed=bool(everything["phase"][-1] == Phase.DONE),
        seconds=seconds,
        rms_error_m=_rms(ticks["error"]),
        peak_error_m=float(np.linalg.norm(ticks["error"], axis=1).max()),
        true_rms_error_m=_rms(true_error - true_error.mean(axis=0)),
        command_rate=hertz * _rms(np.diff(ticks["command"], axis=0)),
        setpoint_hz=hertz,
        real_time_factor=seconds / float(ticks["time"][-1] - ticks["time"][0]),
    )
