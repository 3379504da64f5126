"""A pilot with a ground station: watches PX4 and moves its sticks, without ROS 2 or MAVROS."""

import math
import time
from typing import Any, NamedTuple

from pymavlink import mavutil

_LOCAL_POSITION_NED = 32


class Seen(NamedTuple):
    time: float  # PX4's
    position: tuple[float, float, float]  # east, north, up
    speed: float
    mode: str


class Pilot:
    """Talks to the simulated PX4's ground-station port, on this computer."""

    def __init__(self) -> None:
        self.link: Any = mavutil.mavlink_connection("udpin:127.0.0.1:14550")
        self.sticks = (0, 0, 500, 0)
        """Forward, right and yaw from -1000 to 1000; throttle, the third, from 0 to 1000."""
        self.link.wait_heartbeat(timeout=120)
        self.command(mavutil.mavlink.MAV_CMD_SET_MESSAGE_INTERVAL, _LOCAL_POSITION_NED, 20_000)

    def command(self, number: int, *parameters: float) -> None:
        self.link.mav.command_long_send(1, 1, number, 0, *(*parameters, *[0] * 7)[:7])

    def select_position_mode(self) -> None:
        self.command(mavutil.mavlink.MAV_CMD_DO_SET_MODE, 1, 3)

    def look(self) -> Seen:
        """Wait for the next position, and send the sticks."""
        deadline = time.monotonic() + 20
        while not (m := self.link.recv_match(type="LOCAL_POSITION_NED", blocking=True, timeout=1)):
            if time.monotonic() > deadline:
                raise TimeoutError("PX4 has fallen silent")
        self.link.mav.manual_control_send(1, *self.sticks, 0)
        speed = math.hypot(m.vx, m.vy, m.vz)
        return Seen(1e-3 * m.time_boot_ms, (m.y, m.x, -m.z), speed, self.link.flightmode)

    def watch(self, seconds: float) -> list[Seen]:
        seen = [self.look()]
        while seen[-1].time < seen[0].time + seconds:
            seen.append(self.look())
        return seen
