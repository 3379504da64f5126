"""Interrupt the 12 s figure-eight at full speed on real PX4, and see how far the aircraft goes."""

import math
import os
import signal
from pathlib import Path

import pytest

pytest.importorskip("pymavlink")
from sitl.pilot import Pilot

FULL_SPEED = 4.6  # m/s, of 4.7 at the eight's centre
AT_REST = 0.3


def pilot_takes_over(session, pilot):
    pilot.select_position_mode()


def ctrl_c(session, pilot):
    session.press_ctrl_c()


def kill_9(session, pilot):
    os.kill(session.pid("controller"), signal.SIGKILL)


def stopped_for_3_s(session, pilot):
    os.kill(session.pid("controller"), signal.SIGSTOP)
    seen = pilot.watch(3.0)
    os.kill(session.pid("controller"), signal.SIGCONT)
    return seen


def mavros_dies(session, pilot):
    guard = session.pid("mavros")
    os.kill(int(Path(f"/proc/{guard}/task/{guard}/children").read_text()), signal.SIGKILL)


@pytest.mark.parametrize(
    ("interrupt", "mode", "allowed_m"),
    [
        (pilot_takes_over, "POSCTL", 10),
        (ctrl_c, "LOITER", 6),
        (kill_9, "LOITER", 12),
        (stopped_for_3_s, "LOITER", 12),
        (mavros_dies, "LOITER", 12),
    ],
)
def test_the_aircraft_stops_and_never_resumes_the_path(launch, interrupt, mode, allowed_m):
    with launch(**{"path.lap_s": 12, "node.exit_after_flight": False}) as session:
        session.wait_for("entry")
        session.keep_px4_running()
        pilot = Pilot()
        while "tracking" not in session.said:
            pilot.watch(0.5)
        pilot.watch(3.0)
        while (start := pilot.look()).speed < FULL_SPEED:
            assert start.mode == "OFFBOARD", session.said
        seen = [*(interrupt(session, pilot) or []), *pilot.watch(12.0)]
        pilot.link.close()

    rest = next(sample for sample in seen if sample.speed < AT_REST)
    farthest = max(math.dist(sample.position, start.position) for sample in seen)
    sank = start.position[2] - min(sample.position[2] for sample in seen)
    print(
        f"\n{interrupt.__name__}: from {start.speed:.1f} m/s, went {farthest:.1f} m, at rest after "
        f"{rest.time - start.time:.1f} s, sank {sank:.2f} m, in {seen[-1].mode}"
    )
    left = next(index for index, sample in enumerate(seen) if sample.mode != "OFFBOARD")
    assert {sample.mode for sample in seen[left:]} == {mode}
    assert seen[-1].speed < AT_REST
    assert farthest < allowed_m
    assert sank < 1.0
