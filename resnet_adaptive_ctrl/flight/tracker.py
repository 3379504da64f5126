"""Follow the guide under the chosen control law."""

import math

import numpy as np

from ..control.controller import Controller
from ..control.signals import FEEDFORWARD, Reference
from ..numeric import Array
from ..reference.guide import Guide
from .easing import Fade
from .monitors import LawMonitor
from .odometry import Sample
from .settings import FlightSettings

_TRIM_DELAY_S = 0.5


class LawFailure(Exception):
    """The law cannot be trusted any further. The message is the cause."""


class Tracker:
    """One stretch of acceleration control, from a hover at `hover` onwards."""

    def __init__(self, controller: Controller, guide: Guide, hover: Array, sample: Sample) -> None:
        self.reference: Array = np.full((5, 3), math.nan)
        self.error = 0.0
        self.weight_norm = controller.weight_norm
        self.diverged = False
        self.trim = self._next_trim = controller.trim.copy()
        """The trim from at least half a second before anything looked wrong."""
        self._controller, self._guide = controller, guide
        self._monitor = LawMonitor(controller, guide.peaks)
        self._origin = np.array(guide.centre, dtype=float)
        self._healthy_for = 0.0
        offset = sample.position - hover
        self._fade = Fade(offset, 2.0 + 3.0 * math.sqrt(math.hypot(*offset)))

    def command(self, now: float, sample: Sample, dt: float, settings: FlightSettings) -> Array:
        """The next acceleration. Raises `LawFailure`."""
        rows = self._guide.advance(now, dt)
        if self._fade.left:
            rows += self._fade.advance(dt)
        self.reference = rows
        wanted = Reference(rows[0] - self._origin, rows[1], rows[2], rows[3], rows[4])
        try:
            command = self._controller.step(sample.state(self._origin), wanted, dt)
        except Exception as error:
            raise LawFailure(f"the control law failed: {error!r}") from error
        self.weight_norm = self._controller.weight_norm
        self.error = math.dist(rows[0].tolist(), sample.p)
        correction = (command - self._controller.terms[FEEDFORWARD]).tolist()
        self.diverged = self._monitor.diverged(self.weight_norm)
        if self.diverged:
            raise LawFailure("the network's weights diverged")
        if not math.isfinite(sum(correction)):
            raise LawFailure("the control law gave a command that is not finite")
        if cause := self._monitor.check(self.error, correction, dt, settings):
            raise LawFailure(cause)
        self._keep_trim(dt)
        return command

    def _keep_trim(self, dt: float) -> None:
        self._healthy_for = self._healthy_for + dt if self._monitor.healthy else 0.0
        if self._healthy_for > _TRIM_DELAY_S:
            self.trim, self._next_trim = self._next_trim, self._controller.trim.copy()
            self._healthy_for = 0.0

    def shift(self, offset: Array) -> None:
        self._origin += offset
