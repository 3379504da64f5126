"""The paper's pre-activation ResNet, (1) and (2), and its Jacobian in the weights.

The weights are ordered as in the paper: block by block, layer by layer, each matrix V column by
column, so that a neuron's weights stand together with its bias last.
"""

import math
import numbers

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..numeric import Array, kernel
from .settings import ACTIVATIONS

Layout = NDArray[np.int64]

_IDENTITY, _TANH, _SIGMOID, _SWISH = range(len(ACTIVATIONS))
# A layout has a row for each layer: its widths, where its weights start, the activation applied
# to its input, and whether it opens or closes a block.
_IN, _OUT, _START, _ACTIVATION, _OPENS, _CLOSES = range(6)


@kernel
def _activate(kind: int, x: float) -> tuple[float, float]:
    """The activation and its slope."""
    if kind == _IDENTITY:
        return x, 1.0
    if kind == _TANH:
        value = math.tanh(x)
        return value, 1.0 - value * value
    sigmoid = 1.0 / (1.0 + math.exp(min(-x, 700.0)))
    slope = sigmoid * (1.0 - sigmoid)
    if kind == _SIGMOID:
        return sigmoid, slope
    return x * sigmoid, sigmoid + x * slope


@kernel
def evaluate(layout: Layout, x: Array, theta: Array, tape: Array, y: Array) -> None:
    """Write Ψ(x, θ) to `y`, and to `tape` each layer's input and slopes for `pull_back`."""
    signal = tape[-1, 0]
    for i in range(len(x)):
        signal[i] = x[i]
    y[:] = 0.0
    for layer in range(len(layout)):
        width = layout[layer, _IN]
        for i in range(width):
            tape[layer, 0, i], tape[layer, 1, i] = _activate(layout[layer, _ACTIVATION], signal[i])
        for j in range(layout[layer, _OUT]):
            column = layout[layer, _START] + j * (width + 1)
            total = theta[column + width]
            for i in range(width):
                total += theta[column + i] * tape[layer, 0, i]  # (1)
            if layout[layer, _CLOSES]:
                y[j] += total  # (2): the shortcut adds κ itself
                total = y[j]
            signal[j] = total


@kernel
def pull_back(layout: Layout, theta: Array, tape: Array, seed: Array, gradient: Array) -> None:
    """Write (∂Ψ/∂θ)ᵀ·seed to `gradient`, at the point of the last `evaluate`."""
    downstream, upstream, shortcut = tape[-1, 0], tape[-1, 1], tape[-2, 0]
    for j in range(len(seed)):
        downstream[j] = seed[j]
    for layer in range(len(layout) - 1, -1, -1):
        width = layout[layer, _IN]
        for i in range(width):
            upstream[i] = 0.0
        for j in range(layout[layer, _OUT]):
            column = layout[layer, _START] + j * (width + 1)
            sensitivity = downstream[j]
            if layout[layer, _CLOSES]:
                shortcut[j] = sensitivity
            for i in range(width):
                gradient[column + i] = sensitivity * tape[layer, 0, i]
                upstream[i] += sensitivity * theta[column + i]
            gradient[column + width] = sensitivity
        for i in range(width):
            downstream[i] = upstream[i] * tape[layer, 1, i]
            if layout[layer, _OPENS] and layer > 0:
                downstream[i] += shortcut[i]


@kernel
def differentiate(layout: Layout, theta: Array, tape: Array, jacobian: Array) -> None:
    """Write ∂Ψ/∂θ to `jacobian`, at the point of the last `evaluate`."""
    seed = tape[-2, 1, : len(jacobian)]
    for row in range(len(jacobian)):
        seed[:] = 0.0
        seed[row] = 1.0
        pull_back(layout, theta, tape, seed, jacobian[row])


class ResNet:
    """A zeroth block and `blocks` residual blocks, each with `layers` hidden layers.

    `outer` activates a block's last hidden layer, `inner` its others, and `shortcut` is the
    pre-activation ψ of each residual block. The network holds no weights: they are an argument.
    """

    def __init__(
        self,
        inputs: int,
        outputs: int,
        blocks: int,
        layers: int,
        neurons: int,
        inner: str = "swish",
        outer: str = "tanh",
        shortcut: str = "swish",
    ) -> None:
        counts = dict(inputs=inputs, outputs=outputs, blocks=blocks, layers=layers, neurons=neurons)  # noqa: C408
        for name, count in counts.items():
            least = 0 if name == "blocks" else 1
            if not isinstance(count, numbers.Integral) or count < least:
                raise ValueError(f"{name} must be a whole number from {least}, not {count!r}")
        activations = {"inner": inner, "outer": outer, "shortcut": shortcut}
        for name, activation in activations.items():
            if activation not in ACTIVATIONS:
                raise ValueError(f"{name} must be one of {ACTIVATIONS}, not {activation!r}")
        self.inputs, self.outputs = inputs, outputs
        self.shape: dict[str, int | str] = {**counts, **activations}
        self.size = 0
        rows = []
        for block in range(blocks + 1):
            widths = [outputs if block else inputs, *[neurons] * layers, outputs]
            kinds = [shortcut if block else "identity", *[inner] * (layers - 1), outer]
            for j, kind in enumerate(kinds):
                code = ACTIVATIONS.index(kind)
                rows.append((widths[j], widths[j + 1], self.size, code, j == 0, j == layers))
                self.size += (widths[j] + 1) * widths[j + 1]
        self.layout: Layout = np.array(rows, dtype=np.int64)

    def new_tape(self) -> Array:
        """Working memory for the kernels; its last two rows are their scratch."""
        return np.zeros((len(self.layout) + 2, 2, self.layout[:, :_START].max()))

    def random_weights(self, seed: int, hidden: float = 1.0, output: float = 1.0) -> Array:
        """Normal weights that give hidden and output neurons sums of about these sizes.

        Zero would not do for a start: there only the biases can learn.
        """
        scales = np.where(self.layout[:, _CLOSES], output, hidden) / np.sqrt(self.layout[:, _IN])
        return np.random.default_rng(seed).standard_normal(self.size) * self.per_weight(scales)

    def per_weight(self, per_layer: ArrayLike) -> Array:
        """Spread one value for each layer over that layer's weights."""
        counts = (self.layout[:, _IN] + 1) * self.layout[:, _OUT]
        return np.repeat(np.asarray(per_layer, dtype=float), counts)

    def forward(self, x: ArrayLike, theta: ArrayLike) -> Array:
        """Ψ(x, θ)."""
        return self._evaluated(x, theta)[0]

    def jacobian(self, x: ArrayLike, theta: ArrayLike) -> Array:
        """∂Ψ/∂θ, with a row for each output."""
        _, weights, tape = self._evaluated(x, theta)
        jacobian = np.empty((self.outputs, self.size))
        differentiate(self.layout, weights, tape, jacobian)
        return jacobian

    def _evaluated(self, x: ArrayLike, theta: ArrayLike) -> tuple[Array, Array, Array]:
        weights = vector("theta", theta, self.size)
        y, tape = np.empty(self.outputs), self.new_tape()
        evaluate(self.layout, vector("x", x, self.inputs), weights, tape, y)
        return y, weights, tape


def vector(name: str, value: ArrayLike, length: int) -> Array:
    """A fresh copy of `value` that is safe to hand to a kernel, which checks no index."""
    array = np.array(value, dtype=float)
    if array.shape != (length,):
        raise ValueError(f"{name} must hold {length} numbers, not an array of shape {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} is not finite")
    return array
