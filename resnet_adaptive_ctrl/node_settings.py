"""Settings that only the node uses. They live outside `ros` so that every reader knows them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class NodeSettings:
    """The link, the telemetry and the flight log."""
