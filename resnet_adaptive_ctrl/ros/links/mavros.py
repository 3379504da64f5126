"""The link through MAVROS, which takes and gives east-north-up values."""

from typing import Any

from mavros_msgs import msg, srv
from nav_msgs.msg import Odometry as OdometryMessage
from sensor_msgs.msg import BatteryState

from ...flight.messages import Mode, Odometry, Setpoint, Status
from ...node_settings import WiringSettings
from ..frames import fill, set_stamp
from ..port import Port
from ..serialised import read_odometry
from .base import RosLink, Warn
from .calls import Caller
from .mavros_streams import ParameterReader, StreamKeeper

MODE_NAMES = {
    Mode.OFFBOARD: "OFFBOARD",
    Mode.POSITION: "POSCTL",
    Mode.HOLD: "AUTO.LOITER",
    Mode.LAND: "AUTO.LAND",
    Mode.RETURN: "AUTO.RTL",
}
MODES = {name: mode for mode, name in MODE_NAMES.items()}
TOPICS = {
    "odometry": "local_position/odom",
    "status": "state",
    "estimator": "estimator_status",
    "landed": "extended_state",
    "battery": "battery",
}
SETPOINT_TOPIC = "setpoint_raw/local"
# PositionTarget's field, and the bits of type_mask that have it ignored, by Setpoint's field.
SETPOINT_FIELDS = {
    "position": ("position", 0b111),
    "velocity": ("velocity", 0b111 << 3),
    "acceleration": ("acceleration_or_force", 0b111 << 6),
}
FAILSAFE_STATES = (5, 6, 8)  # MAV_STATE: critical, emergency, flight termination

_IGNORE_YAW_RATE = 2048
_FRAME_LOCAL_NED = 1  # despite the name, MAVROS expects ENU values and converts them
_ON_GROUND = 1
_OTHER_SETPOINT_TOPICS = (
    "setpoint_accel/accel",
    "setpoint_position/global",
    "setpoint_position/local",
    "setpoint_raw/attitude",
    "setpoint_raw/global",
    "setpoint_velocity/cmd_vel",
    "setpoint_velocity/cmd_vel_unstamped",
)


class MavrosLink(RosLink):
    def __init__(self, port: Port, wiring: WiringSettings, warn: Warn) -> None:
        prefix = wiring.mavros_prefix.rstrip("/") + "/"
        super().__init__(port, {stream: prefix + name for stream, name in TOPICS.items()}, warn)
        self._our_outputs = [prefix + SETPOINT_TOPIC]
        self._other_inputs = [prefix + name for name in _OTHER_SETPOINT_TOPICS]
        node = port.node
        self._setpoints = node.create_publisher(msg.PositionTarget, prefix + SETPOINT_TOPIC, 1)
        self._target = msg.PositionTarget(coordinate_frame=_FRAME_LOCAL_NED)
        self._set_mode = Caller(node, srv.SetMode, prefix + "set_mode", timeout_s=1.0)
        self._arming = Caller(node, srv.CommandBool, prefix + "cmd/arming", timeout_s=6.0)
        self._streams = StreamKeeper(node, prefix, wiring.odometry_hz, warn)
        self._parameters = ParameterReader(node, prefix)
        self._connected = False

    def _listen(self) -> None:
        subscribe, topics = self._port.subscribe, self._topics
        # The status comes first, so that a takeover is known before the tick that waits with it.
        subscribe(msg.State, topics["status"], self._on_state, depth=10)
        subscribe(msg.EstimatorStatus, topics["estimator"], self._on_estimator)
        subscribe(OdometryMessage, topics["odometry"], self._on_odometry, raw=True)
        subscribe(msg.ExtendedState, topics["landed"], self._on_extended_state)
        subscribe(BatteryState, topics["battery"], self._on_battery, depth=5)

    def maintain(self) -> None:
        with self._port.lock:
            self._set_mode.poll()
            self._arming.poll()
            idle = not self._loop.active
            self._streams.maintain(self._connected, idle, self._loop.odometry_rate)
            if self._connected and idle:
                self._parameters.maintain(self._loop.on_autopilot_parameters)

    @property
    def settled(self) -> bool:
        return self._port.simulated_time or not self._parameters.downloading

    def problems(self) -> list[str]:
        found = super().problems()
        if not self._set_mode.ready:
            found.append(
                f"no service {self._set_mode.name}: start MAVROS with its sys_status plugin"
            )
        if not self._setpoints.get_subscription_count():
            found.append(
                f"nothing listens on {self._setpoints.topic_name}: start MAVROS with its "
                "setpoint_raw plugin"
            )
        return found

    def send(self, setpoint: Setpoint) -> None:
        target, mask = self._target, _IGNORE_YAW_RATE
        for ours, (theirs, ignore) in SETPOINT_FIELDS.items():
            value = getattr(setpoint, ours)
            mask |= ignore if value is None else 0
            fill(getattr(target, theirs), (0.0, 0.0, 0.0) if value is None else value.tolist())
        target.type_mask = mask
        target.yaw = float(setpoint.yaw)
        set_stamp(target.header.stamp, self._port.ros_time())
        self._setpoints.publish(target)

    def request_mode(self, mode: Mode) -> None:
        request = srv.SetMode.Request(custom_mode=MODE_NAMES[mode])
        self._ask(self._set_mode, request, "mode_sent", f"the request for {mode.value}")

    def request_arming(self) -> None:
        self._ask(self._arming, srv.CommandBool.Request(value=True), "success", "arming")

    def _ask(self, caller: Caller, request: Any, verdict: str, what: str) -> None:
        def done(response: Any) -> None:
            if response is None:
                self._warn(f"{caller.name} did not answer {what}")
            elif not getattr(response, verdict):
                self._warn(f"{caller.name} refused {what}")

        if caller.ready:
            caller.call(request, done)
        else:
            self._warn(f"no service {caller.name} for {what}")

    def _on_odometry(self, now: float, data: bytes) -> None:
        seen = read_odometry(data)
        self._loop.on_odometry(
            now, Odometry(seen.stamp, seen.position, seen.velocity, seen.attitude)
        )

    def _on_state(self, now: float, message: Any) -> None:
        self._connected = message.connected
        mode = MODES.get(message.mode, Mode.OTHER)
        failsafe = message.system_status in FAILSAFE_STATES
        status = Status(message.connected, message.armed, mode, failsafe, message.mode)
        self._loop.on_status(now, status)

    def _on_estimator(self, now: float, message: Any) -> None:
        valid = (
            (message.pos_horiz_rel_status_flag or message.pos_horiz_abs_status_flag)
            and message.velocity_horiz_status_flag
            and message.velocity_vert_status_flag
        )
        self._loop.on_estimator(now, valid)

    def _on_extended_state(self, now: float, message: Any) -> None:
        if message.landed_state:  # 0 is unknown
            self._loop.on_landed(now, message.landed_state == _ON_GROUND)

    def _on_battery(self, now: float, message: Any) -> None:
        if message.percentage >= 0.0:  # negative or NaN is unknown
            self._loop.on_battery(now, message.percentage, message.location)
