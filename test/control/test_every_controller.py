import numpy as np
import pytest
from bare_flight import aloft, eight, fly, hover

from resnet_adaptive_ctrl import Reference, State, load_controller
from resnet_adaptive_ctrl.control.margins import check_margin
from resnet_adaptive_ctrl.settings import PRESETS, load_settings
from resnet_adaptive_ctrl.sim.airframe import Airframe

pytestmark = pytest.mark.parametrize("preset", PRESETS)
ZERO, LEVEL = np.zeros(3), np.array([0, 0, 0, 1.0])
GOOD = (State([0.1, 0, 0], [0, 0.1, 0], LEVEL), Reference(ZERO, ZERO, ZERO, ZERO, ZERO), 0.02)
BAD = {
    "state.position": (State([np.nan, 0, 0], ZERO), *GOOD[1:]),
    "state.velocity": (State(ZERO, [0, 1e200, 0]), *GOOD[1:]),
    "state.attitude is not a rotation": (State(ZERO, ZERO, [0, 0, 0, 0]), *GOOD[1:]),
    "state.attitude must hold 4": (State(ZERO, ZERO, ZERO), *GOOD[1:]),
    "reference.position must hold 3": (GOOD[0], Reference(1.0, ZERO), 0.02),
    "reference.velocity must hold 3": (GOOD[0], Reference(ZERO, None), 0.02),
    "reference.snap": (GOOD[0], Reference(ZERO, ZERO, ZERO, ZERO, [0, 0, np.inf]), 0.02),
    "not 0": (*GOOD[:2], 0),
    "not 1.5": (*GOOD[:2], 1.5),
    "not nan": (*GOOD[:2], np.nan),
}


def test_a_bad_sample_is_named_and_changes_nothing(preset):
    troubled, spared = load_controller(preset), load_controller(preset)
    for message, sample in BAD.items():
        with pytest.raises(ValueError, match=message):
            troubled.step(*sample)
        assert (troubled.step(*GOOD) == spared.step(*GOOD)).all()
    assert (troubled.weights == spared.weights).all()


def test_wild_samples_give_finite_commands_within_the_limits_and_it_still_flies(preset):
    limits = {"limits.horizontal_accel": 4, "limits.up_accel": 3, "limits.down_accel": 2}
    controller, rng = load_controller(preset, limits), np.random.default_rng(0)
    for _ in range(2000):
        rows = rng.uniform(-1, 1, (7, 3)) * 10 ** rng.uniform(-6, 3, (7, 1))
        state = State(*rows[:2], rng.uniform(0.1, 1, 4) if rng.random() < 0.8 else None)
        reference = Reference(*rows[2 : rng.integers(4, 8)])
        command = controller.step(state, reference, 10 ** rng.uniform(-9, 0))
        assert np.hypot(*command[:2]) <= 4
        assert -2 <= command[2] <= 3
        assert controller.weight_norm <= controller.weight_bound
    controller.reset_weights()
    assert fly(controller, aloft(Airframe()), hover(30)).rms(25) < 0.6


def test_it_follows_an_eight_by_step_alone(preset):
    flown = fly(load_controller(preset), aloft(Airframe()), eight(30, 40))
    assert flown.rms(10) < (0.6 if preset.startswith("paper") else 0.12)


def test_a_new_gain_ramps_in(preset):
    key = {"composite": "gains.kp", "indi": "indi.kp", "pid": "pid.p", "paper": "paper.k2"}
    settings = load_settings(preset)
    group, name = key[settings.law].split(".")
    doubled = load_settings(
        preset, {key[settings.law]: 2 * getattr(getattr(settings, group), name)}
    )
    changed, kept = load_controller(preset), load_controller(preset)
    for controller in (changed, kept):
        controller.step(*GOOD)
    changed.retune(doubled)
    gaps = [np.linalg.norm(changed.step(*GOOD) - kept.step(*GOOD)) for _ in range(100)]
    assert 0 < gaps[0] < 0.03 * gaps[-1]


def test_a_preset_has_the_margin_that_it_asks_of_others(preset):
    assert check_margin(load_settings(preset)) is None
