"""What every control law shares: checked samples, limits, ramped gains and the trim."""

import math
from abc import ABC, abstractmethod
from dataclasses import astuple

import numpy as np
from numpy.typing import ArrayLike

from ..numeric import Array, kernel
from .limits import limit
from .resnet import vector
from .sample import REF_ACCEL, TILT, SampleReader
from .settings import ControlSettings
from .signals import BIAS, TERM_COUNT, Reference, State
from .weights_file import Learned, WeightsError

RAMP_S = 2.0
SHORTEST_STEP_S = 1e-4  # laws that differentiate take a shorter step as this long
_TRIM_S = 2.0


@kernel
def _follow_trim(trim: Array, command: Array, wanted: Array, share: float) -> None:
    for axis in range(3):
        trim[axis] += share * (command[axis] - wanted[axis] - trim[axis])


@kernel
def _sum_terms(terms: Array, command: Array, limits: Array) -> bool:
    command[:] = 0.0
    for row in range(BIAS + 1):
        for axis in range(3):
            command[axis] += terms[row, axis]
    return limit(command, limits[0], limits[1], limits[2])


class Controller(ABC):
    """Turns a state and a reference into an acceleration command that excludes gravity."""

    def __init__(self, settings: ControlSettings) -> None:
        self.terms = np.zeros((TERM_COUNT, 3))
        """The last command's parts and the disturbance; `signals` names the rows."""
        self.trim = np.zeros(3)
        """The slow part of the command, which cancels wind and hover-thrust error."""
        self.saturated = False
        self.weight_bound = settings.network.bound
        self._theta: Array = np.zeros(0)
        self._reader = SampleReader()
        self._command = np.zeros(3)
        self._age = 0.0
        self._ticks = 0  # steps in a row
        self._gains = np.array(astuple(settings.law_gains), dtype=float)
        self.retune(settings)

    def step(self, state: State, reference: Reference, dt: float) -> Array:
        """Compute the command from the present weights, then update them.

        A bad sample raises `ValueError` and changes nothing.
        """
        sample = self._reader.read(state, reference, dt)
        dt = float(dt)
        if self._ramp_left > 0.0:
            self._gains += (self._new_gains - self._gains) * min(dt / self._ramp_left, 1.0)
            self._ramp_left -= dt
        self._step(sample, dt)
        self._ticks += 1
        self.saturated = _sum_terms(self.terms, self._command, self._limits)
        self._update_trim(self._command, sample, dt)
        return self._command.copy()

    def observe(self, state: State, dt: float) -> None:
        """Follow the trim while the autopilot flies; the next `step` starts afresh. Optional."""
        sample = self._reader.read(state, Reference(state.position, state.velocity), dt)
        self._ticks = 0
        self._update_trim(sample[TILT], sample, float(dt))

    def retune(self, settings: ControlSettings) -> None:
        """Take new limits at once and new gains over `RAMP_S` seconds of flight."""
        self._limits = np.array(astuple(settings.limits), dtype=float)
        self._new_gains = np.array(astuple(settings.law_gains), dtype=float)
        self._ramp_left = RAMP_S if self._age else 0.0
        if not self._age:
            self._gains[:] = self._new_gains

    def disengage(self) -> None:
        """Forget filters and integrators, and keep what was learned."""
        self._age = self._ramp_left = 0.0
        self._ticks = 0
        self._gains[:] = self._new_gains
        self.saturated = False
        for memory in (self.terms, self.trim, self._command):
            memory.fill(0.0)

    def shift(self, offset: ArrayLike) -> None:
        """Announce that positions are larger by `offset` from now on, though nothing moved."""
        self._shift(vector("offset", offset, 3))

    @property
    def weights(self) -> Array:
        """A copy of the network's weights; empty for a law without a network."""
        return self._theta.copy()

    @property
    def weight_norm(self) -> float:
        return math.sqrt(self._theta.dot(self._theta))

    @property
    def lag(self) -> float:
        """The identified lag of the tilt behind its command, delay included, in seconds."""
        return math.nan

    @property
    def lift_gain(self) -> float:
        """The identified vertical acceleration per unit of vertical command."""
        return math.nan

    def reset_weights(self) -> None:  # noqa: B027
        """Start learning afresh, without a step in the command."""

    def snapshot(self) -> Learned:
        """A copy of what has been learned."""
        raise WeightsError("this controller has no network, so it has no weights")

    def restore(self, learned: Learned) -> None:
        """Take up a snapshot, or raise `WeightsError` and change nothing."""
        raise WeightsError("this controller has no network, so it takes no weights")

    def _update_trim(self, command: Array, sample: Array, dt: float) -> None:
        self._age += dt
        share = dt / min(0.5 * (self._age + dt), _TRIM_S)  # short memory at first
        _follow_trim(self.trim, command, sample[REF_ACCEL], share)

    @abstractmethod
    def _step(self, sample: Array, dt: float) -> None:
        """Fill in `terms`. `_command` still holds the last command, as limited.

        When `_ticks` is 0, start from the sample's tilt, so that the command has no bump.
        """

    def _shift(self, offset: Array) -> None:  # noqa: B027
        """Move whatever remembers a position."""
