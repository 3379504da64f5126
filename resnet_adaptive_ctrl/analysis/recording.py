"""What identification needs of a flight, on an even time grid, from our log or a PX4 ULog."""

import contextlib
import io
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyulog import ULog
from scipy.interpolate import PchipInterpolator
from scipy.ndimage import minimum_filter1d
from scipy.spatial.transform import Rotation

from ..numeric import GRAVITY, Array
from .log_format import Ticks
from .log_reader import LogError, read_log
from .metrics import timing

STEP = 0.02  # s
_LONGEST_S = 7200.0  # of a longer flight, this much is used
_GAP_S = 0.3
_MARGIN_S = 1.0  # left out beside a gap, a take-off or a landing
_ULOG_TOPICS = (
    "vehicle_attitude",
    "vehicle_attitude_setpoint",
    "vehicle_local_position",
    "vehicle_land_detected",
)
_PARAMETERS = {"MPC_THR_HOVER": "hover_thrust_setting", "MPC_TILTMAX_AIR": "max_tilt_deg"}
_LOW = 1.0  # m above the take-off point, below which the ground may be felt
_NED_TO_ENU = np.array([[0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, -1.0]])

Series = tuple[Array, Array]  # times, and a row of values for each


class Recording(NamedTuple):
    """East, north, up. Directions are unit vectors along the thrust."""

    usable: NDArray[np.bool_]
    wanted_direction: Array
    thrust: Array  # the setpoint: PX4's normalised one in a ULog, else 1 for a hover
    direction: Array
    position: Array
    velocity: Array
    is_ulog: bool
    known: dict[str, Any]  # airframe settings that the log states


def read_recording(path: Path) -> Recording:
    """Raises `LogError`."""
    try:
        with path.open("rb") as file:
            is_ulog = file.read(4) == b"ULog"
    except OSError as error:
        raise LogError(f"{path}: {error.strerror}") from None
    recording = _from_ulog(path) if is_ulog else from_ticks(read_log(path).ticks)
    if recording is None:
        mode = "in the air" if is_ulog else "under acceleration control"
        raise LogError(f"{path}: holds no flight {mode} of more than a few seconds")
    return recording


def from_ticks(ticks: Ticks) -> Recording | None:
    """Of our own log; None if it holds too little."""
    ticks = ticks[np.isfinite(ticks["command"][:, 0])]
    if len(ticks) < 2:
        return None
    time, command = ticks["time"] * np.nan_to_num(timing(ticks).rate, nan=1.0), ticks["command"]
    lean = np.column_stack([command[:, :2], np.full(len(time), GRAVITY)])
    lean /= np.linalg.norm(lean, axis=1, keepdims=True)
    thrust = (1 + command[:, 2] / GRAVITY) / lean[:, 2]
    held = np.r_[(time[:-1] + time[1:]) / 2, time[-1] + STEP / 2]  # a setpoint lasts to the next
    up = Rotation.from_quat(ticks["attitude"].copy()).apply([0.0, 0.0, 1.0])
    motion = np.column_stack([ticks["position"], ticks["velocity"]])
    return _gridded((held, np.column_stack([lean, thrust])), (time, up), (time, motion), False, {})


def _from_ulog(path: Path) -> Recording | None:
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # it prints its warnings
            log = ULog(str(path), list(_ULOG_TOPICS))
    except Exception as error:  # its releases raise many kinds
        raise LogError(f"{path}: a damaged ULog ({error})") from None
    topics = {dataset.name: dataset.data for dataset in log.data_list if dataset.multi_id == 0}

    def series(topic: str, *fields: str) -> Series:
        try:
            data = topics[topic]
            values = np.column_stack([data[field] for field in fields]).astype(float)
        except KeyError as error:
            raise LogError(f"{path}: the ULog has no {error.args[0]}; is it cut short?") from None
        stamps = data.get("timestamp_sample", data["timestamp"])
        finite = np.isfinite(values).all(axis=1)
        return (stamps if stamps.any() else data["timestamp"])[finite] * 1e-6, values[finite]

    def directions(quaternions: Array) -> Array:
        w, x, y, z = quaternions.T
        down = np.column_stack([2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)])
        return np.asarray(-down @ _NED_TO_ENU)

    asked, wanted = series(_ULOG_TOPICS[1], *(f"q_d[{i}]" for i in range(4)), "thrust_body[2]")
    seen, attitude = series(_ULOG_TOPICS[0], *(f"q[{i}]" for i in range(4)))
    time, motion = series(_ULOG_TOPICS[2], "x", "y", "z", "vx", "vy", "vz")
    told, landed = series(_ULOG_TOPICS[3], "landed")
    if not len(time) or not len(told):
        return None
    motion = (motion.reshape(-1, 2, 3) @ _NED_TO_ENU).reshape(-1, 6)
    grounded = landed[np.maximum(told.searchsorted(time) - 1, 0), 0] > 0
    ground = np.median(motion[grounded, 2]) if grounded.any() else np.inf
    flying = ~grounded & (np.abs(motion[:, 2] - ground) > _LOW)
    known = {
        name: round(float(log.initial_parameters[parameter]), 4)
        for parameter, name in _PARAMETERS.items()
        if parameter in log.initial_parameters
    }
    known["decoupled"] = bool(log.initial_parameters.get("MPC_ACC_DECOUPLE", 1))
    setpoint = asked, np.column_stack([directions(wanted[:, :4]), -wanted[:, 4]])
    return _gridded(
        setpoint, (seen, directions(attitude)), (time[flying], motion[flying]), True, known
    )


def _gridded(
    setpoint: Series, attitude: Series, motion: Series, is_ulog: bool, known: dict[str, Any]
) -> Recording | None:
    if min(len(times) for times, _ in (setpoint, attitude, motion)) < 10:
        return None
    start = float(motion[0].min())
    grid = np.arange(start, min(motion[0].max(), start + _LONGEST_S), STEP)
    usable, columns = np.ones(len(grid), bool), []
    for times, values in (setpoint, attitude, motion):
        times, first = np.unique(times, return_index=True)
        spans = np.diff(np.r_[-np.inf, times, np.inf])
        usable &= spans[times.searchsorted(grid)] < _GAP_S
        columns.append(PchipInterpolator(times, values[first])(np.clip(grid, times[0], times[-1])))
    wanted, direction, state = columns
    # An estimator's reset is no motion of the aircraft.
    usable[1:] &= np.linalg.norm(np.diff(state[:, 3:], axis=0), axis=1) < 3 * GRAVITY * STEP
    usable &= direction[:, 2] > 0.3
    usable = minimum_filter1d(usable, 2 * round(_MARGIN_S / STEP) + 1, mode="constant")
    if usable.sum() * STEP < 3.0:
        return None
    position, velocity = state[:, :3], state[:, 3:]
    return Recording(
        usable, wanted[:, :3], wanted[:, 3], direction, position, velocity, is_ulog, known
    )
