import re

import numpy as np
import pytest
from guide_helpers import START, assert_smooth, guide_of, play, settings_of

from resnet_adaptive_ctrl.reference.plan import PlanError, path_seconds, prepare

EIGHT = prepare(settings_of(lap_s=15, vertical_amplitude=0.5)).curve
ROUTE = [0, 0, 0, 6, 0, 1, 6, 0, 1, 6, 4, 1, -2, 5, 0]


def save(tmp_path, times, points):
    path = tmp_path / "track.csv"
    np.savetxt(path, np.c_[times, points], "%.5f", ",", header="t,x,y,z")
    return {"kind": "track", "track": path}


def recording(hz, noise, seconds=30):
    rng = np.random.default_rng(0)
    times = np.r_[0, np.cumsum(rng.uniform(0.5, 1.5, seconds * hz))] / hz
    return times, EIGHT(times)[:, 0] + noise * rng.normal(size=(len(times), 3))


def misfit(path):
    """RMS difference from the true position, velocity, ... snap, away from the ends."""
    times = np.linspace(2, 27, 500)
    difference = prepare(settings_of(**path)).curve(times) - EIGHT(times)
    return np.sqrt(np.square(difference).sum(axis=2).mean(axis=0))


@pytest.mark.parametrize("hz", [3, 10, 200])
def test_a_clean_track_keeps_its_shape_and_derivatives(tmp_path, hz):
    assert (misfit(save(tmp_path, *recording(hz, 0))) < [1e-3, 2e-3, 0.01, 0.03, 0.1]).all()


def test_a_noisy_track_with_a_gap_and_a_glitch_is_smoothed(tmp_path):
    times, points = recording(20, 0.03)
    points[100] += 20
    keep = (times < 12) | (times > 14)
    assert (misfit(save(tmp_path, times[keep], points[keep])) < [0.02, 0.04, 0.1, 0.3, 0.6]).all()


def test_a_track_in_motion_is_flown_from_its_first_row_to_its_last_in_the_local_frame(tmp_path):
    times, points = recording(10, 0.01)
    motion, _ = play(guide_of(position=[3, 0, 1], **save(tmp_path, times, points)))
    assert_smooth(motion)
    assert np.linalg.norm(motion[:, 0] - points[0], axis=1)[:500].min() < 0.05
    assert np.allclose(motion[-1, 0], points[-1], atol=0.05)


def test_a_track_can_start_where_the_aircraft_is(tmp_path):
    path = save(tmp_path, [0, 10], [[100, 0, 0], [105, 0, 0]])
    motion, _ = play(guide_of(frame="start", direction_deg=90, **path))
    assert np.allclose(motion[-1, 0] - START, [0, 5, 0], atol=1e-3)


def test_sparse_rows_are_joined_without_overshoot_and_waits_are_kept(tmp_path):
    points = [[0, 0, 2], [5, 0, 2], [5, 0, 2], [5, 5, 4], [0, 5, 4], [0, 0, 2]]
    course = prepare(settings_of(**save(tmp_path, [0, 10, 20, 25, 400, 410], points)))
    assert np.allclose([course.low, course.high], [[0, 0, 2], [5, 5, 4]], atol=0.02)
    assert np.allclose(course.curve(np.linspace(11, 19, 9))[:, 0], [5, 0, 2], atol=0.01)
    assert path_seconds(settings_of(kind="track", track=tmp_path / "track.csv")) == 410


def test_a_track_edited_after_it_was_prepared_counts_from_the_next_preparation(tmp_path):
    path = save(tmp_path, [0, 10], [[0, 0, 2], [5, 0, 2]])
    prepare(settings_of(**path))
    save(tmp_path, [0, 100], [[0, 0, 2], [5, 0, 2]])
    assert guide_of(**path).seconds < 10
    prepare(settings_of(**path))
    assert guide_of(**path).seconds > 90


@pytest.mark.parametrize("case", ["fast", "short", "waypoints"])
def test_a_refusal_names_a_speed_that_flies(tmp_path, case):
    times, points = recording(10, 0)
    path = {
        "fast": lambda: save(tmp_path, times / 3, points),
        "short": lambda: save(tmp_path, [0, 0.5], [[0, 0, 2], [3, 0, 2]]),
        "waypoints": lambda: {"kind": "waypoints", "waypoints": ROUTE, "speed": 20},
    }[case]()
    with pytest.raises(PlanError) as refusal:
        guide_of(**path)
    key, value = re.search(r"set path\.(\w+) to ([\d.]+)", str(refusal.value)).groups()
    assert_smooth(play(guide_of(**path | {key: float(value)}))[0])


def test_waypoints_are_passed_in_turn_at_up_to_the_set_speed():
    motion, _ = play(guide_of(kind="waypoints", waypoints=ROUTE, speed=2))
    assert_smooth(motion)
    distances = np.linalg.norm(motion[:, :1] - START - np.reshape(ROUTE, (-1, 3)), axis=2)
    assert distances.min(axis=0).max() < 0.03
    assert (np.diff(distances.argmin(axis=0)) >= 0).all()
    assert np.linalg.norm(motion[:, 1], axis=1).max() == pytest.approx(2, abs=0.01)


def test_waypoints_that_end_where_they_begin_are_flown_in_laps():
    guide = guide_of(kind="waypoints", waypoints=ROUTE + ROUTE[:3], speed=3, seconds=30)
    assert guide.lap_s < 15
    assert_smooth(play(guide)[0])


@pytest.mark.parametrize("waypoints", [[], [1, 2], [1, 2, 3], [1, 2, 3, 1, 2, 3]])
def test_bad_waypoints_are_refused(waypoints):
    with pytest.raises(PlanError, match=r"path\.waypoints must hold"):
        guide_of(kind="waypoints", waypoints=waypoints)
