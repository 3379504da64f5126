"""Settings that only the node uses. They live outside `ros` so that every reader knows them."""

from dataclasses import dataclass

from .schema import setting


@dataclass(frozen=True)
class WiringSettings:
    """Fixed for as long as the node runs."""

    mavros_prefix: str = setting("mavros", "Where MAVROS's topics and services are.")
    px4_prefix: str = setting("fmu", "Where PX4's in/ and out/ topics are, for the px4_msgs link.")
    odometry_hz: float = setting(50.0, "Odometry rate to ask MAVROS for, Hz.", 30.0, 200.0)
    target_topic: str = setting("~/target", "Topic of the live target: Odometry or PoseStamped.")
    planner_topic: str = setting("~/trajectory", "Topic of a planner's MultiDOFJointTrajectory.")
    autostart: bool = setting(False, "Call ~/start once by itself. For simulation only.")
    exit_after_flight: bool = setting(
        False, "Exit when the first flight ends, with status 0 if it ended as planned."
    )


@dataclass(frozen=True)
class FileSettings:
    logs: str = setting("~/.ros/flights", "Folder of the node's flight logs.")
    weights: str = setting(
        "~/.ros/resnet_weights.npz", "File of ~/save_weights and ~/load_weights.", live=True
    )


@dataclass(frozen=True)
class NodeSettings:
    """The link, the topics and the files."""

    link: str = setting("mavros", "The way to the autopilot.", choices=("mavros", "px4_msgs"))
    node: WiringSettings = WiringSettings()
    files: FileSettings = FileSettings()
