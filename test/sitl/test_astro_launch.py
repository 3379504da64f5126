"""The hardware's launch file, as on a first flight, but with a simulated PX4 on this computer."""

import os
import re
import subprocess

import pytest
from sitl.session import Session, missing

from resnet_adaptive_ctrl.ros.launching import px4

pytest.importorskip("pymavlink")
from sitl.pilot import Pilot

ASTRO = ("resnet_adaptive_ctrl", "astro.launch.py")
SIMULATED_PX4 = "udp://127.0.0.1:14540@127.0.0.1:14580"


@pytest.fixture
def pilot(tmp_path):
    if reason := missing(model="sih"):
        pytest.skip(reason)
    arguments = {name: default for name, (default, _) in px4.ARGUMENTS.items()}
    chosen = arguments | {"model": "sih", "gps_delay": "stock", "namespace": ""}
    command, environment = px4.px4_process(chosen, tmp_path / "px4", headless=True)
    with subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.DEVNULL) as run:
        try:
            yield (pilot := Pilot())
            pilot.link.close()
        finally:
            run.kill()


def ros2(pilot, *words):
    """What the command prints. The pilot's radio stays on meanwhile."""
    with subprocess.Popen(
        ["timeout", "60", "ros2", *words], stdout=subprocess.PIPE, text=True
    ) as run:
        while run.poll() is None:
            pilot.look()
        return run.stdout.read()


def start(pilot):
    return ros2(pilot, "service", "call", "/resnet_adaptive_ctrl/start", "std_srvs/srv/Trigger")


def test_it_refuses_on_the_ground_then_hovers_where_the_pilot_left_it(pilot, tmp_path):
    with Session(tmp_path / "flight", {"fcu_url": SIMULATED_PX4, "seconds": 10}, ASTRO) as session:
        session.wait_for("listening")
        pilot.sticks = (0, 0, 0, 0)
        pilot.watch(20.0)  # MAVROS fetches the parameters
        assert "on the ground" in start(pilot)
        pilot.select_position_mode()
        pilot.watch(1.0)
        pilot.command(400, 1)  # arm
        pilot.watch(2.0)
        pilot.sticks = (0, 0, 900, 0)
        assert pilot.watch(7.0)[-1].position[2] > 3.0
        pilot.sticks = (0, 0, 500, 0)
        left = pilot.watch(5.0)[-1]
        assert "success=True" in (reply := start(pilot)), reply
        assert "warning" not in reply  # every check could be made
        kind = "diagnostic_msgs/msg/DiagnosticArray"
        ours = "any('flight' in s.name for s in m.status)"
        echo = ("topic", "echo", "--no-daemon", "--once", "--filter", ours, "/diagnostics", kind)
        rates = dict(re.findall(r"(\w+)_hz\s+value: '([\d.]+)'", ros2(pilot, *echo)))
        seen = pilot.watch(18.0)
        while "done" not in session.said and seen[-1].time < seen[0].time + 60.0:
            seen += pilot.watch(1.0)  # the sticks are sent only while the pilot watches
        assert "done" in session.said, session.said
    print(f"\n{rates}")
    assert float(rates["odometry"]) == pytest.approx(50, rel=0.15)
    assert float(rates["status"]) > 5
    assert seen[-1].mode == "LOITER"
    assert all(sample.position == pytest.approx(left.position, abs=1.0) for sample in seen)
