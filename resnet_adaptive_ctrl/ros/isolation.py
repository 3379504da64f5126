"""Keep a demonstration or a test from ever reaching a real aircraft."""

import os
import random

_WAYS_OUT = (
    "CYCLONEDDS_URI",
    "FASTDDS_DEFAULT_PROFILES_FILE",
    "FASTRTPS_DEFAULT_PROFILES_FILE",
    "ROS_DISCOVERY_SERVER",
    "ROS_LOCALHOST_ONLY",
    "ROS_STATIC_PEERS",
)


def localhost_only() -> dict[str, str]:
    """The environment variable that keeps this ROS 2 distribution on this computer."""
    if os.environ.get("ROS_DISTRO") == "humble":
        return {"ROS_LOCALHOST_ONLY": "1"}
    return {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}


def isolate() -> None:
    """Put this process and its children on localhost, in a domain that is not the user's."""
    for name in _WAYS_OUT:
        os.environ.pop(name, None)
    domains = [str(n) for n in range(60, 101) if str(n) != os.environ.get("ROS_DOMAIN_ID")]
    os.environ.update(localhost_only(), ROS_DOMAIN_ID=random.SystemRandom().choice(domains))
