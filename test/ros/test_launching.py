"""What the launch files make of their arguments, and how their processes end."""

import fcntl
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from resnet_adaptive_ctrl.ros.isolation import isolate
from resnet_adaptive_ctrl.ros.launching import outlive
from resnet_adaptive_ctrl.ros.launching.arguments import COMMON, choose_settings
from resnet_adaptive_ctrl.schema import SettingError

CONFIG = Path(__file__).parents[2] / "config"


def settings_of(simulation, **given):
    defaults = {name: default for name, (default, _) in COMMON.items()}
    return choose_settings(defaults | {"autostart": "true"} | given, CONFIG, simulation)


def test_the_astro_hovers_slowly_and_ends_in_hold_by_default():
    settings = settings_of(simulation=False)
    assert (settings.path.kind, settings.flight.finish) == ("hover", "hold")
    assert (settings.limits.speed, settings.limits.horizontal_accel) == (3.0, 2.5)
    assert settings.safety.strict


def test_a_file_from_simulation_cannot_make_the_astro_arm_or_start(tmp_path):
    file = tmp_path / "tuned.yaml"
    file.write_text("{flight: {arm: true}, node: {autostart: true}, path: {kind: eight}}")
    settings = settings_of(simulation=False, config=str(file))
    assert (settings.flight.arm, settings.node.autostart) == (False, False)
    assert (settings.path.kind, settings.limits.speed) == ("eight", 3.0)


def test_arguments_go_on_top_of_the_file_and_the_scenario(tmp_path):
    file = tmp_path / "mine.yaml"
    file.write_text("{path: {seconds: 5, width: 3}}")
    given = {"config": str(file), "seconds": "7", "path.offset": "[1, 2.5, 0]", "track": "007"}
    path = settings_of(simulation=True, scenario="agile", **given).path
    assert (path.seconds, path.width, path.lap_s, path.offset) == (7, 3, 10, (1, 2.5, 0))
    assert (path.kind, path.track) == ("track", "007")


@pytest.mark.parametrize("given", [{"path.lap": "9"}, {"autostart": "no"}, {"path.offset": "[1,"}])
def test_a_wrong_argument_is_named(given):
    with pytest.raises(SettingError, match=next(iter(given))):
        settings_of(simulation=True, **given)


def test_mavros_outlives_ctrl_c_until_the_controller_has_exited(tmp_path):
    lock = tmp_path / "lock"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    command = [sys.executable, "-m", outlive.__name__, str(lock), "cat"]
    with lock.open("w") as held, subprocess.Popen(command, **pipes) as guard:
        fcntl.flock(held, fcntl.LOCK_SH)
        for number in (0, signal.SIGINT, signal.SIGTERM, 0):
            guard.send_signal(number)
            guard.stdin.write("alive\n")
            assert guard.stdout.readline() == "alive\n"
            lock.unlink(missing_ok=True)
            with pytest.raises(subprocess.TimeoutExpired):
                guard.wait(0.15)
        fcntl.flock(held, fcntl.LOCK_UN)
        assert guard.stdout.readline() == ""
        assert guard.wait(60) == 0


def test_isolation_leaves_the_user_s_domain_and_peers(monkeypatch):
    environment = {"ROS_DOMAIN_ID": "77", "ROS_STATIC_PEERS": "aircraft"}
    monkeypatch.setattr("os.environ", environment)
    for _ in range(200):
        before = environment["ROS_DOMAIN_ID"]
        isolate()
        assert environment["ROS_DOMAIN_ID"] not in (before, "0")
    assert "ROS_STATIC_PEERS" not in environment
    profile = environment.get("FASTRTPS_DEFAULT_PROFILES_FILE")
    if profile:
        assert {a.text for a in ElementTree.parse(profile).iterfind(".//{*}address")} == {
            "127.0.0.1"
        }
    else:
        assert environment["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "LOCALHOST"
