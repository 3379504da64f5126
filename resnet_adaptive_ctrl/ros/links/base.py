"""What both links share."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from ...flight.loop import FlightLoop
from ...flight.messages import Mode, Setpoint
from ..port import Port

Warn = Callable[[str], None]


class RosLink(ABC):
    """A `flight.messages.Link` over ROS 2 topics."""

    _loop: FlightLoop

    def __init__(self, port: Port, topics: dict[str, str], warn: Warn) -> None:
        self._port = port
        self._topics = topics
        self._warn = warn
        self._our_outputs: list[str] = []
        self._other_inputs: list[str] = []  # further ways to send the autopilot setpoints

    def attach(self, loop: FlightLoop) -> None:
        """Start feeding `loop`."""
        self._loop = loop
        self._listen()

    @property
    def settled(self) -> bool:
        """Whether the link has finished its own start-up traffic."""
        return True

    def source(self, stream: str) -> str:
        return self._port.resolve(self._topics[stream])

    def problems(self) -> list[str]:
        count = self._port.publishers
        rivals = [topic for topic in self._our_outputs if count(topic) > 1]
        rivals += [topic for topic in self._other_inputs if count(topic) > 0]
        found = [f"another node publishes on {self._port.resolve(t)}: stop it" for t in rivals]
        if count(self._topics["odometry"]) > 1:
            found.append(
                f"several nodes publish {self.source('odometry')}: give each aircraft or "
                "simulator a namespace of its own"
            )
        return found

    @abstractmethod
    def _listen(self) -> None:
        """Subscribe."""

    @abstractmethod
    def maintain(self) -> None:
        """Do the slow work. Called ten times a second, off the flight thread."""

    @abstractmethod
    def send(self, setpoint: Setpoint) -> None: ...

    @abstractmethod
    def request_mode(self, mode: Mode) -> None: ...

    @abstractmethod
    def request_arming(self) -> None: ...
