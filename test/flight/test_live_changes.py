"""Settings that change while the loop runs."""

import numpy as np
import pytest
from flight_helpers import Bench, Rig

from resnet_adaptive_ctrl.schema import updated


def change(rig, **values):
    keys = {key.replace("__", "."): value for key, value in values.items()}
    return rig.loop.reconfigure(rig.now, updated(rig.loop.settings, keys))


def test_a_gain_change_in_flight_ramps_and_is_announced():
    rigs = [Rig({"path.lap_s": 12.0}, preset="paper_pd").tracking() for _ in range(2)]
    began = rigs[0].time
    assert change(rigs[1], paper__k1=1.2).accepted
    for rig in rigs:
        rig.run(1.5)
    difference = np.linalg.norm(rigs[1].commands(began) - rigs[0].commands(began), axis=1)
    assert difference[0] < 0.03
    assert difference.max() > 0.3
    assert rigs[1].log.texts("settings") == ["paper.k1 = 1.2"]


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"network__neurons": 4}, "network's shape"),
        ({"path__lap_s": 20.0}, "path.lap_s cannot change in flight"),
        ({"gains__kp": 40.0, "gains__kd": 0.5}, "margin"),
        ({"limits__speed": 1.0}, "the path being flown needs"),
    ],
)
def test_a_set_with_one_bad_value_is_refused_whole(values, words):
    rig = Rig().tracking(then=0.0)
    before = rig.loop.settings
    reply = change(rig, limits__up_accel=4.0, **values)
    assert not reply.accepted
    assert words in reply.message
    assert rig.loop.settings is before


def test_a_lower_limit_binds_at_once():
    rig = Rig().tracking()
    assert change(rig, limits__up_accel=0.5).accepted
    began = rig.inject("payload", size=0.2)
    rig.run(0.5)
    assert rig.commands(began)[:, 2].max() == 0.5


def test_between_flights_the_network_and_the_path_may_change():
    bench = Bench(preset="paper_resnet")
    size = bench.loop.controller.weights.size
    assert change(bench, network__neurons=4, path__kind="circle").accepted
    assert bench.loop.controller.weights.size > size
    assert "circle" in bench.tracking().log.texts("plan")[0]


def test_a_change_of_path_keeps_what_was_learned():
    bench = Bench(preset="paper_resnet")
    controller = bench.loop.controller
    assert change(bench, path__lap_s=20.0, paper__k1=0.8).accepted
    assert bench.loop.controller is controller


def test_a_missing_track_is_refused_and_changes_nothing(tmp_path):
    bench = Bench()
    reply = change(bench, path__kind="track", path__track=str(tmp_path / "absent.csv"))
    assert not reply.accepted
    assert "absent.csv" in reply.message
    assert bench.loop.settings.path.kind == "eight"


def test_weights_are_reset_in_flight_without_a_jolt():
    rig = Rig().tracking(then=6.0)
    began, learned = rig.time, rig.loop.controller.weights
    assert rig.loop.reset_weights(rig.now).accepted
    assert not np.array_equal(rig.loop.controller.weights, learned)
    rig.run(1.0)
    assert np.abs(np.diff(rig.commands(began - 0.1), axis=0)).max() < 0.3


def test_a_law_without_weights_says_so():
    assert not Bench().loop.reset_weights(0.0).accepted
