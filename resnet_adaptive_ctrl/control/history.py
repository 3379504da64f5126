"""The commands of the last moments, which have not all taken effect yet."""

import math

import numpy as np

from ..numeric import Array, kernel

_ROWS, _FINEST_S = 96, 0.005  # at least 0.47 s at any rate


def new_history(channels: int) -> Array:
    """A row for each command, newest first; the last column is how long it held."""
    return np.ones((_ROWS, channels + 1))


@kernel
def remember(history: Array, command: Array, fresh: bool, dt: float) -> None:
    """Note that `command` has held for the last `dt` seconds, or, if `fresh`, for ever."""
    held = history.shape[1] - 1
    if fresh:
        for row in range(_ROWS):
            for channel in range(held):
                history[row, channel] = command[channel]
    if history[0, held] >= _FINEST_S:
        for row in range(_ROWS - 1, 0, -1):
            for column in range(held + 1):
                history[row, column] = history[row - 1, column]
        history[0, held] = 0.0
    history[0, held] += dt
    for channel in range(held):
        history[0, channel] += (command[channel] - history[0, channel]) * dt / history[0, held]


@kernel
def past_command(history: Array, channel: int, age: float, span: float) -> float:
    """The mean command between `age + span` and `age` seconds ago."""
    total = newer = 0.0
    for row in range(_ROWS):
        older = newer + history[row, -1] if row < _ROWS - 1 else math.inf
        total += history[row, channel] * max(min(older, age + span) - max(newer, age), 0.0)
        if older >= age + span:
            break
        newer = older
    return total / span
