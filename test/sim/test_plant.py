import csv
import itertools
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from resnet_adaptive_ctrl import Reference, State, load_controller
from resnet_adaptive_ctrl.schema import SettingError
from resnet_adaptive_ctrl.sim.airframe import Airframe, load_airframe, save_airframe
from resnet_adaptive_ctrl.sim.plant import Plant
from resnet_adaptive_ctrl.sim.wind import Wind, WindField

HIGH = np.array([0.0, 0.0, 100.0])


def after(plant, seconds, **setpoint):
    plant.command(**setpoint)
    for _ in range(round(seconds / 0.02)):
        plant.advance(0.02)
    return plant


def test_the_x500_answers_steps_and_chirps_as_px4_did_in_gazebo():
    with (Path(__file__).parents[1] / "data/x500_response.csv").open() as file:
        rows = list(csv.reader(file))[1:]
    misses = []
    for _, manoeuvre in itertools.groupby(rows, key=lambda row: row[0]):
        table = np.array([row[1:] for row in manoeuvre], dtype=float)
        plant = Plant(load_airframe("x500"), Wind(), position=HIGH)
        for row, dt in zip(table, np.diff(table[:, 0]), strict=False):
            misses.append(np.linalg.norm(plant.acceleration - row[4:]))
            plant.command(acceleration=row[1:4])
            plant.advance(dt)
    assert np.sqrt(np.mean(np.square(misses))) < 0.1


@pytest.mark.parametrize(
    ("airframe", "lap", "preset", "in_gazebo"),
    [
        ("x500", 12, None, 0.441),
        ("x500_stock", 15, None, 0.312),
        ("x500_stock", 15, "paper_pd", 1.109),
        ("x500", 30, "paper_resnet", 0.287),
    ],
)
def test_the_x500_flies_eights_as_px4_did_in_gazebo(airframe, lap, preset, in_gazebo):
    plant = Plant(load_airframe(airframe), Wind(mean=(0, 5, 0)), position=HIGH)
    controller = load_controller(preset) if preset else None
    size, rate, errors = np.array([2.5, 7.5, 0]), np.array([2, 1, 0]) * 2 * np.pi / lap, []
    for t in np.arange(0, 110, 0.02):
        place, velocity = size * np.sin(rate * t), size * rate * np.cos(rate * t)
        position, *rest = plant.estimate()
        errors.append(np.linalg.norm(position - HIGH - place))
        if controller:
            state = State(position - HIGH, *rest)
            plant.command(acceleration=controller.step(state, Reference(place, velocity), 0.02))
        else:
            plant.command(HIGH + place, velocity, -place * rate**2)
        plant.advance(0.02)
    assert np.sqrt(np.mean(np.square(errors[1000:]))) == pytest.approx(in_gazebo, rel=0.15)


def test_only_the_tilt_limits_an_acceleration_setpoint():
    airframe = Airframe(max_tilt_deg=12.0, drag=0.0, lift_gain=1.0, lift_curve=0.0)
    plant = after(Plant(airframe, Wind(), position=HIGH), 10, acceleration=[9, 0, 0])
    assert plant.acceleration[0] == pytest.approx(9.807 * np.tan(np.radians(12)), rel=0.02)
    assert plant.velocity[0] > 18


def test_the_hover_thrust_is_learned_only_in_the_air():
    plant = Plant(Airframe(), Wind())
    plant.armed = True
    after(plant, 3, acceleration=[0, 0, 1.0])
    assert plant.on_ground
    assert plant.hover_estimate == 0.6
    after(plant, 12, position=[0, 0, 2.5])
    assert plant.hover_estimate == pytest.approx(0.727, abs=0.02)
    assert plant.position[2] == pytest.approx(2.5, abs=0.1)


def test_a_skewed_estimate_leads_by_the_velocity():
    plant = Plant(Airframe(skew_s=0.11, position_wander=0.0), Wind(), position=HIGH)
    after(plant, 10, velocity=[3, 0, 0])
    assert (plant.estimate()[0] - plant.position)[0] == pytest.approx(0.33, abs=0.02)


def test_gusts_have_their_stated_strength():
    field = WindField(Wind(mean=(3, 0, 0), gust=1.2), np.random.default_rng(0))
    air = np.array([field.at(t) for t in np.arange(0, 3000, 0.5)])
    np.testing.assert_allclose(air.mean(axis=0), [3, 0, 0], atol=0.15)
    np.testing.assert_allclose(air.std(axis=0), [1.2, 1.2, 0.6], rtol=0.08)


def test_a_recorded_wind_is_interpolated_and_repeats_without_a_jump(tmp_path):
    path = tmp_path / "wind.csv"
    path.write_text("time_s,x_mps,y_mps,z_mps\n0,0,1,0\n1,1,1,0\n2,2,1,0\n3,3,1,0\n")
    field = WindField(Wind(file=str(path)), np.random.default_rng(0))
    air = np.array([field.at(t) for t in np.arange(0, 12, 0.01)])
    np.testing.assert_allclose([air.min(axis=0), air.max(axis=0)], [[0, 1, 0], [3, 1, 0]], 0, 0.01)
    assert np.abs(np.diff(air, axis=0)).max() < 0.0101


def test_an_airframe_file_round_trips_and_names_a_bad_key(tmp_path):
    path, airframe = tmp_path / "mine.yaml", replace(load_airframe("astro"), drag=0.31)
    save_airframe(path, airframe, "two\nlines: of comment")
    assert load_airframe(path) == airframe
    path.write_text("darg: 1")
    with pytest.raises(SettingError, match="did you mean drag"):
        load_airframe(path)
