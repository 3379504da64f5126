"""The target's estimator by itself, on motions that nothing in it was fitted to."""

import numpy as np
import pytest

from resnet_adaptive_ctrl.reference.estimator import Estimator, adaptive_bank
from resnet_adaptive_ctrl.reference.noise import NoiseMeter


def misses(motion, times, noise, velocity=None, seed=0):
    """How far off the position 0.2 s after each sample is predicted."""
    rng = np.random.default_rng(seed)
    estimator = Estimator(adaptive_bank(velocity is not None), times[0], motion(times[0]))
    found = []
    for time in times[1:]:
        rows = [motion(time) + noise * rng.normal(size=3)]
        estimator.update(time, rows if velocity is None else [*rows, velocity(time)])
        found.append(np.linalg.norm(estimator.at(time + 0.2)[0] - motion(time + 0.2)))
    return np.array(found)


@pytest.mark.parametrize("noise", [0.003, 0.03, 0.3])
def test_noise_is_measured_through_fast_motion_and_uneven_timing(noise):
    rng, meter = np.random.default_rng(0), NoiseMeter()
    for time in np.cumsum(rng.uniform(0.02, 0.1, 500)):
        meter.add(time, np.array([10 * time, 3 * np.sin(time)]) + noise * rng.normal(size=2))
    assert meter.variance**0.5 == pytest.approx(noise, rel=0.2)


def test_a_target_that_stops_and_backs_up_is_predicted_throughout():
    def shuttle(time):
        return np.array([3.0, 1.0, 0.0]) * np.tanh(2 * np.sin(0.4 * time))

    assert misses(shuttle, np.arange(0, 40, 0.1), 0.01)[20:].max() < 0.15


def test_a_target_that_sets_off_after_a_long_wait_is_picked_up_at_once():
    def late(time):
        return np.array([0.0, 0.75 * np.clip(time - 40, 0, None) ** 2, 0.0])

    assert misses(late, np.arange(0, 44, 0.1), 0.02)[20:].max() < 0.35


@pytest.mark.parametrize("seed", range(12))
def test_violent_motion_and_wrong_velocities_never_derail_the_estimate(seed):
    rng = np.random.default_rng(seed)
    rates, phases = rng.uniform(0.2, 3.0, (2, 3))
    sizes = rng.uniform(0, 25, 3) / rates**2  # up to 25 m/s² on each axis
    times = np.cumsum(rng.choice([0.005, 0.05, 0.2, 0.9], 400, p=[0.3, 0.4, 0.28, 0.02]))
    wrong = (lambda time: rng.uniform(-90, 90, 3)) if seed % 2 else None
    noise = rng.choice([0.0, 0.02, 1.0])
    found = misses(lambda time: sizes * np.sin(rates * time + phases), times, noise, wrong, seed)
    assert np.isfinite(found).all()
    assert np.median(found[200:]) < 2.0 + 4 * noise


def test_long_silences_of_a_violent_target_leave_the_estimate_finite():
    for seed in range(6):
        times = np.cumsum(np.random.default_rng(seed).choice([0.004, 0.1, 10.0], 200))
        assert np.isfinite(misses(lambda time: 9 * np.sin([time, 1.6 * time, 0]), times, 0.0)).all()


def test_a_silent_target_coasts_whatever_the_time_rounds_to():
    for start in np.arange(0.0, 20.0, 0.37):
        estimator = Estimator(adaptive_bank(False), start, np.zeros(3))
        estimator.update(start + 0.1, [np.array([0.1, 0.0, 0.0])])
        early, late = estimator.at(start + 0.7), estimator.at(start + 1.0)
        assert np.allclose(late[0] - early[0], 0.3 * early[1])
        assert not late[2:].any()
