"""MAVROS's topics, services, QoS and frames."""

from collections.abc import Mapping
from typing import Any

from mavros_msgs import msg, srv
from nav_msgs.msg import Odometry as OdometryMessage
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import Parameter
from sensor_msgs.msg import BatteryState

from ...flight.messages import Odometry, Setpoint, Status
from ..frames import fill, rotated, seconds_of, set_stamp, vector_of
from ..links.mavros import MODE_NAMES, MODES, SETPOINT_FIELDS, SETPOINT_TOPIC, TOPICS
from ..links.mavros_streams import HEARTBEAT, LOCAL_POSITION_NED, REQUEST_MESSAGE
from ..port import best_effort
from .face import LATCHED, Face

_DEFAULT_ODOMETRY_HZ = 30.0
_FORCE = 512
_INVERSE = (-1.0, -1.0, -1.0, 1.0)


class MavrosFace(Face):
    def __init__(self, node: Any, namespace: str) -> None:
        super().__init__()
        prefix = f"{namespace}mavros/"

        def publisher(kind: Any, stream: str, qos: Any) -> Any:
            return node.create_publisher(kind, prefix + TOPICS[stream], qos)

        self.odometry = publisher(OdometryMessage, "odometry", best_effort(5))
        self._state = publisher(msg.State, "status", LATCHED)
        self._estimator = publisher(msg.EstimatorStatus, "estimator", LATCHED)
        self._extended_state = publisher(msg.ExtendedState, "landed", LATCHED)
        self._battery = publisher(BatteryState, "battery", best_effort(5))
        node.create_subscription(
            msg.PositionTarget, prefix + SETPOINT_TOPIC, self._on_setpoint, best_effort(5)
        )
        for kind, name, serve in (
            (srv.SetMode, "set_mode", self._set_mode),
            (srv.CommandBool, "cmd/arming", self._arm),
            (srv.CommandInt, "cmd/command_int", self._command),
            (srv.MessageInterval, "set_message_interval", self._set_interval),
            (GetParameters, "param/get_parameters", self._get_parameters),
        ):
            node.create_service(kind, prefix + name, serve)
        self._message = OdometryMessage(child_frame_id="base_link")
        self._message.header.frame_id = "map"
        self._odometry_hz = _DEFAULT_ODOMETRY_HZ
        self._next_odometry = self._next_heartbeat = 0.0
        self._heartbeat_wanted = False
        self._parameters: Mapping[str, float] = {}

    def on_odometry(self, now: float, odometry: Odometry) -> None:
        period = 1.0 / self._odometry_hz
        if now < self._next_odometry - 0.5 * period:
            return
        self._next_odometry = max(self._next_odometry + period, now)
        message = self._message
        set_stamp(message.header.stamp, odometry.stamp)
        fill(message.pose.pose.position, odometry.position)
        fill(message.pose.pose.orientation, odometry.attitude)
        fill(message.twist.twist.linear, rotated(odometry.attitude * _INVERSE, odometry.velocity))
        self.odometry.publish(message)

    def on_status(self, now: float, status: Status) -> None:
        if now >= self._next_heartbeat:
            self._next_heartbeat = now + 0.99
        elif not self._heartbeat_wanted:
            return
        self._heartbeat_wanted = False
        state = msg.State(
            connected=status.connected,
            armed=bool(status.armed),
            mode=MODE_NAMES.get(status.mode, "ALTCTL"),
            system_status=5 if status.failsafe else 4 if status.armed else 3,
        )
        set_stamp(state.header.stamp, now)
        self._state.publish(state)

    def on_estimator(self, now: float, valid: bool) -> None:
        flags = ("attitude", "velocity_horiz", "velocity_vert", "pos_horiz_rel", "pos_horiz_abs")
        self._estimator.publish(msg.EstimatorStatus(**{f"{f}_status_flag": valid for f in flags}))

    def on_landed(self, now: float, on_ground: bool) -> None:
        self._extended_state.publish(msg.ExtendedState(landed_state=1 if on_ground else 2))

    def on_battery(self, now: float, fraction: float) -> None:
        self._battery.publish(BatteryState(percentage=float(fraction), location="id0"))

    def on_autopilot_parameters(self, values: Mapping[str, float]) -> None:
        self._parameters = values

    def _on_setpoint(self, message: Any) -> None:
        self.note_answer(seconds_of(message.header.stamp))
        if message.coordinate_frame != message.FRAME_LOCAL_NED or message.type_mask & _FORCE:
            return  # as PX4 drops them
        vectors = {
            ours: vector_of(getattr(message, theirs))
            for ours, (theirs, ignore) in SETPOINT_FIELDS.items()
            if not message.type_mask & ignore
        }
        self.simulation.link.send(Setpoint(message.yaw, **vectors))

    def _set_mode(self, request: Any, response: Any) -> Any:
        response.mode_sent = request.custom_mode in MODES  # whatever PX4 then makes of it
        if response.mode_sent:
            self.simulation.link.request_mode(MODES[request.custom_mode])
        return response

    def _arm(self, request: Any, response: Any) -> Any:
        response.success = request.value
        if request.value:
            self.simulation.link.request_arming()
        return response

    def _command(self, request: Any, response: Any) -> Any:
        self._heartbeat_wanted |= (request.command, request.param1) == (REQUEST_MESSAGE, HEARTBEAT)
        response.success = True
        return response

    def _set_interval(self, request: Any, response: Any) -> Any:
        if request.message_id == LOCAL_POSITION_NED and request.message_rate > 0.0:
            self._odometry_hz = request.message_rate
        response.success = request.message_id != HEARTBEAT  # as PX4 refuses that one
        return response

    def _get_parameters(self, request: Any, response: Any) -> Any:
        response.values = [
            Parameter(name, value=self._parameters.get(name)).get_parameter_value()
            for name in request.names
        ]
        return response
