"""Settings that say what to follow."""

from dataclasses import dataclass

from ..schema import setting

DEFAULT_SECONDS = 360.0
FARTHEST = 1e5  # m; no local frame reaches further


@dataclass(frozen=True)
class PathSettings:
    kind: str = setting(
        "eight",
        "What to follow.",
        choices=("eight", "circle", "hover", "waypoints", "track", "target", "planner"),
    )
    seconds: float = setting(
        0.0,
        "Time on the path, s. 0 flies a track or open waypoints to the end, all else for 360 s.",
        0.0,
        86400.0,
    )
    lap_s: float = setting(30.0, "Eight and circle: time for one lap, s.", 2.0, 3600.0)
    length: float = setting(15.0, "Eight: extent along its axis, m.", 0.0, 2000.0)
    width: float = setting(5.0, "Eight: extent across its axis, m.", 0.0, 2000.0)
    radius: float = setting(3.0, "Circle: radius, m.", 0.0, 1000.0)
    vertical_amplitude: float = setting(
        0.0, "Eight and circle: rise and fall about the centre, m.", 0.0, 100.0
    )
    vertical_cycles: int = setting(3, "Eight and circle: rises in one lap.", 1, 10)
    reverse: bool = setting(False, "Eight and circle: fly the other way round.")
    waypoints: tuple[float, ...] = setting(
        (0.0, 0.0, 0.0, 5.0, 0.0, 0.0, 5.0, 5.0, 0.0, 0.0, 5.0, 0.0, 0.0, 0.0, 0.0),
        "Waypoints: x, y, z of each in turn, m. They are a lap if the last is the first.",
        -FARTHEST,
        FARTHEST,
    )
    speed: float = setting(1.5, "Waypoints: top speed, m/s.", 0.05, 30.0)
    track: str = setting("", "Track: CSV file of time, x, y, z.")
    playback: float = setting(1.0, "Track: speed as a multiple of the file's.", 0.01, 100.0)
    smoothing_s: float = setting(
        0.0, "Track: motion with a shorter period is smoothed away, s. 0 chooses it.", 0.0, 600.0
    )
    frame: str = setting(
        "auto",
        "Place the path at the start point or in the local frame. auto is local for a track only.",
        choices=("auto", "start", "local"),
    )
    offset: tuple[float, ...] = setting(
        (0.0, 0.0, 0.0), "Moves the path east, north and up, m.", -FARTHEST, FARTHEST, length=3
    )
    direction_deg: float = setting(
        0.0, "Turns the path's x axis from east towards north, degrees.", -360.0, 360.0
    )


@dataclass(frozen=True)
class HeadingSettings:
    mode: str = setting(
        "hold",
        "Keep the heading of the start, turn to a fixed one, or face along the path.",
        choices=("hold", "fixed", "along"),
    )
    yaw_deg: float = setting(0.0, "Fixed heading from east towards north, degrees.", -360.0, 360.0)
    rate_deg_s: float = setting(90.0, "Fastest turn, degrees/s.", 1.0, 200.0)


@dataclass(frozen=True)
class TargetSettings:
    offset: tuple[float, ...] = setting(
        (0.0, 0.0, 2.5),
        "Where to fly relative to the target: east, north and up, m.",
        -1000.0,
        1000.0,
        length=3,
    )
    frame: str = setting("map", "frame_id of the local frame; any other is refused.")
    timeout_s: float = setting(1.0, "Silence after which the target is lost, s.", 0.1, 10.0)
    jump: float = setting(1.0, "A step this large, beyond the noise, is a jump, m.", 0.1, 100.0)
    latency_s: float = setting(0.0, "Lateness that the samples' stamps do not show, s.", 0.0, 1.0)
    estimator: str = setting(
        "adaptive",
        "Mix motion models by likelihood, or use one constant-velocity Kalman filter.",
        choices=("adaptive", "constant_velocity"),
    )
    bandwidth: float = setting(5.0, "Of the constant-velocity filter, rad/s.", 0.1, 50.0)
    command_rate: float = setting(
        10.0,
        "Follow less tightly rather than exceed this RMS command rate at 0.25 s of lag, m/s³.",
        0.5,
        50.0,
    )


@dataclass(frozen=True)
class ReferenceSettings:
    path: PathSettings = PathSettings()
    heading: HeadingSettings = HeadingSettings()
    target: TargetSettings = TargetSettings()
