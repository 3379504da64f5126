"""Choose DDS's transports, and keep simulations and tests from ever reaching a real aircraft."""

import os
import random
from pathlib import Path

_PROFILE_VARIABLES = ("FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE")
_WAYS_OUT = (
    "CYCLONEDDS_URI",
    "ROS_DISCOVERY_SERVER",
    "ROS_LOCALHOST_ONLY",
    "ROS_STATIC_PEERS",
)


def _uses_fast_dds() -> bool:
    try:
        from rclpy.utilities import get_rmw_implementation_identifier
    except ImportError:
        return False
    return "fastrtps" in get_rmw_implementation_identifier()


def localhost_only() -> dict[str, str]:
    """The environment variables that keep ROS 2 on this computer."""
    if _uses_fast_dds():  # ROS 2's own switches would bring shared memory back
        profile = str(Path(__file__).with_name("loopback.xml"))
        return {
            **dict.fromkeys(_PROFILE_VARIABLES, profile),
            "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",
            "ROS_LOCALHOST_ONLY": "",
        }
    if os.environ.get("ROS_DISTRO") == "humble":
        return {"ROS_LOCALHOST_ONLY": "1"}
    return {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}


def without_shared_memory() -> dict[str, str]:
    """The environment variable that keeps Fast DDS to UDP, unless the user has set it.

    Over shared memory, `publish` can block for a third of a second when another program, such as
    `ros2 param`, joins or leaves. That is long enough to end a flight.
    """
    return {"FASTDDS_BUILTIN_TRANSPORTS": os.environ.get("FASTDDS_BUILTIN_TRANSPORTS", "UDPv4")}


def isolate() -> None:
    """Put this process and its children on localhost, in a domain that is not the user's."""
    for name in _WAYS_OUT:
        os.environ.pop(name, None)
    domains = [str(n) for n in range(60, 101) if str(n) != os.environ.get("ROS_DOMAIN_ID")]
    os.environ.update(localhost_only(), ROS_DOMAIN_ID=random.SystemRandom().choice(domains))
