"""`resnet-ctrl identify`: a flight to an airframe file."""

import textwrap
from argparse import Namespace
from pathlib import Path

from ..analysis.files import create_new
from ..analysis.identification import identify
from ..analysis.recording import STEP, read_recording
from ..sim.airframe import save_airframe
from .output import output_path, print_result

_QUANTITIES = (  # field, JSON key, unit, what shows it
    ("lag", "lag_s", " s", "brisk starts and stops"),
    ("delay", "delay_s", " s", "brisk starts and stops"),
    ("lift_gain", "lift_gain", "", "brisk climbs and descents"),
    ("drag", "drag_per_s", " 1/s", "runs to and fro at 3 m/s or more"),
)


def run(arguments: Namespace) -> int:
    recording = read_recording(arguments.flight)
    found = identify(recording)
    seconds = float(recording.usable.sum() * STEP)
    lines = [f"From {seconds:.0f} s of flight:"]
    result: dict[str, object] = {"flight_seconds": seconds}
    unknown = []
    for name, key, unit, cure in _QUANTITIES:
        value, error, known = getattr(found, name)
        result |= {key: value if known else None, f"{key}_error": error if known else None}
        told = f"{value:.3f} ± {error:.3f}{unit}" if known else f"too gentle to tell; fly {cure}"
        lines.append(f"  {name.replace('_', ' '):10} {told}")
        unknown += [] if known else [name]
    path = None
    if len(unknown) < len(_QUANTITIES):
        with create_new(output_path(arguments.out, arguments.flight, ".yaml")) as file:
            path = Path(file.name)
        origin = f"From the flight {arguments.flight.name!a}: {', '.join(found.fitted)}."
        heading = f"{origin} Every other value is assumed."
        save_airframe(path, found.airframe, textwrap.fill(heading, 96))
        lines.append(f"Airframe{', with assumed values for the rest' * bool(unknown)}: {path}")
    print_result(arguments.json, {**result, "too_gentle": unknown, "airframe": path}, lines)
    return 1 if unknown else 0
