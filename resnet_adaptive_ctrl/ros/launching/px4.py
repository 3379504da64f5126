"""Start an installed PX4 in simulation, with clean parameters."""

import os
import shlex
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from ...schema import SettingError, setting, updated
from .arguments import parsed

ARGUMENTS = {
    "px4_dir": (
        os.environ.get("PX4_DIR", "~/PX4-Autopilot"),
        "A PX4 checkout in which `make px4_sitl` has run. The default is $PX4_DIR, if set.",
    ),
    "model": ("x500", "A Gazebo model of PX4's, or sih for PX4's built-in simulator."),
    "wind": ("[0, 0, 0]", "Steady wind: east, north, up, m/s."),
    "gps_delay": ("0", "GPS delay that the estimator assumes, ms, or stock. Gazebo has none."),
    "headless": ("true", "Run Gazebo without its window."),
}
# For simulation only: there is no ground station and no radio.
_PARAMETERS: dict[str, float] = {"NAV_DLL_ACT": 0, "COM_RCL_EXCEPT": 4}
# A simulator's clock drifts from the wall clock, so stamps stay on its own.
_PARAMETERS |= {"UXRCE_DDS_SYNCT": 0}
# As advised for a real aircraft.
_PARAMETERS |= {"COM_OBL_RC_ACT": 5, "COM_OF_LOSS_T": 0.5, "COM_RC_OVERRIDE": 3}
_WORLD = "default"
_VARIABLE = "PX4_PARAM_"


@dataclass(frozen=True)
class _Air:
    wind: tuple[float, ...] = setting((0.0, 0.0, 0.0), ARGUMENTS["wind"][1], -30, 30, length=3)


class Px4Process(NamedTuple):
    command: list[str]
    environment: dict[str, str]


def build_folder(px4_dir: str) -> Path:
    return Path(px4_dir).expanduser().resolve() / "build" / "px4_sitl_default"


def px4_process(arguments: Mapping[str, str], folder: Path, headless: bool) -> Px4Process:
    """How to run PX4 with `folder` for its parameters and logs."""
    build = build_folder(arguments["px4_dir"])
    if not (build / "bin" / "px4").exists():
        raise SettingError(f"{build} holds no PX4: run `make px4_sitl` there, or set px4_dir")
    wind = updated(_Air(), {"wind": parsed(_Air, "wind", arguments["wind"])}).wind
    parameters: dict[str, object] = dict(_PARAMETERS)
    if (delay := arguments["gps_delay"]) != "stock":
        if not delay.isdigit():
            raise SettingError(f"gps_delay must be whole milliseconds or stock, not {delay!r}")
        parameters |= {"SENS_GPS0_DELAY": delay, "EKF2_GPS_DELAY": delay}  # its new and old name
    folder.mkdir(parents=True, exist_ok=True)
    environment = {"PX4_UXRCE_DDS_NS": namespace} if (namespace := arguments["namespace"]) else {}
    if arguments["model"] == "sih":
        environment["PX4_SIM_MODEL"] = "sihsim_quadx"
        parameters |= {"SIH_WIND_E": wind[0], "SIH_WIND_N": wind[1]}
    else:
        _prepare_gazebo(build, folder, wind)
        environment |= {
            "PX4_SIM_MODEL": f"gz_{arguments['model']}",
            "PX4_GZ_WORLD": _WORLD,
            "GZ_IP": "127.0.0.1",
            **({"HEADLESS": "1", "PX4_GZ_NO_FOLLOW": "1"} if headless else {}),
        }
    _set_at_boot(parameters, build, folder)
    environment["PATH"] = f"{folder}:{os.environ['PATH']}"
    command = [str(build / "bin" / "px4"), "-d", "-w", str(folder), str(build / "etc")]
    return Px4Process(command, environment)


def _set_at_boot(parameters: Mapping[str, object], build: Path, folder: Path) -> None:
    """Set `parameters`, then the user's PX4_PARAM_ variables, before the estimator starts.

    Only new releases read those variables, but all source this script from the PATH.
    """
    users = {k.removeprefix(_VARIABLE): v for k, v in os.environ.items() if k.startswith(_VARIABLE)}
    lines = [
        shlex.join(("param", "set", name, str(value))) + " >/dev/null 2>&1 || true"
        for name, value in {**parameters, **users}.items()
    ]
    lines.append(shlex.join((".", str(build / "etc" / "init.d-posix" / "px4-rc.simulator"))))
    (folder / "px4-rc.simulator").write_text("\n".join(lines) + "\n")


def _prepare_gazebo(build: Path, folder: Path, wind: tuple[float, ...]) -> None:
    """PX4 sources gz_env.sh from its working folder; ours points at a world with this wind."""
    stock = build / "rootfs" / "gz_env.sh"
    if not shutil.which("gz") or not stock.exists():
        raise SettingError("install Gazebo and build PX4 with it, or choose model:=sih")
    tree = ElementTree.parse(build.parents[1] / f"Tools/simulation/gz/worlds/{_WORLD}.sdf")
    for world in tree.iter("world"):
        air = ElementTree.SubElement(ElementTree.SubElement(world, "wind"), "linear_velocity")
        air.text = " ".join(map(str, wind))
    tree.write(folder / f"{_WORLD}.sdf")
    (folder / "gz_env.sh").write_text(
        f". {shlex.quote(str(stock))}\nexport PX4_GZ_WORLDS={shlex.quote(str(folder))}\n"
    )
