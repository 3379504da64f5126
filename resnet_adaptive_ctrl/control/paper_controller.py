"""The paper's law on a quadrotor, where g = I."""

import math

import numpy as np

from ..numeric import Array, kernel
from .controller import RAMP_S, Controller
from .network_shape import build_network
from .paper import adapt, feedback, starting_weights
from .resnet import Layout, evaluate
from .sample import REF_ACCEL
from .settings import ControlSettings
from .signals import BIAS, FEEDBACK, NETWORK
from .weights_file import Learned

_MOST_WEIGHTS = 20_000
_K1, _K2, _K3, _GAMMA = range(4)  # the order of `PaperGains`


@kernel
def _step(
    sample: Array,
    gains: Array,
    terms: Array,
    layout: Layout,
    theta: Array,
    tape: Array,
    bound: float,
    dt: float,
) -> None:
    kappa, r = sample[:REF_ACCEL].reshape(12), np.empty(3)
    feedback(kappa, gains[_K1], gains[_K2], r, terms[FEEDBACK])
    if len(theta):
        evaluate(layout, kappa, theta, tape, terms[NETWORK])
        adapt(layout, theta, tape, r, gains[_GAMMA:].reshape(1, 1), gains[_K3], bound, dt)
    for axis in range(3):  # zero, but for a few seconds after `reset_weights`
        terms[BIAS, axis] *= math.exp(-dt / RAMP_S)


class PaperController(Controller):
    """Table I's ResNet, DNN, SNN and PD. The network sees [q, q̇, q_d, q̇_d] unscaled."""

    def __init__(self, settings: ControlSettings) -> None:
        super().__init__(settings)
        self._network = build_network(settings.network, 12, _MOST_WEIGHTS)
        self._tape = self._network.new_tape()
        if settings.network.enabled:
            self._theta = starting_weights(self._network, settings.network.seed, self.weight_bound)
        self._fresh = self.weights

    def _step(self, sample: Array, dt: float) -> None:
        layout, bound = self._network.layout, self.weight_bound
        _step(sample, self._gains, self.terms, layout, self._theta, self._tape, bound, dt)

    def reset_weights(self) -> None:
        self._replace_weights(self._fresh)

    def snapshot(self) -> Learned:
        if not len(self._theta):
            return super().snapshot()
        return Learned("paper", self._network.shape, {"weights": self.weights})

    def restore(self, learned: Learned) -> None:
        learned.check_fits(self.snapshot(), self.weight_bound)
        self._replace_weights(learned.arrays["weights"])

    def _replace_weights(self, theta: Array) -> None:
        self._theta[:] = theta
        if len(theta) and self.terms[NETWORK].any():
            output = self._network.forward(self._tape[0, 0, :12], theta)  # at the last input
            self.terms[BIAS] += self.terms[NETWORK] - output
            self.terms[NETWORK] = output
