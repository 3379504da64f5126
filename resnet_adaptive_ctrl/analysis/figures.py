"""The figures of a report. Each is drawn without pyplot, so no display is needed."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..flight.record import Phase
from ..numeric import Array
from .log_format import TERMS, Ticks
from .metrics import lap_errors, norms, on_path

_BUCKETS = 1200  # about one for each pixel
_PATH_POINTS = 40_000
_AXES = ("East", "North", "Up")
_WIDTH = 9.0  # inches


class Flown(NamedTuple):
    """One flight to draw."""

    label: str
    ticks: Ticks
    lap_s: float | None = None

    @property
    def start(self) -> float:
        """When it joined the path, or else when its ticks begin."""
        return float(self.ticks["time"][np.argmax(self.ticks["phase"] == Phase.TRACKING)])

    def controlled(self) -> tuple[Array, Ticks]:
        """Times from `start`, and the ticks from the first acceleration setpoint to the last."""
        rows = np.flatnonzero(np.isfinite(self.ticks["command"][:, 0]))
        ticks = self.ticks[rows[0] : rows[-1] + 1] if len(rows) else self.ticks
        return ticks["time"] - self.start, ticks


class Chart(NamedTuple):
    name: str  # of its file
    caption: str
    figure: Figure


def overlaid(flights: Sequence[Flown]) -> Iterator[Chart]:
    """The figures that show all flights together."""
    yield path_chart(flights)
    yield error_chart(flights)
    laps = [lap_errors(f.ticks, f.lap_s) if f.lap_s else np.zeros(0) for f in flights]
    if any(len(errors) > 1 for errors in laps):
        figure, (axes,) = _panels("Lap", ["RMS error (m)"], 2.6)
        for errors in laps:
            axes.plot(np.arange(len(errors)) + 1, errors, "o-", markersize=3)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        _scale_errors(axes, [float(errors.mean()) for errors in laps if len(errors)])
        _legend(figure, axes, flights)
        yield Chart("laps", "RMS error of each lap", figure)
    yield _health_chart(flights)


def path_chart(flights: Sequence[Flown]) -> Chart:
    """The paper's Figure 3."""
    figure, (above, side) = _panels("East (m)", ["North (m)", "Up (m)"], 5.5, (3, 1))
    for reference in (False, True):
        for flight in flights:
            ticks = flight.controlled()[1]
            points = ticks["reference_position" if reference else "position"]
            points = points[:: len(points) // _PATH_POINTS + 1]
            # Dashes drawn over each other for many laps would merge.
            if reference and flight.lap_s and len(path := on_path(ticks)):
                points = path["reference_position"][path["time"] < path["time"][0] + flight.lap_s]
            style: dict[str, Any] = {"color": "black", "dashes": (4, 4)} if reference else {}
            above.plot(points[:, 0], points[:, 1], linewidth=0.9, **style)
            side.plot(points[:, 0], points[:, 2], linewidth=0.9, **style)
    above.set_aspect("equal", adjustable="datalim")
    _legend(figure, above, [*(flight.label for flight in flights), "reference"])
    return Chart("path", "Flown path against the reference, from above and from the south", figure)


def error_chart(flights: Sequence[Flown]) -> Chart:
    """The paper's Figure 2."""
    figure, (axes,) = _panels("Time on the path (s)", ["Tracking error (m)"], 3.4)
    sizes = []
    for flight in flights:
        time, ticks = flight.controlled()
        errors = norms(ticks["error"])
        _trace(axes, time, errors)
        sizes += [float(np.nanmean(errors))] if np.isfinite(errors).any() else []
    _scale_errors(axes, sizes)
    _legend(figure, axes, flights)
    return Chart("error", "Distance from the reference, by the estimate", figure)


def inner_charts(flight: Flown, suffix: str = "") -> Iterator[Chart]:
    """What went on inside one flight's controller."""
    time, ticks = flight.controlled()
    groups: list[tuple[str, str, Sequence[str]]] = [("terms", "The terms of the command", TERMS)]
    if np.nan_to_num(ticks["measured_disturbance"]).any():
        pair = "measured_disturbance", "learned_disturbance"
        groups.append(("disturbance", "Learned against measured disturbance", pair))
    for name, caption, fields in groups:
        figure, panels = _panels("Time on the path (s)", [f"{a} (m/s²)" for a in _AXES], 4.8)
        for axis, axes in enumerate(panels):
            for field in fields:
                _trace(axes, time, ticks[field][:, axis])
        _legend(figure, panels[0], [field.replace("_", " ") for field in fields])
        yield Chart(name + suffix, f"{caption}: {flight.label}", figure)


def _health_chart(flights: Sequence[Flown]) -> Chart:
    names = ["Weight norm", "Saturated (%)", "Tick interval (ms)", "Tick time (ms)"]
    timed = any(np.isfinite(flight.ticks["tick_seconds"]).any() for flight in flights)
    figure, panels = _panels("Time on the path (s)", names[: 3 + timed], 1.6 * (3 + timed))
    for flight in flights:
        time, ticks = flight.controlled()
        window = min(50, len(time))
        saturated = np.convolve(ticks["saturated"], np.full(window, 100 / window), "same")
        intervals = np.diff(time, prepend=np.nan)
        series = ticks["weight_norm"], saturated, 1e3 * intervals, 1e3 * ticks["tick_seconds"]
        for axes, values in zip(panels, series, strict=False):
            _trace(axes, time, values)
    for axes in panels:
        axes.set_ylim(0, 1.05 * axes.get_ylim()[1])
    panels[1].set_ylim(-3, 103)
    _legend(figure, panels[0], flights)
    return Chart("health", "Weight norm, saturation and tick timing", figure)


def _panels(
    across: str, labels: list[str], height: float, ratios: tuple[int, ...] | None = None
) -> tuple[Figure, list[Axes]]:
    figure = Figure((_WIDTH, height))
    margins = {"left": 0.09, "right": 0.98, "bottom": 0.5 / height, "top": 1 - 0.5 / height}
    layout = {**margins, "hspace": 0.12, "height_ratios": ratios}
    panels = list(
        figure.subplots(len(labels), sharex=True, squeeze=False, gridspec_kw=layout)[:, 0]
    )
    for axes, label in zip(panels, labels, strict=True):
        axes.set_ylabel(label)
        axes.grid(alpha=0.3)
    panels[-1].set_xlabel(across)
    return figure, panels


def _trace(axes: Axes, time: Array, values: Array) -> None:
    """A long series is drawn by its extremes, so that no spike is lost."""
    if len(time) > 4 * _BUCKETS:
        starts = np.linspace(0, len(time), _BUCKETS, endpoint=False).astype(int)
        extremes = np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)
        time, values = np.repeat(time[starts], 2), np.column_stack(extremes).ravel()
    axes.plot(time, values, linewidth=0.8, alpha=0.9)


def _scale_errors(axes: Axes, sizes: list[float]) -> None:
    if sizes and max(sizes) > 8 * min(sizes) > 0:
        axes.set_yscale("log")
        axes.set_ylim(bottom=min(sizes) / 5)
    else:
        axes.set_ylim(0, 1.05 * axes.get_ylim()[1])


def _legend(figure: Figure, axes: Axes, named: Sequence[Flown | str]) -> None:
    labels = [name if isinstance(name, str) else name.label for name in named]
    # A dollar would start mathematics, and a leading underscore would hide the label.
    texts = [" " + label[:40].replace("$", r"\$") for label in labels]
    lines = list(axes.lines)[: len(texts)]
    legend = figure.legend(lines, texts, loc="upper center", ncol=5, frameon=False, fontsize=9)
    for line in legend.get_lines():
        line.set_linewidth(2)
