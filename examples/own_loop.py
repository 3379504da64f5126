"""The default controller in a loop of your own, here around the built-in aircraft."""

import numpy as np

from resnet_adaptive_ctrl import Reference, State, load_controller
from resnet_adaptive_ctrl.sim.airframe import load_airframe
from resnet_adaptive_ctrl.sim.plant import Plant
from resnet_adaptive_ctrl.sim.wind import Wind

DT = 0.02
RADIUS, RATE = 3.0, 0.7  # m, rad/s
CENTRE = np.array([-RADIUS, 0.0, 5.0])


def circle(time):
    """Position about the centre, then velocity, acceleration, jerk and snap."""
    turns = RADIUS * np.exp(1j * RATE * time) * (1j * RATE) ** np.arange(5)
    return Reference(*([turn.real, turn.imag, 0.0] for turn in turns))


controller = load_controller("default", {"limits.horizontal_accel": 5.0})
aircraft = Plant(load_airframe("x500"), Wind(mean=(0.0, 4.0, 0.0)), seed=0, position=(0, 0, 5))
errors = []
for time in np.arange(0.0, 30.0, DT):
    position, velocity, attitude = aircraft.estimate()
    reference = circle(time)
    accel = controller.step(State(position - CENTRE, velocity, attitude), reference, DT)
    aircraft.command(None, None, accel, 0.0)
    aircraft.advance(DT)
    errors.append(np.linalg.norm(position - CENTRE - reference.position))

print(f"first 10 s: {np.mean(errors[:500]):.4f} m")
print(f"last 10 s:  {np.mean(errors[-500:]):.4f} m")
