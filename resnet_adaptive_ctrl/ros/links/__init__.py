"""The links to the autopilot. Each needs only its own message package."""

from ...node_settings import NodeSettings
from ...schema import SettingError
from ..port import Port
from .base import RosLink, Warn


def make_link(port: Port, settings: NodeSettings, warn: Warn) -> RosLink:
    try:
        if settings.link == "mavros":
            from .mavros import MavrosLink

            return MavrosLink(port, settings.node, warn)
        from .px4 import Px4Link

        return Px4Link(port, settings.node, warn)
    except ModuleNotFoundError as error:
        raise SettingError(
            f"link {settings.link} needs the ROS 2 package {error.name}: install and source it"
        ) from None
