"""Finds time, x, y and z among a track file's column names."""

import re
from typing import NamedTuple

from .envelope import PlanError

Units = dict[str, float]  # what a name may end in, and its size in SI
NEEDED = ("time", "x", "y", "z")
_NAMES = {
    "time": re.compile(r"(elapsed|header)?(t|time|timestamp|stamp|secs?|seconds|elapsed)"),
    **{
        axis: re.compile(
            rf"(field|local|ref|reference|target|desired|pose)*(p|t|pos|position)?"
            rf"({axis}|{word})(pos|position|ref)?"
        )
        for axis, word in zip("xyz", ("east", "north", "up"), strict=True)
    },
}
_SECONDS = {
    **dict.fromkeys(("s", "sec", "secs", "seconds"), 1.0),
    "ms": 1e-3,
    "us": 1e-6,
    "µs": 1e-6,
    "μs": 1e-6,
    "ns": 1e-9,
    "min": 60.0,
}
METRES = {**dict.fromkeys(("m", "metres", "meters"), 1.0), "cm": 0.01, "mm": 1e-3, "ft": 0.3048}


class Column(NamedTuple):
    place: int
    scale: float | None  # to SI, where the name gives a unit


def find_columns(cells: list[str], axis_units: Units) -> dict[str, list[Column]]:
    """The columns whose name means each of `NEEDED`; a name with no column is left out."""
    found: dict[str, list[Column]] = {}
    for place, cell in enumerate(cells):
        words = re.findall(r"[^\W_]+", cell.lower().replace("m/s", "mps"))
        for name, pattern in _NAMES.items():
            units = _SECONDS if name == "time" else axis_units
            scale = units.get(words[-1]) if len(words) > 1 else None
            if pattern.fullmatch("".join(words[:-1] if scale else words)):
                found.setdefault(name, []).append(Column(place, scale))
    return found


def choose_columns(cells: list[str], axis_units: Units, line: int) -> list[Column]:
    """One column for each of `NEEDED`, or `PlanError` naming what is missing or ambiguous."""
    found = find_columns(cells, axis_units)
    for name in NEEDED:
        if name not in found:
            names = ", ".join(cell.strip() for cell in cells)[:200]
            raise PlanError(f"line {line}: no column for {name} among {names}")
        if len(found[name]) > 1:
            rivals = " and ".join(cells[column.place].strip() for column in found[name][:2])
            raise PlanError(f"line {line}: {rivals} could both be {name}; rename one")
    return [found[name][0] for name in NEEDED]
