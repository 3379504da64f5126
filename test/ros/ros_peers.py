"""The autopilot's end of each link, written from the protocols and not from our conversions.

Both take and give what PX4 itself has: north-east-down, and forward-right-down.
"""

import math

import numpy as np
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from scipy.spatial.transform import Rotation

NED_TO_ENU = Rotation.from_matrix([[0, 1, 0], [1, 0, 0], [0, 0, -1]])
FLU_TO_FRD = Rotation.from_euler("x", math.pi)
LATCHED = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class Mavros:
    """Only what cannot be done without: no rates, no commands and no parameters."""

    def __init__(self, rig):
        from mavros_msgs import msg, srv
        from nav_msgs.msg import Odometry
        from sensor_msgs.msg import BatteryState

        self.msg, self.requests, node = msg, [], rig.node
        self.setpoint_topic = (msg.PositionTarget, "mavros/setpoint_raw/local")
        self.setpoints = rig.watch(*self.setpoint_topic, qos_profile_sensor_data)
        self._publishers = {
            kind.__name__: node.create_publisher(kind, f"mavros/{topic}", qos)
            for kind, topic, qos in (
                (Odometry, "local_position/odom", qos_profile_sensor_data),
                (BatteryState, "battery", qos_profile_sensor_data),
                (msg.State, "state", LATCHED),
                (msg.ExtendedState, "extended_state", LATCHED),
                (msg.EstimatorStatus, "estimator_status", LATCHED),
            )
        }
        self.set_mode = node.create_service(srv.SetMode, "mavros/set_mode", self._on_mode)
        node.create_service(srv.CommandBool, "mavros/cmd/arming", self._on_arming)

    def _publish(self, name, **fields):
        publisher = self._publishers[name]
        publisher.publish(publisher.msg_type(**fields))

    def _on_mode(self, request, response):
        names = {"OFFBOARD": "offboard", "AUTO.LOITER": "hold", "AUTO.LAND": "land"}
        self.requests.append(names[request.custom_mode])
        response.mode_sent = True
        return response

    def _on_arming(self, request, response):
        self.requests.append("arm" if request.value else "disarm")
        return response  # refused

    def odometry(self, position, velocity, attitude):
        publisher = self._publishers["Odometry"]
        message = publisher.msg_type()
        ours = NED_TO_ENU * attitude * FLU_TO_FRD
        pose, twist = message.pose.pose, message.twist.twist.linear
        pose.position.x, pose.position.y, pose.position.z = NED_TO_ENU.apply(position)
        q = pose.orientation
        q.x, q.y, q.z, q.w = ours.as_quat()
        twist.x, twist.y, twist.z = ours.inv().apply(NED_TO_ENU.apply(velocity))
        publisher.publish(message)

    def status(self, mode, armed=True, failsafe=False):
        name = {"offboard": "OFFBOARD", "hold": "AUTO.LOITER", "slow": "CMODE(33751040)"}[mode]
        self._publish("State", connected=True, armed=armed, mode=name, system_status=4 + failsafe)

    def reports(self, valid, landed, charge):
        flags = ("velocity_horiz", "velocity_vert")
        fields = {f"{flag}_status_flag": True for flag in flags}
        self._publish("EstimatorStatus", pos_horiz_rel_status_flag=valid, **fields)
        self._publish("ExtendedState", landed_state=1 if landed else 2)
        self._publish("BatteryState", percentage=charge)

    def received(self):
        """The latest setpoint as PX4 has it: position, velocity, acceleration and yaw."""
        message = self.setpoints[-1]
        assert message.coordinate_frame == 1
        assert message.type_mask & (512 | 1024 | 2048) == 2048  # no force; yaw, not its rate
        vectors = (message.position, message.velocity, message.acceleration_or_force)
        ignored = [
            [message.type_mask >> (3 * row + axis) & 1 for axis in range(3)] for row in range(3)
        ]
        rows = np.where(ignored, math.nan, [(v.y, v.x, -v.z) for v in vectors])
        return *rows, math.pi / 2 - message.yaw


class Px4:
    def __init__(self, rig, status_suffix="_v1"):
        from px4_msgs import msg

        self.msg, self.requests, node = msg, [], rig.node
        self.setpoint_topic = (msg.TrajectorySetpoint, "fmu/in/trajectory_setpoint")
        self.setpoints = rig.watch(*self.setpoint_topic)
        self.signs_of_life = rig.watch(msg.OffboardControlMode, "fmu/in/offboard_control_mode")
        qos = QoSProfile(depth=5, reliability=2, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        node.create_subscription(
            msg.VehicleCommand, "fmu/in/vehicle_command", self._on_command, qos_profile_sensor_data
        )
        self._publishers = {
            name: node.create_publisher(getattr(msg, name), f"fmu/out/{topic}", qos)
            for name, topic in (
                ("VehicleOdometry", "vehicle_odometry"),
                ("VehicleStatus", f"vehicle_status{status_suffix}"),
                ("VehicleControlMode", "vehicle_control_mode"),
                ("VehicleLocalPosition", "vehicle_local_position_v1"),
                ("VehicleLandDetected", "vehicle_land_detected"),
                ("VehicleCommandAck", "vehicle_command_ack"),
                ("BatteryStatus", "battery_status"),
            )
        }

    def publish(self, name, **fields):
        self._publishers[name].publish(getattr(self.msg, name)(**fields))

    def _on_command(self, message):
        if (message.target_system, message.target_component, message.from_external) != (7, 1, True):
            return
        key = (message.command, message.param1, message.param2, message.param3)
        names = {(176, 1, 6, 0): "offboard", (176, 1, 4, 3): "hold", (176, 1, 4, 6): "land"}
        self.requests.append({**names, (400, 1, 0, 0): "arm"}[key])
        if message.command == 400:  # refused
            who = message.source_component
            self.publish("VehicleCommandAck", command=400, result=1, target_component=who)

    def odometry(self, position, velocity, attitude, **fields):
        arrays = {"position": position, "velocity": velocity, "q": np.roll(attitude.as_quat(), 1)}
        arrays = {name: np.array(value, dtype=np.float32) for name, value in arrays.items()}
        self.publish("VehicleOdometry", **{"pose_frame": 1, "velocity_frame": 1} | arrays | fields)

    def status(self, mode, armed=True, failsafe=False):
        state = {"offboard": 14, "hold": 4, "slow": 6}[mode]
        self.publish(
            "VehicleStatus", nav_state=state, arming_state=1 + armed, failsafe=failsafe, system_id=7
        )

    def reports(self, valid, landed, charge):
        flags = dict.fromkeys(("z_valid", "v_xy_valid", "v_z_valid"), True)
        self.publish("VehicleLocalPosition", xy_valid=valid, **flags)
        self.publish("VehicleLandDetected", landed=landed)
        self.publish("BatteryStatus", connected=True, remaining=charge)

    def received(self):
        message = self.setpoints[-1]
        return message.position, message.velocity, message.acceleration, message.yaw
