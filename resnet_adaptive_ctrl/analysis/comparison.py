"""The paper's experiment: its figures and percentages, with every other controller beside them."""

from collections.abc import Sequence
from pathlib import Path

from .experiment import Result, Row, table_of
from .figures import Flown, error_chart, path_chart
from .page import write_page

# How much lower the paper's ResNet's error was than each rival's, outdoors, in per cent.
PUBLISHED = {"paper_snn": 22.81, "paper_pd": 8.75, "paper_dnn": 4.76}


def reductions(rows: Sequence[Row], of: str) -> dict[str, float]:
    """By how many per cent the RMS error of the controller `of` is below each other one's.

    A controller with a flight that ended early has no comparable figure.
    """
    errors = {row.controller: row.figures.rms_error for row in rows if not row.causes}
    if of not in errors:
        return {}
    return {name: 100 * (1 - errors[of] / error) for name, error in errors.items() if name != of}


def reduction_table(rows: Sequence[Row]) -> list[list[str]]:
    """The paper's percentages beside ours, then the default's. Empty if there are none."""
    lines = [
        ["paper_resnet", name, f"{percent:.2f}", f"{PUBLISHED[name]:.2f}"]
        for name, percent in reductions(rows, "paper_resnet").items()
        if name in PUBLISHED
    ]
    lines += [["default", name, f"{p:.2f}", "-"] for name, p in reductions(rows, "default").items()]
    return lines and [["Controller", "Against", "Lower RMS error (%)", "In the paper (%)"], *lines]


def write_comparison(
    page: Path,
    results: Sequence[Result],
    rows: Sequence[Row],
    lap_s: float | None,
    figures: str | None,
) -> Path:
    """Draws the results that kept their ticks, and returns where the page was written."""
    flights = [Flown(r.controller, r.ticks, lap_s) for r in results if r.ticks is not None]
    paper = [flight for flight in flights if flight.label.startswith("paper_")]
    charts = [error_chart(flights), path_chart(flights)]
    if 1 < len(paper) < len(flights):
        for number, chart in ((2, error_chart(paper)), (3, path_chart(paper))):
            caption = f"The paper's controllers alone, as in its Figure {number}"
            charts.append(chart._replace(name=f"figure{number}", caption=caption))
    return write_page(
        page,
        "comparison.html",
        charts,
        figures,
        title="Controllers compared",
        rows=rows,
        table=table_of(rows),
        reductions=reduction_table(rows),
    )
