import numpy as np
import pytest
from guide_helpers import DT, ENVELOPE, assert_smooth, play, settings_of

from resnet_adaptive_ctrl.reference.plan import Envelope, PlanError, Stage, plan
from resnet_adaptive_ctrl.reference.target import TargetFeed
from resnet_adaptive_ctrl.reference.target_paths import target_path

EIGHT = target_path("eight", 20.0)
ABOVE = np.array([0, 0, 2.5])
HEARD_S = 2.0  # before the flight starts


def straight(*velocity):
    return lambda time: np.array([np.multiply(velocity, time), velocity, [0, 0, 0]])


class Flight:
    """A guide that is fed by `send(feed, now, time)` every `1 / hz` seconds, 100 ms late."""

    def __init__(self, send, hz=10, envelope=ENVELOPE, fence=None, seconds=20, **settings):
        settings = settings_of(seconds=seconds, **{"kind": "target", **settings})
        self.feed, self._send, self._hz, self._sent = TargetFeed(settings), send, hz, 0
        self._deliver(0)
        self.guide = plan(settings, envelope, ABOVE, np.zeros(3), 0.0, self.feed)
        self.guide.fence = fence or self.guide.fence
        self.motion, self.stages = play(self.guide, self._deliver)
        self.times = HEARD_S + DT * np.arange(1, len(self.motion) + 1)
        assert_smooth(self.motion, envelope)

    def _deliver(self, now):
        while (time := self._sent / self._hz) + 0.1 <= now + HEARD_S:
            self._send(self.feed, time + 0.1 - HEARD_S, time)
            self._sent += 1

    def error(self, curve, offset=ABOVE):
        """RMS over the second half of the path."""
        rows = np.array_split(np.flatnonzero(self.stages == Stage.PATH), 2)[1]
        misses = self.motion[rows, 0] - curve(self.times[rows])[:, 0] - offset
        return np.sqrt(np.square(misses).sum(axis=1).mean())

    @property
    def stopped_at(self):
        return self.times[self.stages == Stage.STOP][0]


def reports(curve=EIGHT, noise=0.02, change=lambda time: {}):
    rng = np.random.default_rng(0)

    def send(feed, now, time):
        position = curve(time)[0] + noise * rng.normal(size=3)
        sample = {"age": 0.1, "frame": "map", "position": position}
        if (changed := change(time)) is not None:
            sample["position"] = position + changed.pop("step", 0)
            feed.observe(now, **sample | changed)

    return send


@pytest.mark.parametrize(("hz", "most"), [(5, 0.17), (10, 0.11), (100, 0.06)])
def test_a_late_noisy_target_is_followed_at_its_offset(hz, most):
    flight = Flight(reports(), hz)
    assert flight.error(EIGHT) < most
    assert not flight.guide.reason
    assert (flight.stages == Stage.PATH).sum() == pytest.approx(1000, abs=2)


def test_the_adaptive_estimate_beats_constant_velocity_on_a_car():
    car = target_path("car", seed=7)
    errors = [
        Flight(reports(car), seconds=40, target={"estimator": name}).error(car)
        for name in ("adaptive", "constant_velocity")
    ]
    assert errors[0] < min(0.25, errors[1] / 2)


def test_a_reported_velocity_helps_and_an_unfilled_one_does_no_harm():
    alone, right, unfilled = (
        Flight(reports(noise=0.1, change=change)).error(EIGHT)
        for change in (
            lambda time: {},
            lambda time: {"velocity": EIGHT(time)[1]},
            lambda time: {"velocity": np.zeros(3)},
        )
    )
    assert right < 0.7 * alone
    assert unfilled < 1.2 * alone


def test_lateness_that_the_stamps_hide_can_be_set():
    unstamped = reports(change=lambda time: {"age": None})
    assert Flight(unstamped, target={"latency_s": 0.1}).error(EIGHT) < 0.11


@pytest.mark.parametrize("noise", [0.05, 0.5])
def test_a_still_noisy_target_does_not_shake_the_reference(noise):
    flight = Flight(reports(straight(0, 0, 0), noise))
    assert not flight.guide.reason
    assert np.sqrt(np.square(flight.motion[300:1000, 2]).sum(axis=1).mean()) < 4 * noise


@pytest.mark.parametrize(
    ("fault", "reason", "within"),
    [
        (None, "lost", 1.0),
        ({"position": [np.nan, 0, 0]}, "lost", 1.0),
        ({"age": 30.0}, "lost", 1.0),
        ({"step": [0, 3, 0]}, "jumped", 0.4),
        ({"step": [0, 0, -500]}, "jumped", 0.4),
        ({"frame": "camera"}, "frame 'camera'", 0.15),
    ],
)
def test_a_faulty_target_leads_to_a_smooth_stop_even_if_it_recovers(fault, reason, within):
    flight = Flight(reports(change=lambda time: fault and dict(fault) if 10 <= time < 12 else {}))
    assert reason in flight.guide.reason
    assert 10 < flight.stopped_at <= 10 + within
    assert np.linalg.norm(flight.motion[-1, 0] - EIGHT(10.0)[0] - ABOVE) < 5


