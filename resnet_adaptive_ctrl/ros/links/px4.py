"""The link over uXRCE-DDS, whose px4_msgs hold north-east-down values."""

import math
import re
from typing import Any

import numpy as np
from px4_msgs import msg

from ...flight.messages import Mode, Odometry, Setpoint, Status
from ...node_settings import WiringSettings
from ..frames import rotated, swapped, swapped_attitude, swapped_yaw
from ..port import Handler, Port
from .base import RosLink, Warn

NAV_STATES = {Mode.POSITION: 2, Mode.HOLD: 4, Mode.RETURN: 5, Mode.OFFBOARD: 14, Mode.LAND: 18}
MODE_CODES = {  # PX4's main mode and sub-mode
    Mode.POSITION: (3.0, 0.0),
    Mode.HOLD: (4.0, 3.0),
    Mode.RETURN: (4.0, 5.0),
    Mode.LAND: (4.0, 6.0),
    Mode.OFFBOARD: (6.0, 0.0),
}
TOPICS = {
    "status": "vehicle_status",
    "control_mode": "vehicle_control_mode",
    "estimator": "vehicle_local_position",
    "odometry": "vehicle_odometry",
    "landed": "vehicle_land_detected",
    "battery": "battery_status",
    "acknowledgement": "vehicle_command_ack",
}
SET_MODE, ARM = 176, 400
ARMED = 2
FRAME_NED = 1

_MODES = {state: mode for mode, state in NAV_STATES.items()}
_FRAME_BODY = 3
_COMPANION = 191  # MAV_COMP_ID_ONBOARD_COMPUTER
_REFUSALS = {1: "rejected for now", 2: "denied", 3: "unsupported", 4: "failed"}
_UNUSED = np.full(3, np.nan, dtype=np.float32)


def topic_for(kind: Any, name: str) -> str:
    """`name` with the suffix that PX4 gives this version of the message."""
    version = getattr(kind, "MESSAGE_VERSION", 0)
    return f"{name}_v{version}" if version else name


