"""The paper's control law (11) and update law (13), for any system of the form (3)."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..numeric import Array, kernel
from .projection import dot, projected_step
from .resnet import Layout, ResNet, evaluate, pull_back, vector

_START_RADIUS = 0.5  # of the bound
_LARGEST = 1e9


@kernel
def feedback(kappa: Array, k1: float, k2: float, r: Array, out: Array) -> None:
    """Write r of (6), and the part of (11)'s bracket that has no network.

    `kappa` is [q, q̇, q_d, q̇_d].
    """
    n = len(r)
    for i in range(n):
        e = kappa[2 * n + i] - kappa[i]  # (5)
        r[i] = kappa[3 * n + i] - kappa[n + i] + k1 * e  # (6)
        out[i] = (1.0 - k1 * k1) * e + (k1 + k2) * r[i]  # (11)


@kernel
def adapt(
    layout: Layout,
    theta: Array,
    tape: Array,
    r: Array,
    gamma: Array,
    k3: float,
    bound: float,
    dt: float,
) -> None:
    """Take one Euler step of (13) at the point of the last `evaluate`.

    `gamma` is Γ, or a 1-by-1 matrix for a scalar gain.
    """
    size = len(theta)
    drive, change = np.empty(size), np.empty(size)
    pull_back(layout, theta, tape, r, drive)
    for i in range(size):
        drive[i] -= k3 * theta[i]  # (13)
    normal = theta
    if len(gamma) == 1:
        for i in range(size):
            change[i] = dt * gamma[0, 0] * drive[i]
    else:
        normal = np.empty(size)
        for i in range(size):
            change[i] = dt * dot(gamma[i], drive)
            normal[i] = dot(gamma[i], theta)
    projected_step(theta, change, normal, bound)


def starting_weights(network: ResNet, seed: int, bound: float) -> Array:
    """Random weights well inside the ball."""
    theta = network.random_weights(seed)
    return theta * (_START_RADIUS * bound / float(np.linalg.norm(theta)))


class PaperLaw:
    """Makes q̈ = f(q, q̇) + g·u + ω follow q_d, knowing only g.

    `network` has 4n inputs and n outputs; None leaves the paper's PD. `gamma` is a positive
    number or a symmetric positive-definite matrix. `bound` is the search space's radius.
    """

    def __init__(
        self,
        network: ResNet | None,
        k1: float = 0.77,
        k2: float = 0.66,
        k3: float = 1e-6,
        gamma: ArrayLike = 0.025,
        bound: float = 1.0,
        seed: int = 0,
    ) -> None:
        for name, value in {"k1": k1, "k2": k2, "bound": bound}.items():
            if not 0.0 < value < math.inf:
                raise ValueError(f"{name} must be positive and finite, not {value}")
        if not 0.0 <= k3 < math.inf:
            raise ValueError(f"k3 must be finite and not negative, not {k3}")
        self.k1, self.k2, self.k3, self.bound = float(k1), float(k2), float(k3), float(bound)
        self.network = network
        self.weights: Array = np.zeros(0)
        if network is not None:
            if network.inputs != 4 * network.outputs:
                raise ValueError("the network needs four inputs for each output: q, q̇, q_d, q̇_d")
            self._gamma = _learning_rate(gamma, network.size)
            self._tape = network.new_tape()
            self.weights = starting_weights(network, seed, bound)

    def step(
        self,
        q: ArrayLike,
        q_dot: ArrayLike,
        q_d: ArrayLike,
        q_d_dot: ArrayLike,
        dt: float,
        g: ArrayLike | None = None,
    ) -> Array:
        """Return u from the present weights, then update them. `g` is n by m; None means I.

        A bad sample raises `ValueError` and changes nothing.
        """
        if not 0.0 < dt <= 1.0:
            raise ValueError(f"dt must be in (0, 1] s, not {dt}")
        n = self.network.outputs if self.network else int(np.size(q))
        given = {"q": q, "q_dot": q_dot, "q_d": q_d, "q_d_dot": q_d_dot}
        kappa = np.concatenate([vector(name, value, n) for name, value in given.items()])
        if np.abs(kappa).max() > _LARGEST:
            raise ValueError(f"the sample is absurdly large: {kappa}")
        inverse = np.eye(n) if g is None else _right_inverse(g, n)
        r, wanted, psi = np.zeros((3, n))
        feedback(kappa, self.k1, self.k2, r, wanted)
        if self.network:
            layout, theta = self.network.layout, self.weights
            evaluate(layout, kappa, theta, self._tape, psi)
            adapt(layout, theta, self._tape, r, self._gamma, self.k3, self.bound, float(dt))
        return np.asarray(inverse @ (wanted + psi))  # (11)


def _learning_rate(gamma: ArrayLike, size: int) -> Array:
    matrix = np.array(gamma, dtype=float, ndmin=2, order="C")
    if matrix.shape not in {(1, 1), (size, size)}:
        raise ValueError(f"gamma must be a number or a {size} by {size} matrix")
    symmetric = np.isfinite(matrix).all() and np.allclose(matrix, matrix.T)
    if not symmetric or np.linalg.eigvalsh(matrix)[0] <= 0.0:
        raise ValueError("gamma must be positive, or symmetric and positive definite")
    return matrix


def _right_inverse(g: ArrayLike, n: int) -> Array:
    """g⁺ = gᵀ(ggᵀ)⁻¹."""
    matrix = np.array(g, dtype=float, ndmin=2)
    if matrix.ndim != 2 or len(matrix) != n or not np.isfinite(matrix).all():
        raise ValueError(f"g must be a finite matrix with {n} rows")
    if np.linalg.matrix_rank(matrix) < n:
        raise ValueError("g must have full row rank")
    inverse: Array = np.linalg.pinv(matrix)
    return inverse
