"""The report on one or more flight logs."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from .figures import Chart, Flown, inner_charts, overlaid
from .log_reader import FlightLog, read_log
from .metrics import Metrics, measure
from .page import write_page
from .tables import Quantity, lines_of
from .verdict import DEFAULT_TOLERANCE, Verdict, judge

MAX_LOGS = 20
_MOST_EVENTS = 500
_ROWS = (
    Quantity("Time on the path (s)", "path_seconds", 1, 1),
    Quantity("RMS error (m)", "rms_error", 1, 4),
    Quantity("Peak error (m)", "peak_error", 1, 3),
    Quantity("RMS error against the truth (m)", "true_rms_error", 1, 4),
    Quantity("RMS command rate (m/s³)", "command_rate", 1, 2),
    Quantity("Saturated (%)", "saturated", 100, 1),
    Quantity("Measured disturbance, RMS (m/s²)", "disturbance", 1, 3),
    Quantity("Left after learning, RMS (m/s²)", "unexplained", 1, 3),
    Quantity("Final weight norm", "weight_norm", 1, 2),
    Quantity("Identified attitude lag (s)", "lag", 1, 3),
    Quantity("Identified lift gain", "lift_gain", 1, 2),
    Quantity("Position estimate's lead on velocity (ms)", "skew", 1e3, 0),
    Quantity("Tick rate (Hz)", "tick_hz", 1, 1),
    Quantity("Longest tick interval (ms)", "longest_gap", 1e3, 0),
    Quantity("Tick time, median (ms)", "tick_median", 1e3, 2),
    Quantity("Tick time, 99th percentile (ms)", "tick_99", 1e3, 2),
)


class Judged(NamedTuple):
    label: str
    log: FlightLog
    metrics: Metrics
    verdict: Verdict


def write_report(
    paths: Sequence[Path],
    page: Path,
    tolerance: float = DEFAULT_TOLERANCE,
    title: str = "",
    figures: str | None = None,
) -> tuple[Path, list[Judged]]:
    """Returns where the page was written and each log's verdict. Raises `LogError`."""
    if len(paths) > MAX_LOGS:
        raise ValueError(f"a report takes up to {MAX_LOGS} logs, not {len(paths)}")
    logs = [read_log(path) for path in paths]
    flights = []
    for label, log in zip(_labels(logs), logs, strict=True):
        metrics = measure(log.ticks)
        flights.append(Judged(label, log, metrics, judge(log, metrics, tolerance)))
    drawn = [Flown(flight.label, flight.log.ticks, flight.log.lap_s) for flight in flights]
    page = write_page(
        page,
        "report.html",
        _charts(drawn),
        figures,
        title=title or "Flight report",
        flights=flights,
        starts=[flight.start for flight in drawn],
        table=[["", *(f.label for f in flights)], *lines_of(_ROWS, [f.metrics for f in flights])],
        most_events=_MOST_EVENTS,
    )
    return page, flights


def _labels(logs: list[FlightLog]) -> list[str]:
    """The first kind of name that tells the logs apart."""
    presets = [str(log.settings.get("preset", "")) for log in logs]
    for names in (
        presets,
        [log.notes.get("note") for log in logs],
        [log.path.stem for log in logs],
    ):
        if all(names) and len(set(names)) == len(logs):
            return list(map(str, names))
    return [f"{number}: {log.path.stem}" for number, log in enumerate(logs, 1)]


def _charts(flights: list[Flown]) -> Iterator[Chart]:
    yield from overlaid(flights)
    for number, flight in enumerate(flights, 1):
        yield from inner_charts(flight, f"-{number}" if len(flights) > 1 else "")
