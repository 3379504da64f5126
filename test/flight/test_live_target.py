"""The loop's side of following a target."""

import numpy as np
import pytest
from flight_helpers import PX4_MSGS, Rig

from resnet_adaptive_ctrl.flight.messages import Mode

LONG = {"path.seconds": 60.0}


def test_a_lost_target_leads_to_a_smooth_stop_and_hold():
    rig = Rig(LONG, scenario="target").tracking()
    rig.inject("target_loss")
    assert rig.end()[-3:] == ["stopping", "handover", "released"]
    assert "target" in rig.loop.cause
    assert rig.autopilot.mode is Mode.HOLD


def test_a_target_that_has_fallen_silent_refuses_the_start():
    rig = Rig(LONG, scenario="target")
    rig.run(2.0)
    rig.target = None
    assert "target" in rig.start().message
    assert not rig.sent()


def test_a_target_lost_during_takeoff_is_not_followed():
    rig = Rig(LONG, scenario="target")
    assert rig.start().accepted
    rig.inject("target_loss")
    assert "tracking" not in rig.end()
    assert "target" in rig.loop.cause
    assert np.hypot(*rig.plant.position[:2]) < 1.0


@pytest.mark.parametrize(
    ("overrides", "wall"),
    [({"safety.fence_high": (9.0, 100.0, 100.0)}, 9.0), ({"safety.range": 5.0}, 7.0)],
)
def test_a_target_that_leaves_the_fence_is_not_chased(overrides, wall):
    rig = Rig(LONG | overrides, scenario="target")
    assert "braking" not in rig.end()
    assert "fence" in rig.loop.cause
    assert max(record.position[0] for record in rig.log.records) < wall


def test_an_estimator_reset_under_a_target_stops_without_a_lunge():
    rig = Rig(LONG, scenario="target", link=PX4_MSGS).tracking()
    began = rig.time
    rig.autopilot.reset_estimate(position=(1.0, 0.0, 0.0))
    assert rig.end()[-3:] == ["stopping", "handover", "released"]
    assert "jumped" in rig.loop.cause
    assert np.abs(np.diff(rig.commands(began - 0.1), axis=0)).max() < 1.0


def test_a_target_costs_nothing_on_a_flight_that_does_not_follow_it():
    rig = Rig()
    for sample in range(10):
        rig.loop.target.observe(0.1 * sample, 0.0, "map", np.zeros(3))
    assert rig.loop.target.problem() == "no target has been heard"
