import itertools
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from bare_flight import HIGH, ROOMY, PlainPlant, aloft, eight, fly, hover

from resnet_adaptive_ctrl import Reference, State, load_controller
from resnet_adaptive_ctrl.schema import SettingError
from resnet_adaptive_ctrl.sim.airframe import Airframe, envelope_airframe, load_airframe

DRAGGY = envelope_airframe(attitude_gain=3.5, delay_s=0.06, lift_gain=1.1, drag=0.5, skew_s=0.04)
CORNERS = [
    envelope_airframe(
        attitude_gain=gain, delay_s=delay, lift_gain=lift, lift_bias=bias, drag=drag, skew_s=skew
    )
    for (gain, drag), (delay, bias), lift, skew in itertools.product(
        ((2.8, 0.9), (8.0, 0.1)), ((0.0, 2.6), (0.12, -2.6)), (0.7, 1.8), (0.0, 0.11)
    )
]


def default(**overrides):
    return load_controller("default", ROOMY | overrides)


def test_on_an_agile_path_it_beats_every_rival_by_its_margin():
    margins = {"default": 1, "no_network": 1.5, "indi": 2, "pid": 10, "paper_resnet": 10}
    errors = {
        name: fly(load_controller(name, ROOMY), aloft(DRAGGY), eight(10, 50)).rms(20)
        for name in margins
    }
    for name, margin in margins.items():
        assert errors[name] >= margin * errors["default"], errors


def test_in_gusts_it_is_closer_and_calmer_than_indi():
    figures = []
    for name in ("default", "indi"):
        flights = [
            fly(load_controller(name), aloft(airframe, gust=1.2, seed=seed), eight(20, 50))
            for seed, airframe in enumerate((Airframe(), load_airframe("astro"), DRAGGY))
        ]
        figures.append(np.prod([(flown.rms(15), flown.rate(15)) for flown in flights], axis=0))
    assert (figures[0] <= figures[1]).all(), figures


@pytest.mark.parametrize("airframe", CORNERS)
def test_the_envelopes_corners_fly_closely_and_calmly(airframe):
    flown = fly(default(), aloft(airframe), eight(20, 25, dt=1 / 30), dt=1 / 30)
    assert flown.rms(12) < 0.06
    assert flown.rate(5) < 5
    assert np.abs(flown.error[:, 2]).max() < 0.6  # though it starts with the bias unknown


@pytest.mark.parametrize("airframe", [Airframe(), DRAGGY, CORNERS[6], CORNERS[8]])
def test_lag_and_lift_gain_are_identified(airframe):
    controller = default()
    fly(controller, aloft(airframe), eight(15, 30))
    assert controller.lag == pytest.approx(1 / airframe.attitude_gain + airframe.delay_s, abs=0.02)
    assert controller.lift_gain == pytest.approx(airframe.lift_gain, rel=0.25)


@pytest.mark.parametrize(("lag", "lift_gain"), [(0.35, 0.7), (0.25, 1.6), (0.01, 1.0)])
def test_it_flies_a_plant_of_another_make(lag, lift_gain):
    flown = fly(default(), PlainPlant(lag, lift_gain), eight(12, 45))
    assert flown.rms(25) < 0.025
    assert flown.rate(25) < 10


@pytest.mark.parametrize("plant", [CORNERS[6], CORNERS[10], Airframe(), None])
def test_without_attitude_it_still_beats_the_pid(plant):
    ours, theirs = (
        fly(
            load_controller(name, ROOMY),
            aloft(plant) if plant else PlainPlant(lag=0.01),
            eight(15, 40),
            attitude=False,
        )
        for name in ("default", "pid")
    )
    assert ours.rms(20) < 0.5 * theirs.rms(20)
    assert ours.rate(10) < 10


def test_an_attitude_that_never_moves_does_not_mislead_it():
    flown = fly(default(), PlainPlant(lag=0.05, drag=0.1, level=True), eight(30, 40))
    assert flown.rms(10) < 0.1
    assert flown.rate(10) < 10


@pytest.mark.parametrize(("derivatives", "worst"), [(1, 0.06), (2, 0.025), (3, 0.025)])
def test_missing_derivatives_cost_little(derivatives, worst):
    flown = fly(default(), aloft(Airframe()), eight(15, 40), derivatives=derivatives)
    assert flown.rms(20) < worst


def test_a_skewed_estimate_is_followed_as_closely_as_a_true_one():
    true, skewed = (
        fly(default(), aloft(Airframe(skew_s=skew)), eight(15, 50)).rms(20) for skew in (0, 0.11)
    )
    assert skewed < 1.3 * true


@pytest.mark.parametrize("preset", ["default", "indi", "pid"])
def test_it_takes_over_from_position_control_in_a_wind_without_a_bump(preset):
    plant = aloft(DRAGGY, wind=(5, 0, 0))
    flown = fly(load_controller(preset), plant, hover(5, plant.estimate()[0] - HIGH))
    assert flown.command[0, 0] < -2
    assert np.abs(flown.command[:, 0] - flown.command[0, 0]).max() < 0.35
    assert np.abs(flown.error[:, :2]).max() < 0.06


def test_a_distant_reference_is_reached_within_the_speed_limit_and_not_overshot():
    controller = load_controller("default", {"limits.horizontal_accel": 2.5, "limits.speed": 3})
    flown = fly(controller, aloft(Airframe()), hover(30, (40, 0, 10)))
    assert np.abs(np.diff(flown.error[:, 0])).max() / 0.02 < 3.5
    assert flown.error.min() > -0.15
    assert flown.rms(25) < 0.03


