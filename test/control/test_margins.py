import pytest
from bare_flight import aloft, fly, hover

from resnet_adaptive_ctrl import load_controller
from resnet_adaptive_ctrl.control.margins import check_margin, delay_margin
from resnet_adaptive_ctrl.schema import SettingError
from resnet_adaptive_ctrl.settings import load_settings
from resnet_adaptive_ctrl.sim.airframe import envelope_airframe


@pytest.mark.parametrize("preset", ["indi", "pid", "paper_pd"])
def test_the_margin_is_the_delay_at_which_the_simulator_starts_to_oscillate(preset):
    margin = delay_margin(load_settings(preset), lag=0.25, delay=0.02, lift_gain=1.6)
    rates = []
    for part in (0.7, 1.3):
        airframe = envelope_airframe(attitude_gain=4, delay_s=0.02 + part * margin, drag=0.0)
        flown = fly(load_controller(preset), aloft(airframe), hover(80, (0.2, 0, 0.2)))
        rates.append(flown.rate(70))
    assert rates[1] > 3 * rates[0]


def test_the_default_stands_a_sudden_delay_as_long_as_its_margin():
    controller, plant = load_controller("default"), aloft(envelope_airframe(delay_s=0.02))
    fly(controller, plant, hover(20))
    margin = delay_margin(load_settings("default"), lag=1 / 4.45)
    assert margin > 0.03
    plant.airframe = envelope_airframe(delay_s=0.02 + margin)
    assert fly(controller, plant, hover(30)).rms() < 0.05


@pytest.mark.parametrize(
    ("preset", "changes", "loop"),
    [
        ("default", {"gains.kp": 40, "gains.kd": 1}, "horizontal"),
        ("default", {"gains.tilt": 12, "gains.kd": 12}, "horizontal"),
        ("default", {"gains.kp_z": 60, "gains.kd_z": 0.5}, "vertical"),
        ("indi", {"indi.kp": 12}, "horizontal"),
        ("pid", {"pid.p_z": 8}, "vertical"),
        ("paper_resnet", {"paper.k1": 3, "paper.k2": 3}, "horizontal"),
    ],
)
def test_gains_with_too_little_margin_are_refused_with_the_reason(preset, changes, loop):
    with pytest.raises(SettingError, match=f"stability margin.*{loop} loop"):
        check_margin(load_settings(preset, changes))


@pytest.mark.parametrize("factor", [0.75, 1.25])
@pytest.mark.parametrize("key", ["kp", "kd", "tilt", "observer", "kp_z", "kd_z", "observer_z"])
def test_a_quarter_more_or_less_of_a_gain_is_allowed(key, factor):
    value = factor * getattr(load_settings().gains, key)
    assert check_margin(load_settings("default", {f"gains.{key}": value})) is None
