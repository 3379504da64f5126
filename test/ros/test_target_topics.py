"""What arrives on the target's and the planner's topics."""

import math
import sys
from types import SimpleNamespace

import pytest

from resnet_adaptive_ctrl.node_settings import WiringSettings
from resnet_adaptive_ctrl.reference.target import MAX_POINTS

pytest.importorskip("rclpy")
from geometry_msgs.msg import PoseStamped, Transform, Twist, Vector3
from nav_msgs.msg import Odometry
from ros_bench import Listener
from trajectory_msgs.msg import MultiDOFJointTrajectory, MultiDOFJointTrajectoryPoint

from resnet_adaptive_ctrl.ros.frames import set_stamp
from resnet_adaptive_ctrl.ros.port import Port, best_effort
from resnet_adaptive_ctrl.ros.targets import TargetInputs


def delivered(rig, topic, message, method, qos=1):
    """The arguments after `now` with which `message` reaches the target feed."""
    feed = Listener()
    inputs = TargetInputs(Port(rig.add_node("us")), WiringSettings(), SimpleNamespace(target=feed))
    publisher = rig.node.create_publisher(type(message), f"us/{topic}", qos)
    rig.until(lambda: feed.told[method], lambda: (inputs.maintain(), publisher.publish(message)))
    return feed.told[method][0][1:]


def test_a_pose_without_a_stamp_has_no_known_age(rig):
    message = PoseStamped()
    message.header.frame_id, message.pose.position.y = "map", 2.0
    age, frame, position = delivered(rig, "target", message, "observe")
    assert (age, frame, list(position)) == (None, "map", [0, 2, 0])


def test_a_target_s_twist_is_turned_out_of_its_body_frame(rig):
    message = Odometry(child_frame_id="base_link")
    set_stamp(message.header.stamp, 1e-9 * rig.node.get_clock().now().nanoseconds - 0.5)
    message.pose.pose.orientation.z = message.pose.pose.orientation.w = math.sqrt(0.5)
    message.twist.twist.linear.x = 3.0
    age, _, _, velocity = delivered(rig, "target", message, "observe")
    assert age >= 0.5
    assert velocity == pytest.approx((0, 3, 0))


def test_an_empty_twist_is_no_claim_that_the_target_stands_still(rig):
    assert delivered(rig, "target", Odometry(), "observe")[3] is None


def test_a_planner_s_points_arrive_with_the_derivatives_that_all_of_them_have(rig):
    points = [
        MultiDOFJointTrajectoryPoint(
            transforms=[Transform(translation=Vector3(x=x))],
            velocities=[Twist(linear=Vector3(x=1.0))],
        )
        for x in (0.0, 1.0)
    ]
    points[0].accelerations, points[1].time_from_start.sec = [Twist()], 1
    message = MultiDOFJointTrajectory(points=[*points, MultiDOFJointTrajectoryPoint()])
    _, _, times, positions, velocities, accelerations = delivered(
        rig, "trajectory", message, "follow"
    )
    assert [*times, *positions[:, 0], *velocities[:, 0]] == [0, 1, 0, 1, 1, 1]
    assert accelerations is None


def test_a_planner_that_publishes_best_effort_is_heard_too(rig):
    plan = MultiDOFJointTrajectory(points=[MultiDOFJointTrajectoryPoint(transforms=[Transform()])])
    assert len(delivered(rig, "trajectory", plan, "follow", best_effort(1))[2]) == 1


LONG_PLAN = """
import sys, time, rclpy
from geometry_msgs.msg import Transform, Twist
from trajectory_msgs.msg import MultiDOFJointTrajectory as Plan, MultiDOFJointTrajectoryPoint
rclpy.init()
publisher = rclpy.create_node("planner").create_publisher(Plan, sys.argv[1], 1)
point = MultiDOFJointTrajectoryPoint(
    transforms=[Transform()], velocities=[Twist()], accelerations=[Twist()]
)
while not publisher.get_subscription_count():
    time.sleep(0.05)
publisher.publish(Plan(points=[point] * int(sys.argv[2])))
time.sleep(300)
"""


def test_the_longest_plan_arrives_from_another_process_when_sent_once(rig):
    feed = Listener()
    TargetInputs(Port(rig.add_node("us")), WiringSettings(), SimpleNamespace(target=feed))
    topic = f"/{rig.namespace}/us/trajectory"
    rig.spawn([sys.executable, "-c", LONG_PLAN, topic, str(MAX_POINTS)])
    ((*_, accelerations),) = rig.until(lambda: feed.told["follow"], patience=60.0)
    assert accelerations.shape == (MAX_POINTS, 3)
