"""What has to be asked of PX4 through MAVROS: message rates, heartbeats and parameters.

Every service here is optional. Without it the flight loop measures what it gets, and says so.
"""

import time
from collections.abc import Callable, Mapping
from typing import Any

from mavros_msgs import srv
from rcl_interfaces.msg import ParameterType
from rcl_interfaces.srv import GetParameters

from ...flight.preflight import AUTOPILOT_PARAMETERS
from .base import Warn
from .calls import Caller

# MAVLink's numbers.
HEARTBEAT, ATTITUDE_QUATERNION, LOCAL_POSITION_NED = 0, 31, 32
ESTIMATOR_STATUS, EXTENDED_SYS_STATE = 230, 245
REQUEST_MESSAGE = 512

_RETRY_S = 5.0
_TRIES = 3


class StreamKeeper:
    """Raises the rates of PX4's messages, and again after a reboot has put them back."""

    def __init__(self, node: Any, prefix: str, odometry_hz: float, warn: Warn) -> None:
        self._rates = {
            LOCAL_POSITION_NED: odometry_hz,
            # MAVROS pairs each position with the last attitude, however old that is.
            ATTITUDE_QUATERNION: 2 * odometry_hz,
            ESTIMATOR_STATUS: 10.0,
            EXTENDED_SYS_STATE: 5.0,
        }
        self._interval = Caller(node, srv.MessageInterval, prefix + "set_message_interval")
        self._command = Caller(node, srv.CommandInt, prefix + "cmd/command_int", timeout_s=0.3)
        self._warn = warn
        self._wanted: list[int] = []
        self._next_round = 0.0
        self._fresh = True
        self._refused = False

    def maintain(self, connected: bool, idle: bool, odometry_hz: float) -> None:
        self._interval.poll()
        self._command.poll()
        if not connected:
            self._fresh = True
            return
        if self._command.ready:
            # PX4 refuses to change the heartbeat's interval, but sends one on request. MAVROS
            # waits for no acknowledgement of a COMMAND_INT, so a lost one holds nothing up.
            self._command.call(
                srv.CommandInt.Request(command=REQUEST_MESSAGE, param1=float(HEARTBEAT))
            )
        # One at a time, as MAVROS throws on a second; never in flight, as set_mode would wait.
        if idle and not self._interval.busy and self._interval.ready:
            self._ask_next(slow=odometry_hz < 0.9 * self._rates[LOCAL_POSITION_NED])

    def _ask_next(self, slow: bool) -> None:
        if not self._wanted and (self._fresh or (slow and time.monotonic() > self._next_round)):
            self._fresh = False
            self._wanted = [*self._rates] * _TRIES
            if not self._command.ready:  # then the interval is the only way to more heartbeats
                self._wanted.insert(1, HEARTBEAT)
        if self._wanted:
            message = self._wanted.pop(0)
            request = srv.MessageInterval.Request(
                message_id=message, message_rate=self._rates.get(message, 10.0)
            )
            self._interval.call(request, lambda response: self._answered(message, response))

    def _answered(self, message: int, response: Any) -> None:
        self._next_round = time.monotonic() + _RETRY_S
        if response is not None and response.success:
            self._wanted = [other for other in self._wanted if other != message]
        elif message not in self._wanted and not self._refused:
            self._refused = True
            self._warn(f"the autopilot did not accept a new rate for MAVLink message {message}")


class ParameterReader:
    """Reads PX4's failsafe parameters from MAVROS's cache, which fills some time after start."""

    def __init__(self, node: Any, prefix: str) -> None:
        self._caller = Caller(node, GetParameters, prefix + "param/get_parameters")
        self._next_read = 0.0
        self._reads = 0  # that found something

    @property
    def downloading(self) -> bool:
        """Whether MAVROS has yet to finish fetching, which loads the link for a few seconds."""
        return self._caller.ready and self._reads < 3

    def maintain(self, deliver: Callable[[Mapping[str, float]], None]) -> None:
        def done(response: Any) -> None:
            if response is not None:
                deliver(found := _numbers(response.values))
                self._reads += bool(found)

        self._caller.poll()
        if time.monotonic() > self._next_read and self._caller.ready:
            self._next_read = time.monotonic() + 2.0
            self._caller.call(GetParameters.Request(names=list(AUTOPILOT_PARAMETERS)), done)


def _numbers(values: Any) -> dict[str, float]:
    found = {}
    for name, value in zip(AUTOPILOT_PARAMETERS, values, strict=False):
        if value.type == ParameterType.PARAMETER_INTEGER:
            found[name] = float(value.integer_value)
        elif value.type == ParameterType.PARAMETER_DOUBLE:
            found[name] = value.double_value
    return found
