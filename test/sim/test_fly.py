import math

import pytest

from resnet_adaptive_ctrl.settings import PRESETS, load_settings
from resnet_adaptive_ctrl.sim.run import fly
from resnet_adaptive_ctrl.sim.scenario import SCENARIOS

ENDINGS = {"dropout": "stale", "jump": "jumped", "takeover": "pilot"}


def flown(scenario="wind", preset="default", seconds=18.0, **options):
    return fly(load_settings(preset, {"path.seconds": seconds}), SCENARIOS[scenario], **options)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_every_scenario_ends_as_it_is_meant_to(scenario):
    outcome = flown(scenario)
    assert outcome.completed is (scenario not in ENDINGS), outcome.cause
    assert ENDINGS.get(scenario, "") in outcome.cause
    assert outcome.rms_error <= outcome.peak_error < 1.0
    assert math.isnan(outcome.target_rms_error) is ("target" not in scenario)


@pytest.mark.parametrize("scenario", ["wind", "agile"])
@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_completes(preset, scenario):
    outcome = flown(scenario, preset, seconds=20.0)
    assert outcome.completed, outcome.cause


def test_a_flight_depends_on_its_seed_alone():
    first, again, other = (flown("gusts", seconds=3.0, seed=seed) for seed in (1, 1, 2))
    assert first.rms_error == again.rms_error != other.rms_error


def test_a_one_second_flight_has_an_error_figure_and_reports_progress():
    seen = []
    outcome = flown(seconds=1.0, progress=seen.append)
    assert 0.0 < outcome.rms_error < 0.3
    assert seen == sorted(seen)
    assert seen[-1] == pytest.approx(1.0, abs=0.05)


def test_a_refused_flight_says_why():
    outcome = fly(load_settings("pid", {"path.lap_s": 4.0}), SCENARIOS["calm"])
    assert not outcome.started
    assert not outcome.completed
    assert "lap" in outcome.cause


def test_observers_get_the_truth_and_their_errors_are_raised():
    class Picky:
        def record(self, record):
            raise ValueError(f"truth of {len(record.true_position)}")

        def event(self, event):
            pass

    with pytest.raises(ValueError, match="truth of 3"):
        flown(observers=[Picky()])
