"""PX4's position and velocity cascade, as a rival."""

import numpy as np

from ..numeric import Array, kernel
from .controller import Controller
from .sample import POSITION, REF_ACCEL, REF_VELOCITY, REFERENCE, TILT, VELOCITY
from .settings import ControlSettings
from .signals import BIAS, FEEDBACK, FEEDFORWARD

_LAST_VELOCITY, _ACCEL, _ERROR = range(3)  # rows of the cascade's memory
_ACCEL_FILTER_S = 0.032  # MPC_VELD_LP, 5 Hz


@kernel
def _cascade(
    sample: Array, gains: Array, memory: Array, command: Array, terms: Array, dt: float
) -> None:
    """Fill in `terms`, whose BIAS row is the integral.

    `gains` are as in `PidGains`. `command` is the last one, as limited.
    """
    for axis in range(3):
        first = 4 if axis == 2 else 0
        position_p, p, i, d = gains[first], gains[first + 1], gains[first + 2], gains[first + 3]
        velocity = sample[VELOCITY, axis]
        change = velocity - memory[_LAST_VELOCITY, axis]
        memory[_ACCEL, axis] += (change - dt * memory[_ACCEL, axis]) / (_ACCEL_FILTER_S + dt)
        memory[_LAST_VELOCITY, axis] = velocity
        cut_off = (
            terms[FEEDFORWARD, axis] + terms[FEEDBACK, axis] + terms[BIAS, axis] - command[axis]
        )
        if cut_off * memory[_ERROR, axis] < 1e-12:  # no windup at a limit
            terms[BIAS, axis] += i * memory[_ERROR, axis] * dt
        error = position_p * (sample[REFERENCE, axis] - sample[POSITION, axis])
        memory[_ERROR, axis] = error + sample[REF_VELOCITY, axis] - velocity
        terms[FEEDFORWARD, axis] = sample[REF_ACCEL, axis]
        terms[FEEDBACK, axis] = p * memory[_ERROR, axis] - d * memory[_ACCEL, axis]


class PidController(Controller):
    """P on position, PID on velocity, and the reference's acceleration fed forward."""

    def __init__(self, settings: ControlSettings) -> None:
        super().__init__(settings)
        self._memory = np.zeros((3, 3))

    def _step(self, sample: Array, dt: float) -> None:
        if not self._ticks:
            self._memory.fill(0.0)
            self._memory[_LAST_VELOCITY] = sample[VELOCITY]
            self.terms[BIAS] = sample[TILT]
        _cascade(sample, self._gains, self._memory, self._command, self.terms, dt)
