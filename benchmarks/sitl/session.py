"""One run of a launch file, and what it leaves behind."""

import contextlib
import fcntl
import os
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Mapping
from pathlib import Path
from typing import IO

from resnet_adaptive_ctrl.ros.isolation import isolate
from resnet_adaptive_ctrl.ros.launching import px4

SITL = ("resnet_adaptive_ctrl", "sitl.launch.py")


def missing(link: str = "mavros", model: str = "x500") -> str:
    """Why such a flight cannot be made here, or an empty string."""
    programs = ["ros2", *(["gz"] if model != "sih" else [])]
    programs += ["MicroXRCEAgent"] if link != "mavros" else []
    if absent := [program for program in programs if not shutil.which(program)]:
        return f"not installed: {', '.join(absent)}"
    if not (px4.build_folder(px4.ARGUMENTS["px4_dir"][0]) / "bin" / "px4").exists():
        return "PX4 is not built: set PX4_DIR to a checkout in which `make px4_sitl` has run"
    package = "mavros" if link == "mavros" else "px4_msgs"
    if subprocess.run(["ros2", "pkg", "prefix", package], capture_output=True).returncode:
        return f"the ROS 2 package {package} is not installed"
    return ""


class Session:
    """Everything that the launch writes goes into `folder`, which must be new or empty."""

    def __init__(
        self, folder: Path, arguments: Mapping[str, object], launch: tuple[str, ...] = SITL
    ) -> None:
        isolate()
        self.folder = folder.resolve()
        self.folder.mkdir(parents=True, exist_ok=True)
        self._console = self.folder / "console.txt"
        self._lock: IO[str] | None = None
        given = [
            f"{key}:={value}" for key, value in {"files.logs": self.folder, **arguments}.items()
        ]
        environment = dict.fromkeys(("TMPDIR", "ROS_LOG_DIR"), str(self.folder))
        with self._console.open("w") as file:
            self.process = subprocess.Popen(
                ["ros2", "launch", *launch, *given],
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
                env=os.environ | environment | {"PYTHONUNBUFFERED": "1"},
                start_new_session=True,
            )

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        if self._lock:
            self._lock.close()
        self.press_ctrl_c()
        self.process.wait(60)

    @property
    def console(self) -> str:
        return self._console.read_text(errors="replace")

    @property
    def said(self) -> list[str]:
        """The controller's own lines."""
        return re.findall(r"resnet_adaptive_ctrl\]: (.*)", self.console)

    def wait_for(self, text: str, seconds: float = 300.0) -> None:
        """Wait until the controller begins a line with `text`."""
        deadline = time.monotonic() + seconds
        while True:
            over = self.process.poll() is not None or time.monotonic() > deadline
            if any(line.startswith(text) for line in self.said):
                return
            if over:
                raise RuntimeError(f"{text!r} never came:\n{self.console[-4000:]}")
            time.sleep(0.2)

    def pid(self, name: str) -> int:
        """Of the process that the launch started under `name`."""
        return int(
            re.findall(rf"\[{name}-\d+\]: process started with pid \[(\d+)", self.console)[0]
        )

    def press_ctrl_c(self) -> None:
        """As a terminal does it: to every process of the group at once."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGINT)

    def keep_px4_running(self) -> None:
        """Until this session ends, so that what follows the controller's exit can be watched."""
        self._lock = next(self.folder.glob("*/controller.lock")).open()
        fcntl.flock(self._lock, fcntl.LOCK_SH)
