"""The paper's law on a two-link robot arm, whose gravity, friction and Coriolis terms it learns.

The arm is q̈ = f(q, q̇) + g(q) u, where g is the inverse of its inertia. The law is told only g.
"""

import numpy as np

from resnet_adaptive_ctrl import ResNet
from resnet_adaptive_ctrl.control.paper import PaperLaw

DT = 0.005


def inverse_inertia(q):
    cos = np.cos(q[1])
    return np.linalg.inv([[3.5 + 0.5 * cos, 0.2 + 0.25 * cos], [0.2 + 0.25 * cos, 0.4]])


def unknown_torque(q, rate):
    coriolis = 0.25 * np.sin(q[1]) * np.array([-rate[1] * (2 * rate[0] + rate[1]), rate[0] ** 2])
    gravity = np.array([12.0 * np.cos(q[0]), 0.0]) + 1.5 * np.cos(q[0] + q[1])
    return coriolis + gravity + np.array([5.0, 1.0]) * rate


def rms_error(network):
    """Over the last half of 40 s."""
    law = PaperLaw(network, k1=2.0, k2=4.0, gamma=5.0, bound=30.0)
    q, rate, errors = np.zeros(2), np.zeros(2), []
    speeds = np.array([0.7, 1.1])
    for time in np.arange(0.0, 40.0, DT):
        wanted, wanted_rate = np.sin(speeds * time), speeds * np.cos(speeds * time)
        g = inverse_inertia(q)
        torque = law.step(q, rate, wanted, wanted_rate, DT, g)
        errors.append(np.linalg.norm(wanted - q))
        rate = rate + DT * g @ (torque - unknown_torque(q, rate))
        q = q + DT * rate
    return np.sqrt(np.mean(np.square(errors[len(errors) // 2 :])))


print(f"without the network: {rms_error(None):.4f} rad")
network = ResNet(inputs=8, outputs=2, blocks=2, layers=1, neurons=6)
print(f"with the network:    {rms_error(network):.4f} rad")
