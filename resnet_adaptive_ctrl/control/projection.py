"""The projection of (13), which keeps the weights in the ball ‖θ‖ ≤ bound."""

import math

from ..numeric import Array, kernel

# The boundary layer lies inside the ball, so that the stated bound itself is never passed.
_INNER_RADIUS = 0.95


@kernel
def dot(a: Array, b: Array) -> float:
    """aᵀb, without the BLAS that numba's own needs."""
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@kernel
def projected_step(theta: Array, change: Array, normal: Array, bound: float) -> None:
    """Add `change` to `theta`, less the part that would carry it out of the ball.

    This is the smooth operator of Krstić, Kanellakopoulos and Kokotović (1995), Appendix E.
    `normal` is Γθ up to a positive factor, and may be `theta` itself.
    """
    inner = (_INNER_RADIUS * bound) ** 2
    depth = (dot(theta, theta) - inner) / (bound * bound - inner)
    outward = dot(theta, change)
    removed = 0.0
    if depth > 0.0 and outward > 0.0:
        removed = min(depth, 1.0) * outward / dot(theta, normal)
    for i in range(len(theta)):
        theta[i] += change[i] - removed * normal[i]
    # A finite step along the boundary still leaves the ball.
    length = math.sqrt(dot(theta, theta))
    if length > bound * (1.0 - 1e-12):
        for i in range(len(theta)):
            theta[i] *= bound * (1.0 - 1e-12) / length