class Px4Link(RosLink):
    def __init__(self, port: Port, wiring: WiringSettings, warn: Warn) -> None:
        prefix = wiring.px4_prefix.rstrip("/")
        super().__init__(port, {key: f"{prefix}/out/{name}" for key, name in TOPICS.items()}, warn)

        def publisher(kind: Any, name: str) -> Any:
            topic = topic_for(kind, f"{prefix}/in/{name}")
            return port.node.create_publisher(kind, topic, 1)

        self._sign_of_life = publisher(msg.OffboardControlMode, "offboard_control_mode")
        self._setpoints = publisher(msg.TrajectorySetpoint, "trajectory_setpoint")
        self._commands = publisher(msg.VehicleCommand, "vehicle_command")
        self._our_outputs = [self._sign_of_life.topic_name, self._setpoints.topic_name]
        self._control_mode = msg.OffboardControlMode()
        self._trajectory = msg.TrajectorySetpoint(jerk=_UNUSED, yawspeed=math.nan)
        self._unfound: dict[str, tuple[Any, Handler]] = {}
        self._rounds = 0
        self._mode: Mode | None = None
        self._left_offboard = False  # known before the status says so
        self._system = 1
        self._clock_offset: float | None = None
        self._frames_known = True

    def _listen(self) -> None:
        wanted: dict[str, tuple[str, Handler]] = {
            "status": ("VehicleStatus", self._on_status),
            "control_mode": ("VehicleControlMode", self._on_control_mode),
            "estimator": ("VehicleLocalPosition", self._on_local_position),
            "odometry": ("VehicleOdometry", self._on_odometry),
            "landed": ("VehicleLandDetected", self._on_landed),
            "battery": ("BatteryStatus", self._on_battery),
            "acknowledgement": ("VehicleCommandAck", self._on_acknowledgement),
        }
        for stream, (name, handler) in wanted.items():
            if hasattr(msg, name):  # a firmware's own px4_msgs may leave some out
                self._unfound[stream] = (getattr(msg, name), handler)

    def maintain(self) -> None:
        """Subscribe to PX4's topics as they appear, whichever version suffix they carry."""
        self._rounds += 1
        if not self._unfound or self._loop.active or self._rounds % 3:
            return
        names = [name for name, _ in self._port.node.get_topic_names_and_types()]
        for stream, (kind, handler) in list(self._unfound.items()):
            plain, ours = self.source(stream), topic_for(kind, self.source(stream))
            found = [name for name in names if re.fullmatch(rf"{plain}(_v\d+)?", name)]
            found = [name for name in found if self._port.publishers(name)]
            if not found:
                continue
            topic = self._topics[stream] = ours if ours in found else max(found)
            if topic != ours:
                self._warn(
                    f"PX4 publishes {topic}, but this px4_msgs is for {ours}: build the px4_msgs "
                    "branch that matches the firmware"
                )
            self._port.subscribe(kind, topic, handler)
            del self._unfound[stream]

    def problems(self) -> list[str]:
        found = super().problems()
        if self._clock_offset is not None and self._mode is None:
            found.append(
                f"odometry arrives but nothing readable on {self.source('status')}: the version "
                "of px4_msgs must match the firmware's"
            )
        if not self._frames_known:
            found.append(f"{self.source('odometry')} is not in the north-east-down frame")
        if not self._commands.get_subscription_count():
            found.append(f"nothing listens on {self._commands.topic_name}: start the XRCE agent")
        return found

    def send(self, setpoint: Setpoint) -> None:
        if self._left_offboard:
            return
        stamp = self._stamp()
        # A TrajectorySetpoint reaches PX4's controller in every mode, and would fight the pilot.
        if self._mode is Mode.OFFBOARD:
            trajectory = self._trajectory
            for field in ("position", "velocity", "acceleration"):
                value = getattr(setpoint, field)
                ned = _UNUSED if value is None else swapped(value).astype(np.float32)
                setattr(trajectory, field, ned)
            trajectory.yaw, trajectory.timestamp = swapped_yaw(setpoint.yaw), stamp
            self._setpoints.publish(trajectory)
        control = self._control_mode
        control.timestamp = stamp
        control.position = setpoint.position is not None
        control.velocity = not control.position and setpoint.velocity is not None
        control.acceleration = not (control.position or control.velocity)
        self._sign_of_life.publish(control)

    def request_mode(self, mode: Mode) -> None:
        self._command(SET_MODE, 1.0, *MODE_CODES[mode])

    def request_arming(self) -> None:
        self._command(ARM, 1.0)

    def _command(self, command: int, *parameters: float) -> None:
        message = msg.VehicleCommand(
            timestamp=self._stamp(),
            command=command,
            target_system=self._system,
            target_component=1,
            source_system=self._system,
            source_component=_COMPANION,
            from_external=True,
            **{f"param{number}": value for number, value in enumerate(parameters, 1)},
        )
        self._commands.publish(message)

    def _stamp(self) -> int:
        """The time on PX4's side, whichever clock that follows. An old stamp is signal loss."""
        if self._clock_offset is None:
            return 0
        return max(0, round(1e6 * (self._port.now() + self._clock_offset)))

    def _on_odometry(self, now: float, message: Any) -> None:
        self._clock_offset = 1e-6 * message.timestamp - now
        frame = message.velocity_frame
        self._frames_known = message.pose_frame == FRAME_NED and frame in (FRAME_NED, _FRAME_BODY)
        if not self._frames_known:
            return
        w, x, y, z = message.q.tolist()
        velocity = message.velocity
        if frame == _FRAME_BODY:
            velocity = rotated(np.array((x, y, z, w)), velocity)
        odometry = Odometry(
            1e-6 * (message.timestamp_sample or message.timestamp),
            swapped(message.position),
            swapped(velocity),
            swapped_attitude((x, y, z, w)),
            message.reset_counter,
        )
        self._loop.on_odometry(now, odometry)

    def _on_status(self, now: float, message: Any) -> None:
        self._mode = _MODES.get(message.nav_state, Mode.OTHER)
        self._left_offboard = False
        self._system = message.system_id or 1
        armed, name = message.arming_state == ARMED, f"nav_state {message.nav_state}"
        self._loop.on_status(now, Status(True, armed, self._mode, message.failsafe, name))

    def _on_control_mode(self, now: float, message: Any) -> None:
        offboard = message.flag_control_offboard_enabled
        self._left_offboard = self._mode is Mode.OFFBOARD and not offboard

    def _on_local_position(self, now: float, message: Any) -> None:
        valid = message.xy_valid and message.z_valid and message.v_xy_valid and message.v_z_valid
        self._loop.on_estimator(now, valid)

    def _on_landed(self, now: float, message: Any) -> None:
        self._loop.on_landed(now, message.landed)

    def _on_battery(self, now: float, message: Any) -> None:
        if message.connected and message.remaining >= 0.0:
            self._loop.on_battery(now, message.remaining, str(message.id))

    def _on_acknowledgement(self, now: float, message: Any) -> None:
        if message.target_component == _COMPANION and message.result in _REFUSALS:
            what = {SET_MODE: "the mode change", ARM: "arming"}.get(message.command)
            if what:
                self._warn(f"PX4 refused {what}: {_REFUSALS[message.result]}")
