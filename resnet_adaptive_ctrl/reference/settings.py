"""Settings that say what to follow."""

from dataclasses import dataclass

from ..schema import setting


@dataclass(frozen=True)
class PathSettings:
    kind: str = setting(
        "eight",
        "What to follow.",
        choices=("eight", "circle", "hover", "waypoints", "track", "target", "planner"),
    )
    lap_s: float = setting(30.0, "Time for one lap, s.", 2.0, 3600.0)
    seconds: float = setting(360.0, "Time on the path, s.", 0.02, 86400.0)
    track: str = setting("", "CSV file of time, x, y, z.")


@dataclass(frozen=True)
class ReferenceSettings:
    path: PathSettings = PathSettings()
