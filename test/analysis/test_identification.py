from pathlib import Path

import numpy as np
import pytest

from resnet_adaptive_ctrl.analysis.experiment import Trial, run_trial
from resnet_adaptive_ctrl.analysis.identification import identify
from resnet_adaptive_ctrl.analysis.log_reader import LogError
from resnet_adaptive_ctrl.analysis.recording import from_ticks, read_recording
from resnet_adaptive_ctrl.settings import load_settings
from resnet_adaptive_ctrl.sim.airframe import Airframe, envelope_airframe
from resnet_adaptive_ctrl.sim.scenario import Scenario
from resnet_adaptive_ctrl.sim.wind import Wind

# PX4 with Gazebo's x500 in Position mode, thinned to the rates at which an aircraft logs.
ULOG = Path(__file__).parents[1] / "data/x500_position_mode.ulg"
LIVELY = {"lap_s": 12, "vertical_amplitude": 0.6}


def flown(airframe, **path):
    settings = load_settings("default", {"path": {"seconds": 40, **path}})
    scenario = Scenario(airframe=airframe, wind=Wind(mean=(0.0, 4.0, 0.0), gust=0.4))
    return run_trial(Trial("", settings, scenario, keep_ticks=True)).ticks.copy()


def test_the_x500_is_found_in_a_px4_log():
    found = identify(read_recording(ULOG))
    assert all(finding.known for finding in found[:4])
    values = [found.lag.value, found.lift_gain.value, found.drag.value]
    assert values == pytest.approx([0.22, 1.6, 0.13], rel=0.15)
    assert found.airframe.hover_thrust == pytest.approx(0.73, abs=0.01)
    assert found.airframe.hover_thrust_setting == 0.6


@pytest.mark.parametrize(
    "airframe",
    [
        Airframe(),
        envelope_airframe(attitude_gain=2.8, delay_s=0.06, lift_gain=0.8, drag=0.7, odometry_hz=30),
        envelope_airframe(attitude_gain=7, delay_s=0.1, drag=0.3, skew_s=0.1, velocity_skew_s=0.1),
    ],
)
def test_a_simulated_airframe_is_found_in_our_log_despite_a_gap_and_a_reset(airframe):
    ticks = flown(airframe, **LIVELY)
    ticks["velocity"][1500:] += [1.5, 0, 0] * np.exp(-np.arange(len(ticks) - 1500) / 5)[:, None]
    ticks["time"] *= 1.2  # a simulator that runs slowly
    found = identify(from_ticks(np.delete(ticks, slice(900, 960)))).airframe
    for name in ("attitude_gain", "lift_gain", "drag"):
        assert getattr(found, name) == pytest.approx(getattr(airframe, name), rel=0.15)
    assert found.delay_s == pytest.approx(airframe.delay_s, abs=0.02)


def test_a_hover_is_too_gentle_to_show_drag_or_lift():
    found = identify(from_ticks(flown(envelope_airframe(drag=0.5), kind="hover")))
    assert not found.drag.known
    assert not found.lift_gain.known
    assert "drag" not in found.fitted


@pytest.mark.parametrize("size", [4, 20, 500, 5000, 20_000])
def test_a_ulog_cut_before_the_flight_gets_a_clear_message(tmp_path, size, capsys):
    path = tmp_path / "cut.ulg"
    path.write_bytes(ULOG.read_bytes()[:size])
    with pytest.raises(LogError, match=r"cut\.ulg: .*(damaged|cut short|no flight)"):
        read_recording(path)
    assert not capsys.readouterr().out
