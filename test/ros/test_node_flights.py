"""The real node flies the simulated vehicle, each in its own process, over real DDS."""

import signal

import numpy as np
import pytest

from resnet_adaptive_ctrl.analysis.log_reader import read_log
from resnet_adaptive_ctrl.control.weights_file import load_weights
from resnet_adaptive_ctrl.flight.record import Phase

messages = pytest.importorskip("resnet_adaptive_ctrl.msg", reason="run `make setup`")
mavros = pytest.importorskip("mavros_msgs.msg")
from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import Odometry, Path
from ros_rig import NODE

ON_THE_GROUND = "{wind: {mean: [0, 3, 0]}, start: {yaw_deg: -135}}"
IN_THE_AIR = "{wind: {mean: [0, 3, 0]}, start: {position: [300, -200, 8], yaw_deg: 70}}"
BY_ITSELF = {"node.autostart": True, "node.exit_after_flight": True}
SMALL_EIGHT = {"path.length": 6, "path.width": 2, "path.lap_s": 10}


def watch_ticks(rig, node=NODE):
    return rig.watch(messages.Telemetry, f"{node}/telemetry")


def reach(rig, ticks, phase):
    rig.until(lambda: ticks and ticks[-1].phase >= phase)
    assert ticks[-1].phase == phase


def track_until(rig, ticks, condition):
    rig.until(lambda: condition() or ticks[-1].phase != Phase.TRACKING)
    assert ticks[-1].phase == Phase.TRACKING


def logs(rig):
    return [read_log(path) for path in sorted((rig.folder / "logs").glob("*.mcap"))]


def rms_error(ticks):
    return np.sqrt(np.mean(np.sum(ticks["error"][ticks["phase"] == Phase.TRACKING] ** 2, axis=1)))


def test_a_whole_flight_with_a_gain_changed_on_the_way(rig):
    weights = rig.folder / "weights.npz"
    rig.vehicle(ON_THE_GROUND)
    settings = {"preset": "paper_resnet", "flight.arm": True, "files.weights": str(weights)}
    node = rig.controller(settings | {"path.seconds": 3600, "node.exit_after_flight": True})
    ticks, states = watch_ticks(rig), rig.watch(mavros.State, "mavros/state")
    setpoints = rig.watch(mavros.PositionTarget, "mavros/setpoint_raw/local")
    flown = rig.watch(Path, f"{NODE}/flown_path")
    diagnostics = rig.watch(DiagnosticArray, "/diagnostics")

    rig.until(lambda: len(ticks) > 50 and states)
    assert not setpoints
    assert not states[-1].armed
    rig.start_flight()
    reach(rig, ticks, Phase.TRACKING)
    assert not rig.command("start").success
    assert rig.set({"paper.k2": 2}).successful
    refusal = rig.set({"paper.k1": 1.0, "network.neurons": 5})
    assert "network.neurons cannot change in flight" in refusal.reason
    assert rig.command("save_weights").success
    assert "not during" in rig.command("load_weights").message
    changed = ticks[-1].time
    track_until(rig, ticks, lambda: ticks[-1].time > changed + 5 and flown and flown[-1].poses)
    track_until(rig, ticks, lambda: any(d.status[0].message == "TRACKING" for d in diagnostics))
    tick = ticks[-1]
    assert rig.command("land").success
    assert rig.exit_status(node) == 1  # it ended early

    # Equation (11) without the network, at the new k2 and the old k1.
    k1, k2, slip = 0.77, 2.0, tick.reference_velocity - tick.velocity
    assert tick.feedback == pytest.approx((1 + k1 * k2) * tick.error + (k1 + k2) * slip, abs=1e-6)
    (log,) = logs(rig)
    assert any(event.text == "paper.k2 = 2.0" for event in log.events)
    assert rms_error(log.ticks) < 1.0
    assert log.ticks["position"][-1, 2] == pytest.approx(0.0, abs=0.2)
    assert np.degrees([setpoint.yaw for setpoint in setpoints]) == pytest.approx(-135, abs=1)
    assert 2111 in {setpoint.type_mask for setpoint in setpoints}
    assert load_weights(weights).arrays["weights"].size == 133


def test_the_same_flight_through_each_link_is_as_accurate(rig):
    errors = []
    for link in ("mavros", "px4_msgs"):
        vehicle = rig.vehicle(ON_THE_GROUND, link)
        # The default law's error is mostly the estimator's noise, which differs between flights.
        settings = {"link": link, "preset": "pid", "flight.arm": True, "path.seconds": 12}
        assert rig.exit_status(rig.controller(settings | BY_ITSELF | SMALL_EIGHT)) == 0
        vehicle.terminate()
        assert rig.exit_status(vehicle) == 0
        errors.append(rms_error(logs(rig)[-1].ticks))
    assert errors[1] == pytest.approx(errors[0], rel=0.1)
    assert errors[0] < 0.3


