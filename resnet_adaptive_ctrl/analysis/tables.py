"""Tables of figures as text."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Quantity(NamedTuple):
    """How to show the attribute `name`."""

    heading: str
    name: str
    scale: float
    decimals: int


def lines_of(quantities: Iterable[Quantity], items: Sequence[object]) -> list[list[str]]:
    """For each quantity that any item has a figure for: its heading, then each item's figure."""
    lines = []
    for heading, name, scale, decimals in quantities:
        values = [scale * getattr(item, name) for item in items]
        if not all(map(math.isnan, values)):
            # Adding zero turns -0 into 0.
            cells = (f"{round(value, decimals) + 0.0:.{decimals}f}" for value in values)
            lines.append([heading, *(cell.replace("nan", "-") for cell in cells)])
    return lines


def markdown(table: Sequence[Sequence[str]]) -> str:
    """A table, with its headings first, that reads well both as text and rendered."""
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = [table[0], ["-" * width for width in widths], *table[1:]]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
