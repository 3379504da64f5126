"""Fly controllers on an installed PX4, one after another, and print their errors.

    tools/run python benchmarks/px4_flights.py default indi px4 --lap 12

A controller is a preset, a YAML file, or px4 for PX4's own position controller, which is given
the same path's position, velocity and acceleration.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from sitl.scoring import score
from sitl.session import SITL, Session, missing

from resnet_adaptive_ctrl.settings import PRESETS

_STOCK = (str(Path(__file__).resolve().parent / "sitl" / "stock.launch.py"),)
# No rival is stopped for its error.
_ROOMY = {"safety.max_error": 10, "safety.fence_margin": 15, "safety.speed_margin": 5}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("controllers", nargs="+")
    parser.add_argument("--lap", type=float, default=30.0, help="lap time, s (30)")
    parser.add_argument("--seconds", type=float, default=90.0, help="scored time, s (90)")
    parser.add_argument("--skip", type=float, default=20.0, help="unscored time before it, s (20)")
    parser.add_argument("--wind", type=float, default=5.0, help="blowing north, m/s (5)")
    parser.add_argument("--gps-delay", default="0", help="ms, or stock (0)")
    parser.add_argument("--model", default="x500", choices=("x500", "sih"))
    parser.add_argument("--link", default="mavros", choices=("mavros", "px4_msgs"))
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--out", type=Path, default=Path("flights"), help="folder of the logs")
    options = parser.parse_args()
    if reason := missing(options.link, options.model):
        sys.exit(reason)
    arguments = _ROOMY | {
        "path.lap_s": options.lap,
        "seconds": options.skip + options.seconds,
        "wind": [0, options.wind, 0],
        "gps_delay": options.gps_delay,
        "model": options.model,
        "link": options.link,
        **dict(item.split("=", 1) for item in options.set),
    }
    options.out.mkdir(parents=True, exist_ok=True)
    for name in options.controllers:
        folder = Path(tempfile.mkdtemp(prefix=f"{Path(name).stem}-", dir=options.out))
        preset = "pid" if name == "px4" else name
        chosen = {"preset": preset} if preset in PRESETS else {"config": Path(name).resolve()}
        with Session(folder, arguments | chosen, _STOCK if name == "px4" else SITL) as session:
            session.wait_for("tracking")
            session.wait_for("the flight is over; RMS", 300 + 3 * (options.skip + options.seconds))
        result = score(folder, options.skip)
        figures = {key: round(value, 4) for key, value in result._asdict().items()}
        figures["completed"] = result.completed
        print(json.dumps({"controller": name, **figures, "logs": str(folder)}), flush=True)


if __name__ == "__main__":
    main()