@pytest.mark.parametrize(
    ("number", "cause", "status"),
    [
        (signal.SIGINT, "SIGINT", 0),
        (signal.SIGTERM, "SIGTERM", 0),
        (signal.SIGUSR1, "NameError", 1),
    ],
    ids=["ctrl-c", "sigterm", "exception"],
)
def test_an_interruption_leaves_the_aircraft_braking_and_in_hold(rig, number, cause, status):
    rig.vehicle(IN_THE_AIR)
    node = rig.controller({"node.autostart": True, "path.seconds": 3600})
    ticks, states = watch_ticks(rig), rig.watch(mavros.State, "mavros/state")
    setpoints = rig.watch(mavros.PositionTarget, "mavros/setpoint_raw/local")
    reach(rig, ticks, Phase.TRACKING)
    node.send_signal(number)
    assert rig.exit_status(node) == status
    states.clear()
    state = rig.until(lambda: states)[-1]
    assert (state.mode, state.armed, state.system_status) == ("AUTO.LOITER", True, 4)  # no failsafe
    assert setpoints[-1].type_mask & 0b111111 == 0b000111  # velocity, and no position
    assert setpoints[-1].velocity == type(setpoints[-1].velocity)()
    assert cause in rig.output(node)
    assert any(cause in event.text for event in logs(rig)[0].events)


def test_a_node_restarted_after_a_kill_sends_nothing_until_it_is_started(rig):
    rig.vehicle(IN_THE_AIR)
    first = rig.controller({"node.autostart": True, "path.seconds": 3600})
    ticks, states = watch_ticks(rig), rig.watch(mavros.State, "mavros/state")
    setpoints = rig.watch(mavros.PositionTarget, "mavros/setpoint_raw/local")
    reach(rig, ticks, Phase.TRACKING)
    first.kill()
    rig.until(lambda: states[-1].mode == "AUTO.LOITER" and states[-1].system_status == 5)
    ticks.clear()
    setpoints.clear()
    rig.controller({})
    rig.until(lambda: sum(tick.phase == Phase.IDLE for tick in ticks) > 50)
    assert not setpoints
    assert states[-1].mode == "AUTO.LOITER"


def test_one_aircraft_follows_another(rig):
    rig.vehicle("{start: {position: [0, 0, 5]}}", aircraft="lead,wing", spacing=4)
    offset = [0.0, -4.0, 0.0]
    leader = {"path.kind": "circle", "path.lap_s": 20, "path.seconds": 3600}
    rig.controller(leader, under="/lead")
    follower = {"path.kind": "target", "target.offset": offset, "path.seconds": 3600}
    follower["node.target_topic"] = f"/{rig.namespace}/lead/mavros/local_position/odom"
    rig.controller(follower, under="/wing")
    lead, wing = (rig.watch(Odometry, f"{n}/mavros/local_position/odom") for n in ("lead", "wing"))
    ticks = watch_ticks(rig, f"lead/{NODE}")
    rig.start_flight(f"wing/{NODE}")
    rig.start_flight(f"lead/{NODE}")
    reach(rig, ticks, Phase.TRACKING)
    begun = ticks[-1].time
    track_until(rig, ticks, lambda: ticks[-1].time > begun + 12)

    def places(samples):
        return {
            (m.header.stamp.sec, m.header.stamp.nanosec): (p.x, p.y, p.z)
            for m in samples
            if m.header.stamp.sec > begun + 5 and (p := m.pose.pose.position)
        }

    lead, wing = places(lead), places(wing)
    pairs = np.array([(lead[stamp], wing[stamp]) for stamp in lead.keys() & wing.keys()])
    assert np.ptp(pairs[:, 0], axis=0).max() > 2.0
    assert np.abs(pairs[:, 1] - pairs[:, 0] - offset).max() < 0.25


def test_the_vehicle_plays_a_target_and_the_node_follows_it(rig):
    rig.vehicle("{start: {position: [0, 0, 2.5]}, target: {path: eight, lap_s: 40}}")
    settings = {"path.kind": "target", "path.seconds": 6, "flight.finish": "hold"}
    assert rig.exit_status(rig.controller(settings | BY_ITSELF)) == 0
    ticks = logs(rig)[-1].ticks
    assert np.ptp(ticks["position"][ticks["phase"] == Phase.TRACKING], axis=0).max() > 1.0
    assert rms_error(ticks) < 0.3


def test_an_unknown_key_ends_the_node_at_once_and_is_named(rig):
    node = rig.controller({"limits.sped": 2})
    assert rig.exit_status(node) == 2
    assert "unknown setting limits.sped; did you mean limits.speed?" in rig.output(node)
    assert "Traceback" not in rig.output(node)
