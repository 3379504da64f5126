"""Run a program that must not stop before the controller has: `outlive LOCK COMMAND...`.

Ctrl-C reaches everything that a launch file started, all at once. The controller then needs
MAVROS for a few seconds more, to brake and ask for Hold. It holds a lock on LOCK while it lives.
"""

import contextlib
import fcntl
import os
import signal
import subprocess
import sys
import time


def _controller_is_gone(lock: int) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    fcntl.flock(lock, fcntl.LOCK_UN)
    return True


def _end_group(child: "subprocess.Popen[bytes]") -> None:
    """End the child and whatever it started, such as PX4's Gazebo."""
    with contextlib.suppress(ProcessLookupError):
        os.killpg(child.pid, signal.SIGINT)
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(3.0)
        os.killpg(child.pid, signal.SIGKILL)


def main(lock_file: str, *command: str) -> int:
    lock = os.open(lock_file, os.O_RDWR | os.O_CREAT, 0o600)  # now: a dying launch removes it
    asked: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, frame: asked.append(number))
    # In a session of its own it misses the terminal's signals. SIGPIPE stays ignored, so that it
    # survives printing after the launch process has gone.
    child = subprocess.Popen(command, start_new_session=True, restore_signals=False)
    while child.poll() is None and not (asked and _controller_is_gone(lock)):
        time.sleep(0.1)
    status = child.returncode or 0
    _end_group(child)
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
