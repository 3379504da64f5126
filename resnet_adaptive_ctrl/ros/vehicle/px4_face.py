"""PX4's own topics, QoS and frames, as the XRCE agent shows them."""

from typing import Any

import numpy as np
from px4_msgs import msg
from rclpy.qos import DurabilityPolicy

from ...flight.messages import Mode, Odometry, Setpoint, Status
from ..frames import swapped, swapped_attitude, swapped_yaw
from ..links.px4 import ARM, ARMED, FRAME_NED, MODE_CODES, NAV_STATES, SET_MODE, TOPICS, topic_for
from ..port import best_effort
from .face import Face

_MODES = {code: mode for mode, code in MODE_CODES.items()}


class Px4Face(Face):
    def __init__(self, node: Any, namespace: str) -> None:
        super().__init__()
        qos = best_effort(5)
        qos.durability = DurabilityPolicy.TRANSIENT_LOCAL

        def publisher(kind: Any, stream: str) -> Any:
            topic = topic_for(kind, f"{namespace}fmu/out/{TOPICS[stream]}")
            return node.create_publisher(kind, topic, qos)

        self.odometry = publisher(msg.VehicleOdometry, "odometry")
        self._status = publisher(msg.VehicleStatus, "status")
        self._control_mode = publisher(msg.VehicleControlMode, "control_mode")
        self._local_position = publisher(msg.VehicleLocalPosition, "estimator")
        self._landed = publisher(msg.VehicleLandDetected, "landed")
        self._battery = publisher(msg.BatteryStatus, "battery")
        for kind, name, receive in (
            (msg.TrajectorySetpoint, "trajectory_setpoint", self._on_setpoint),
            (msg.OffboardControlMode, "offboard_control_mode", self._on_sign_of_life),
            (msg.VehicleCommand, "vehicle_command", self._on_command),
        ):
            topic = topic_for(kind, f"{namespace}fmu/in/{name}")
            node.create_subscription(kind, topic, receive, best_effort(5))
        self._message = msg.VehicleOdometry(pose_frame=FRAME_NED, velocity_frame=FRAME_NED)

    def on_odometry(self, now: float, odometry: Odometry) -> None:
        message = self._message
        message.timestamp = round(1e6 * now)
        message.timestamp_sample = max(round(1e6 * odometry.stamp), 0)
        message.position = swapped(odometry.position).astype(np.float32)
        message.velocity = swapped(odometry.velocity).astype(np.float32)
        message.q = np.roll(swapped_attitude(odometry.attitude), 1).astype(np.float32)
        message.reset_counter = odometry.resets or 0
        self.odometry.publish(message)

    def on_status(self, now: float, status: Status) -> None:
        offboard = status.mode is Mode.OFFBOARD
        self._control_mode.publish(msg.VehicleControlMode(flag_control_offboard_enabled=offboard))
        message = msg.VehicleStatus(
            timestamp=round(1e6 * now),
            arming_state=ARMED if status.armed else 1,
            nav_state=NAV_STATES.get(status.mode, 1),
            failsafe=status.failsafe,
            system_id=1,
        )
        self._status.publish(message)

    def on_estimator(self, now: float, valid: bool) -> None:
        flags = dict.fromkeys(("xy_valid", "z_valid", "v_xy_valid", "v_z_valid"), valid)
        self._local_position.publish(msg.VehicleLocalPosition(**flags))

    def on_landed(self, now: float, on_ground: bool) -> None:
        self._landed.publish(msg.VehicleLandDetected(landed=bool(on_ground)))

    def on_battery(self, now: float, fraction: float) -> None:
        self._battery.publish(msg.BatteryStatus(connected=True, remaining=float(fraction)))

    def _on_setpoint(self, message: Any) -> None:
        vectors = (message.position, message.velocity, message.acceleration)
        used = [swapped(vector) if np.isfinite(vector).all() else None for vector in vectors]
        if self.simulation.link.uplink:
            setpoint = Setpoint(swapped_yaw(message.yaw), *used)
            self.simulation.autopilot.receive(setpoint, sign_of_life=False)

    def _on_sign_of_life(self, message: Any) -> None:
        self.note_answer(1e-6 * message.timestamp)
        if self.simulation.link.uplink:
            self.simulation.autopilot.receive(None)

    def _on_command(self, message: Any) -> None:
        code = (message.param2, message.param3)
        if message.command == SET_MODE and code in _MODES:
            self.simulation.link.request_mode(_MODES[code])
        elif message.command == ARM and message.param1 == 1.0:
            self.simulation.link.request_arming()