def test_one_wild_sample_is_ignored():
    flight = Flight(reports(change=lambda time: {"step": 40 * (time == 18)}))
    assert not flight.guide.reason
    assert flight.error(EIGHT) < 0.11


def test_a_small_step_is_not_taken_for_speed():
    flight = Flight(
        reports(straight(0, 0, 0), 0.005, lambda time: {"step": [0.8 * (time > 9), 0, 0]})
    )
    assert not flight.guide.reason
    assert flight.motion[:, 0, 0].max() < 1.2


@pytest.mark.parametrize("velocity", [(1, 0, 0), (-4, 3, 0), (0, 0, -0.2), (0, 0, 2)])
def test_a_target_that_leaves_the_fence_leads_to_a_stop_inside_it(velocity):
    fence = np.array([-50, -50, 1]), np.array([10, 50, 25])
    flight = Flight(reports(straight(*velocity)), fence=fence)
    assert "outside the fence" in flight.guide.reason
    assert ((flight.motion[:, 0] > fence[0] - 0.05) & (flight.motion[:, 0] < fence[1] + 0.05)).all()


def test_a_target_too_fast_is_not_chased():
    flight = Flight(reports(straight(6, 0, 0)), envelope=Envelope(3, 1, 2, 2, 2))
    assert "faster than the limits" in flight.guide.reason


def test_a_target_too_agile_is_followed_within_the_limits():
    flight = Flight(reports(target_path("eight", 12.0)), envelope=Envelope(4.5, 1, 2, 2, 2))
    assert np.abs(flight.motion[:, 0, :2]).max() < 12


@pytest.mark.parametrize(
    ("send", "message"),
    [
        (lambda *_: None, "no target has been heard"),
        (reports(change=lambda time: {"frame": "odom"}), "target.frame"),
        (reports(change=lambda time: {"age": 5.0}), "5.0 s old"),
        (reports(change=lambda time: {} if time > 1.75 else None), "long enough"),
    ],
)
def test_a_flight_is_refused_without_a_usable_target(send, message):
    with pytest.raises(PlanError, match=message):
        Flight(send)


def plans(points, derivatives, until=99.0, step=0.0):
    def send(feed, now, time):
        ahead = 0.1 + 0.2 * np.arange(points)
        rows = EIGHT(time + ahead).transpose(1, 0, 2)
        rows[0] += ABOVE + step * (time > 10)
        if time <= until:
            feed.follow(now, 0.1, "map", ahead, *rows[: 1 + derivatives])

    return send


@pytest.mark.parametrize(
    ("hz", "points", "derivatives", "most"),
    [(2, 10, 2, 0.003), (2, 10, 0, 0.02), (50, 1, 2, 0.02), (50, 1, 0, 0.03)],
)
def test_a_planners_stream_is_followed_without_the_offset(hz, points, derivatives, most):
    flight = Flight(plans(points, derivatives), hz, kind="planner")
    assert not flight.guide.reason
    assert flight.error(EIGHT) < most


@pytest.mark.parametrize("scale", [0.0, 0.97])
def test_a_plans_unfilled_or_rough_derivatives_do_little_harm(scale):
    def send(feed, now, time):
        ahead = 0.1 + 0.05 * np.arange(20)
        rows = EIGHT(time + ahead).transpose(1, 0, 2)
        feed.follow(now, 0.1, "map", ahead, np.float32(rows[0] + ABOVE), *scale * rows[1:3])

    assert Flight(send, 20, kind="planner", seconds=8).error(EIGHT) < 0.06


def test_sparse_points_at_rest_are_joined_smoothly():
    def send(feed, now, time):
        if time == 0:
            places = ABOVE + np.array([[0, 0, 0], [0, 0, 0], [4, 0, 0], [4, 4, 0]])
            feed.follow(now, 0.1, "", [0, 4, 9, 14], places, np.zeros((4, 3)), np.zeros((4, 3)))

    flight = Flight(send, kind="planner")
    assert np.allclose(flight.motion[round(7 / DT), :2], [[4, 0, 2.5], [0, 0, 0]], atol=0.05)
    assert np.allclose(flight.motion[-1, 0], [4, 4, 2.5], atol=0.01)


def test_a_plan_sent_once_is_flown_to_its_end():
    flight = Flight(plans(76, 2, until=0), kind="planner")
    assert 15 < flight.stopped_at < 16.2
    assert "lost" in flight.guide.reason


def test_a_plan_that_jumps_leads_to_a_stop():
    assert "jumped" in Flight(plans(10, 2, step=2.0), kind="planner").guide.reason
