import math
import re

import numpy as np
import pytest
from guide_helpers import ENVELOPE, START, assert_smooth, guide_of, play

from resnet_adaptive_ctrl.reference.plan import Envelope, PlanError, Stage

ASTRO = Envelope(3.0, 1.0, 2.0, 2.0, 2.0)


def test_the_eight_is_the_papers_figure_about_the_start():
    guide = guide_of(seconds=30)
    motion, stages = play(guide)
    x, y, z = (motion[:, 0] - START).T
    assert np.allclose(y**2, 25 * (x / 7.5) ** 2 * (1 - (x / 7.5) ** 2), atol=1e-9)
    assert np.allclose(z, 0)
    assert np.allclose(guide.bounds - START, [[-7.5, -2.5, 0], [7.5, 2.5, 0]], atol=1e-3)
    assert (stages == Stage.PATH).sum() == pytest.approx(1500, abs=1)
    assert (stages == Stage.ENTRY).sum() < 200
    assert guide.lap_s == 30
    assert "sets off to the north-east" in guide.describe()


@pytest.mark.parametrize("seed", range(24))
def test_any_start_joins_and_any_stop_leaves_smoothly_inside_the_bounds(seed):
    rng = np.random.default_rng(seed)
    envelope = (ENVELOPE, ASTRO)[seed % 2]
    velocity = rng.uniform(-1, 1, 3) * [2, 2, 0.8] * rng.choice([0, 0.05, 1])
    guide = guide_of(
        envelope,
        velocity=velocity,
        kind=("eight", "circle", "hover")[seed % 3],
        lap_s=(10, 20)[seed % 2],
        vertical_amplitude=rng.uniform(0, 1),
        direction_deg=rng.uniform(-180, 180),
        reverse=seed % 5 == 0,
        offset=rng.uniform(-1, 1, 3) * rng.choice([0, 0.3, 15]),
        seconds=4,
    )
    stop_at = rng.uniform(0, 14)
    motion, _ = play(guide, lambda now: now > stop_at and guide.stop())
    assert np.allclose(motion[0, :3], [START + 0.02 * velocity, velocity, [0] * 3], atol=2e-3)
    assert_smooth(motion, envelope)
    low, high = guide.bounds
    assert (motion[:, 0] > low - 0.01).all()
    assert (motion[:, 0] < high + 0.01).all()


@pytest.mark.parametrize("kind", ["eight", "circle"])
@pytest.mark.parametrize("envelope", [ENVELOPE, ASTRO, Envelope(9, 3, 1, 1, 1)])
def test_a_path_too_fast_is_refused_with_a_lap_time_that_flies(kind, envelope):
    with pytest.raises(PlanError, match="is allowed") as refusal:
        guide_of(envelope, kind=kind, lap_s=3)
    lap = float(re.search(r"path.lap_s to ([\d.]+)", str(refusal.value))[1])
    assert_smooth(play(guide_of(envelope, kind=kind, lap_s=lap, seconds=3))[0], envelope)
    with pytest.raises(PlanError):
        guide_of(envelope, kind=kind, lap_s=0.95 * lap)


def test_the_shortest_flight_still_has_a_tick_on_the_path():
    assert Stage.PATH in play(guide_of(seconds=0.001))[1]


def test_a_path_is_placed_in_the_local_frame_and_turned():
    guide = guide_of(frame="local", offset=[0, 0, 5], direction_deg=90)
    assert np.allclose(guide.centre, [0, 0, 5])
    assert np.allclose(np.ptp(guide.outline(), axis=0), [5, 15, 0], atol=1e-3)


def test_a_shift_moves_the_reference_and_its_bounds():
    moved, still = guide_of(), guide_of()
    moved.shift(np.array([1.0, 2.0, 3.0]))
    assert np.allclose(moved.advance(0, 0.02)[0] - still.advance(0, 0.02)[0], [1, 2, 3])
    assert np.allclose(np.subtract(moved.bounds, still.bounds), [1, 2, 3])


@pytest.mark.parametrize(("mode", "last"), [("hold", 3.0), ("fixed", math.radians(-100))])
def test_the_heading_is_held_or_turns_the_short_way(mode, last):
    guide = guide_of(yaw=3.0, seconds=2, heading={"mode": mode, "yaw_deg": -100})
    yaws = []
    play(guide, lambda now: yaws.append(guide.yaw))
    turns = np.diff(np.unwrap(yaws))
    assert yaws[-1] == pytest.approx(last, abs=1e-3)
    assert np.abs(turns).sum() < 1.7
    assert np.abs(turns).max() <= math.radians(90) * 0.02 + 1e-9


def test_the_nose_follows_the_path():
    guide = guide_of(yaw=-2.0, seconds=30, heading={"mode": "along"})
    yaws = []
    motion, _ = play(guide, lambda now: yaws.append(guide.yaw))
    course = np.arctan2(motion[:, 1, 1], motion[:, 1, 0])
    assert np.abs(np.angle(np.exp(1j * (course - yaws))))[300:1500].max() < 0.05
