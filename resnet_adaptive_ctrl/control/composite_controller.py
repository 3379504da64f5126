"""The default controller: its memory, and what of it is saved."""

import numpy as np
from numpy.typing import ArrayLike

from ..numeric import Array, direct
from . import composite, lift_model, tilt_model
from .controller import SHORTEST_STEP_S, Controller
from .learner import INPUTS, new_learner
from .network_shape import build_network
from .reconcile import shift_estimate
from .regression import forget
from .settings import ControlSettings
from .weights_file import Learned, WeightsError

MOST_WEIGHTS = 2500  # a step's time and memory grow with the square
_LOWEST_RESTORED_GAIN = 1.15
_RESTORED_MODEL_DOUBT, _RESTORED_WEIGHT_DOUBT = 0.06, 0.002  # shares of the prior variances
_step = direct(composite.step)  # the law holds some sixty arrays


class CompositeController(Controller):
    """Predicts with an identified aircraft and a ResNet that learns the rest."""

    def __init__(self, settings: ControlSettings) -> None:
        super().__init__(settings)
        shape = settings.network
        self._network = build_network(shape, INPUTS, MOST_WEIGHTS)
        learner = new_learner(self._network, shape.enabled, shape.seed, shape.bound)
        self._law = composite.new_law(learner)
        self._theta = learner.theta
        self._first_weights = self.weights
        self._new_weights = False

    def _step(self, sample: Array, dt: float) -> None:
        _step(
            self._law,
            sample,
            self._gains,
            self._limits,
            self._command,
            self.terms,
            float(self.weight_bound),
            self._ticks,
            self.saturated,
            self._new_weights,
            max(dt, SHORTEST_STEP_S),
        )
        self._new_weights = False

    def _shift(self, offset: Array) -> None:
        shift_estimate(self._law.estimate, offset)

    @property
    def lag(self) -> float:
        model = self._law.response.tilt.adopted
        return float(model[tilt_model.LAG] + model[tilt_model.DELAY])

    @property
    def lift_gain(self) -> float:
        return float(self._law.response.lift.gain[0])

    @property
    def weight_variances(self) -> Array:
        """The diagonal of the weights' covariance, which never exceeds its first value."""
        return np.array(self._law.learner.fit.covariance.diagonal())

    def reset_weights(self) -> None:
        self._replace_weights(self._first_weights, 1.0)

    def snapshot(self) -> Learned:
        if not len(self._theta):
            return super().snapshot()
        arrays = {name: array.copy() for name, array in self._saved().items()}
        return Learned("composite", self._network.shape, arrays)

    def restore(self, learned: Learned) -> None:
        """Take up a snapshot with some doubt added: the aircraft or the wind may differ now."""
        learned.check_fits(self.snapshot(), self.weight_bound)
        ranges: dict[str, tuple[ArrayLike, ArrayLike]] = {
            "tilt": (tilt_model.LOWEST, tilt_model.HIGHEST),
            "lift_gain": (lift_model.LOWEST_GAIN, lift_model.HIGHEST_GAIN),
            "boost": (-2.0, 2.0),
            "skew": (-1.0, 1.0),
            "echo": (0.0, 1.0),
        }
        for name, (low, high) in ranges.items():
            if not np.allclose(np.clip(learned.arrays[name], low, high), learned.arrays[name]):
                raise WeightsError(f"the weights are damaged: {name} is out of range")
        prior = self._law.learner.fit.prior
        spread = np.linalg.eigvalsh(learned.arrays["covariance"] / np.sqrt(np.outer(prior, prior)))
        if spread[0] < -1e-6 or spread[-1] > 1.0 + 1e-6:
            raise WeightsError("the weights are damaged: covariance is out of range")
        for name, array in self._saved().items():
            array[:] = learned.arrays[name]
        response = self._law.response
        response.tilt.adopted[:] = response.tilt.fitted
        tilt_model.distrust_short_delay(response.tilt)
        # Too low a lift gain overdrives the thrust, so a low one has to be found again.
        response.lift.gain[:] = max(response.lift.gain[0], _LOWEST_RESTORED_GAIN), 0.0
        for fit in (response.tilt.fit, self._law.estimate.skew_fit):
            fit.covariance[:] = _RESTORED_MODEL_DOUBT * np.diag(fit.prior)
        self._replace_weights(learned.arrays["weights"], _RESTORED_WEIGHT_DOUBT)

    def _saved(self) -> dict[str, Array]:
        response, estimate = self._law.response, self._law.estimate
        return {
            "weights": self._theta,
            "covariance": self._law.learner.fit.covariance,
            "tilt": response.tilt.fitted,
            "lift_gain": response.lift.gain[:1],
            "boost": response.lift.boost,
            "skew": estimate.skew,
            "echo": estimate.echo,
        }

    def _replace_weights(self, theta: Array, doubt: float) -> None:
        self._theta[:] = theta
        forget(self._law.learner.fit, doubt)
        rows = self._law.rows
        rows[composite.CARRY] += rows[composite.LOOKAHEAD]
        rows[composite.LOOKAHEAD] = 0.0
        self._new_weights = True
