import json
from pathlib import Path

import numpy as np
import pytest
from bare_flight import ROOMY, aloft, eight, fly, hover

from resnet_adaptive_ctrl import load_controller
from resnet_adaptive_ctrl.control import weights_file
from resnet_adaptive_ctrl.control.weights_file import WeightsError, load_weights, save_weights
from resnet_adaptive_ctrl.schema import SettingError
from resnet_adaptive_ctrl.sim.airframe import envelope_airframe, load_airframe

VERSION_1 = Path(__file__).parents[1] / "data/weights_v1.npz"


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "new folder" / "weights"
    save_weights(path, load_controller("default").snapshot())
    return path


@pytest.mark.parametrize("preset", ["default", "paper_resnet"])
def test_weights_come_back_exactly(tmp_path, preset):
    controller, path = load_controller(preset), tmp_path / "learned.npz"
    fly(controller, aloft(load_airframe("astro")), eight(15, 8))
    save_weights(path, controller.snapshot())
    assert (load_controller(preset, {"network.file": path}).weights == controller.weights).all()
    assert [file.name for file in tmp_path.iterdir()] == ["learned.npz"]


def test_a_version_1_file_opens_whole():
    stored = load_weights(VERSION_1).arrays
    controller = load_controller("default", {"network.file": VERSION_1, "network.neurons": 3})
    assert controller.weight_norm == pytest.approx(3.084369, abs=1e-6)
    taken = controller.snapshot().arrays
    assert taken.keys() == stored.keys()
    for name, array in stored.items():
        np.testing.assert_allclose(taken[name], array, atol=0.02 * (name == "covariance"))


def test_a_warm_start_halves_the_first_laps_error():
    airframe = envelope_airframe(attitude_gain=3.5, delay_s=0.06, lift_gain=1.2, drag=0.4)
    teacher, cold, warm = (load_controller("default", ROOMY) for _ in range(3))
    fly(teacher, aloft(airframe, seed=1), eight(10, 60))
    warm.restore(teacher.snapshot())
    first_laps = [fly(one, aloft(airframe), eight(10, 13)).rms(3) for one in (cold, warm)]
    assert first_laps[1] < 0.5 * first_laps[0]


@pytest.mark.parametrize("order", [1, -1])
def test_weights_from_a_very_different_aircraft_are_safe(order):
    one, other = (
        envelope_airframe(attitude_gain=2.8, delay_s=0.0, lift_gain=0.7, drag=0.9),
        envelope_airframe(attitude_gain=8.0, delay_s=0.12, lift_gain=1.8, drag=0.1, skew_s=0.11),
    )[::order]
    teacher, pupil = load_controller("default", ROOMY), load_controller("default", ROOMY)
    fly(teacher, aloft(one), eight(12, 40))
    pupil.restore(teacher.snapshot())
    assert np.abs(fly(pupil, aloft(other), hover(5)).error).max() < 0.2
    flown = fly(pupil, aloft(other), eight(12, 40))
    assert np.abs(flown.error).max() < 0.4
    assert flown.rms(25) < 0.04


@pytest.mark.parametrize(
    ("preset", "changes", "message"),
    [
        ("default", {"network.neurons": 5}, "another shape: neurons"),
        ("default", {"network.outer": "swish"}, "another shape: outer"),
        ("default", {"network.bound": 0.1}, "above network.bound"),
        ("paper_resnet", {}, "for the composite law"),
        ("no_network", {}, "no network"),
        ("pid", {}, "no network"),
    ],
)
def test_weights_that_do_not_fit_are_refused_at_start(saved, preset, changes, message):
    with pytest.raises(SettingError, match=f"network.file: .*{message}"):
        load_controller(preset, changes | {"network.file": saved})


def test_damage_anywhere_is_refused_or_harmless(saved):
    save_weights(saved, load_controller("paper_resnet").snapshot())
    whole, wanted, refusals = saved.read_bytes(), load_weights(saved), 0
    for place in range(0, len(whole), 7):
        flipped = whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :]
        for damaged in (whole[:place], flipped):
            saved.write_bytes(damaged)
            try:
                found = load_weights(saved)
                found.check_fits(wanted, 30.0)
            except WeightsError:
                refusals += 1
            else:
                assert all((found.arrays[k] == v).all() for k, v in wanted.arrays.items())
    assert refusals > len(whole) / 7


def test_a_pickle_is_never_loaded(tmp_path):
    header = {"format": weights_file.FORMAT, "version": 1, "law": "paper", "shape": {}}
    np.savez(tmp_path / "w.npz", header=json.dumps(header), weights=np.array([{}], dtype=object))
    with pytest.raises(WeightsError, match="not a weights file"):
        load_weights(tmp_path / "w.npz")


def test_a_newer_format_asks_for_a_newer_release(saved, monkeypatch):
    monkeypatch.setattr(weights_file, "VERSION", 0)
    with pytest.raises(WeightsError, match="newer release"):
        load_weights(saved)


def test_a_failed_save_leaves_the_old_file(saved, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(weights_file.os, "fsync", full)
    with pytest.raises(WeightsError, match="No space left"):
        save_weights(saved, load_controller("paper_snn").snapshot())
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_a_file_that_holds_something_else_is_not_replaced(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(WeightsError, match="left as it is"):
        save_weights(tmp_path / "notes.txt", load_controller("default").snapshot())
    assert (tmp_path / "notes.txt").read_text() == "mine"