def test_it_does_not_wind_up_while_held_on_the_ground():
    controller, still = load_controller("default"), State([0, 0, 0], [0, 0, 0], [0, 0, 0, 1])
    first = controller.weights
    for _ in range(3000):
        command = controller.step(still, Reference([0.2, 0, 2.0], [0, 0, 0]), 0.02)
    assert command[0] < 2.5
    assert (controller.weights == first).all()
    flown = fly(controller, aloft(Airframe(), wind=(0, 0, 0)), hover(10, (0.2, 0, 2.0)))
    assert flown.error.min() > -0.3
    assert flown.rms(7) < 0.03


def test_it_does_not_wind_up_against_a_tilt_cap_that_it_was_not_told_of():
    controller, plant = load_controller("default"), aloft(Airframe(max_tilt_deg=12), (0, 0, 0))
    fly(controller, plant, eight(12, 20, climb=0))
    assert fly(controller, plant, hover(25)).rms(20) < 0.03


@pytest.mark.parametrize("factor", [1.25, 0.8])
def test_after_a_payload_change_it_is_as_accurate_as_before(factor):
    controller, plant, path = default(), aloft(DRAGGY), eight(15, 120)
    before = fly(controller, plant, path[:3000])
    plant.scale_mass(factor)
    after = fly(controller, plant, path[3000:])
    assert np.abs(after.error).max() < 0.35
    assert after.rms(30) < 1.25 * before.rms(30)


def test_the_covariance_stays_bounded_and_memory_flat_through_a_long_hover():
    controller, plant = default(), aloft(DRAGGY)
    first = controller.weight_variances
    before = fly(controller, plant, eight(15, 47.6))
    fly(controller, plant, hover(600, dt=0.04), dt=0.04)
    assert (controller.weight_variances > 0).all()
    assert (controller.weight_variances <= first * (1 + 1e-9)).all()
    assert fly(controller, plant, eight(15, 47.6)).rms(20) < 1.25 * before.rms(20)
    sample = State(*plant.estimate()), Reference(HIGH, [0, 0, 0]), 0.02
    tracemalloc.start()
    for _ in range(2000):
        controller.step(*sample)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 20_000


def test_a_tight_weight_bound_holds_after_every_step():
    controller, plant, norms = default(**{"network.bound": 1.0}), aloft(DRAGGY), []
    for rows in eight(10, 20):
        fly(controller, plant, [rows])
        norms.append(controller.weight_norm)
    assert 0.95 < max(norms) <= 1.0


def test_all_layers_learn_unless_learning_is_frozen():
    learning, frozen = default(), default(**{"gains.learning": 0})
    first = frozen.weights
    for controller in (learning, frozen):
        fly(controller, aloft(DRAGGY), eight(10, 10))
    assert np.mean(learning.weights != first) > 0.95
    assert (frozen.weights == first).all()


def test_resetting_the_weights_makes_no_step_in_the_command():
    controller, plant, path = default(), aloft(DRAGGY), eight(10, 35)
    first = controller.weights
    before = fly(controller, plant, path[:1500])
    controller.reset_weights()
    assert (controller.weights == first).all()
    after = fly(controller, plant, path[1500:])
    usual = np.abs(np.diff(before.command[-500:], axis=0)).max()
    assert np.abs(after.command[0] - before.command[-1]).max() < usual


def test_an_announced_shift_changes_no_command():
    shifted, kept, plant = default(), default(), aloft(Airframe())
    for tick, rows in enumerate(eight(15, 4)):
        position, *rest = plant.estimate()
        offset = HIGH - [5.0 * (tick >= 100), 0, 0]
        if tick == 100:
            shifted.shift([5, 0, 0])
        moved = Reference(rows[0] + HIGH - offset, *rows[1:])
        command = kept.step(State(position - HIGH, *rest), Reference(*rows), 0.02)
        assert shifted.step(State(position - offset, *rest), moved, 0.02) == pytest.approx(command)
        plant.command(acceleration=command)
        plant.advance(0.02)


def test_a_noisy_estimate_does_not_shake_the_command():
    noisy = replace(DRAGGY, position_noise=0.03, velocity_noise=0.05, attitude_noise=0.005)
    flown = fly(default(), aloft(noisy), eight(20, 30))
    assert flown.rate(5) < 10
    assert flown.rms(15) < 0.1


def test_a_network_too_large_to_fly_is_refused():
    with pytest.raises(SettingError, match="too many to fly"):
        load_controller("default", {"network.layers": 4, "network.neurons": 64})


def test_a_change_of_drag_in_flight_is_learned_within_three_laps():
    controller, path = default(), eight(12, 120)
    before = fly(controller, aloft(replace(DRAGGY, drag=0.1)), path[:3000])
    plant = aloft(replace(DRAGGY, drag=0.8))
    fly(controller, plant, hover(3))
    assert fly(controller, plant, path[:3000]).rms(40) < 2.5 * before.rms(40)


@pytest.mark.parametrize(("rate_lag_s", "lift_gain"), [(0.16, 1.0), (0.2, 1.8)])
def test_a_slow_rate_loop_over_quick_motors_leaves_no_ringing(rate_lag_s, lift_gain):
    airframe = envelope_airframe(
        attitude_gain=2.8, rate_lag_s=rate_lag_s, motor_lag_s=0.005, lift_gain=lift_gain
    )
    flown = fly(default(), aloft(airframe), eight(15, 40))
    assert flown.rate(25) < 3
    assert flown.rms(25) < 0.04
