"""Flies a controller by `step` alone, with no flight loop around it."""

from typing import NamedTuple

import numpy as np
from numpy.polynomial import Polynomial

from resnet_adaptive_ctrl import Reference, State
from resnet_adaptive_ctrl.sim.plant import Plant
from resnet_adaptive_ctrl.sim.wind import Wind

HIGH = np.array([0.0, 0.0, 100.0])
ROOMY = {"limits.horizontal_accel": 10, "limits.up_accel": 7, "limits.down_accel": 7}
_RAMP = Polynomial([0, 0, 0, 0, 0, 126, -420, 540, -315, 70])


class Flown(NamedTuple):
    time: np.ndarray
    error: np.ndarray
    command: np.ndarray

    def rms(self, start=0.0, end=np.inf):
        errors = self.error[(self.time >= start) & (self.time < end)]
        return np.sqrt(np.mean(np.sum(errors**2, axis=1)))

    def rate(self, start=0.0):
        rates = np.diff(self.command, axis=0)[self.time[1:] >= start] / self.time[1]
        return np.sqrt(np.mean(np.sum(rates**2, axis=1)))


def eight(lap, seconds, climb=0.5, dt=0.02):
    """Position to snap at each tick, on an eight that gathers speed over five seconds."""
    time = np.arange(0, seconds, dt)
    angle = 2 * np.pi / lap * np.cumsum(_RAMP(np.clip(time / 5, 0, 1))) * dt
    rows = [np.sin(np.outer(angle, [1, 2, 2])) * [7.5, 2.5, climb]]
    for _ in range(4):
        rows.append(np.gradient(rows[-1], dt, axis=0))
    return np.stack(rows, axis=1)[:-5]


def hover(seconds, at=(0, 0, 0), dt=0.02):
    path = np.zeros((round(seconds / dt), 5, 3))
    path[:, 0] = at
    return path


def aloft(airframe, wind=(3, 2, 0), gust=0.0, seed=0):
    return Plant(airframe, Wind(mean=wind, gust=gust), seed, HIGH)


def fly(controller, plant, path, dt=0.02, attitude=True, derivatives=4):
    errors, commands = [], []
    for rows in path:
        position, velocity, quaternion = plant.estimate()
        state = State(position - HIGH, velocity, quaternion if attitude else None)
        commands.append(controller.step(state, Reference(*rows[: derivatives + 1]), dt))
        errors.append(rows[0] - state.position)
        plant.command(acceleration=commands[-1])
        plant.advance(dt)
    return Flown(dt * np.arange(len(path)), np.array(errors), np.array(commands))


class PlainPlant:
    """Unlike the simulator: three separate axes with a lag each, white noise, no tilt boost."""

    def __init__(self, lag=0.25, lift_gain=1.0, drag=0.3, noise=0.003, level=False):
        self.lags, self.gains = np.array([lag, lag, 0.03]), np.array([1, 1, lift_gain])
        self.drag, self.noise, self.level = drag, noise, level
        self.position, self.velocity, self.accel = HIGH.copy(), np.zeros(3), np.zeros(3)
        self.rng = np.random.default_rng(0)

    def command(self, acceleration):
        self.wanted = acceleration * self.gains

    def advance(self, dt):
        for _ in range(2):
            self.accel += (self.wanted - self.accel) * (1 - np.exp(-dt / 2 / self.lags))
            change = (self.accel + self.drag * ([2, 0, 0] - self.velocity)) * dt / 2
            self.position += (self.velocity + change / 2) * dt / 2
            self.velocity += change

    def estimate(self):
        east, north = self.accel[:2] * (not self.level)
        quaternion = np.array([-north, east, 0, 9.81 + np.hypot(9.81, np.hypot(east, north))])
        noise = self.rng.normal(0, self.noise, (2, 3))
        attitude = quaternion / np.linalg.norm(quaternion)
        return self.position + noise[0], self.velocity + 2 * noise[1], attitude
