"""What a controller is given and what it reports. SI units, east-north-up."""

from typing import NamedTuple

from numpy.typing import ArrayLike


class State(NamedTuple):
    """The aircraft. `attitude` is a quaternion x, y, z, w that turns body into world."""

    position: ArrayLike
    velocity: ArrayLike
    attitude: ArrayLike | None = None


class Reference(NamedTuple):
    """Where the aircraft should be, with as many derivatives as are known."""

    position: ArrayLike
    velocity: ArrayLike
    acceleration: ArrayLike | None = None
    jerk: ArrayLike | None = None
    snap: ArrayLike | None = None


# Rows of `Controller.terms`, in m/s². The first four add up to the command before its limits.
FEEDFORWARD, FEEDBACK, NETWORK, BIAS = range(4)
# The disturbance acting on the aircraft, as measured and as the learned model has it.
MEASURED, LEARNED = 4, 5
TERM_COUNT = 6
