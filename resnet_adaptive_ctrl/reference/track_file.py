"""Reads a CSV file of time, x, y, z as people save it."""

import array
import csv
import itertools
import math
import operator
import re
import reprlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..numeric import Array
from .envelope import PlanError
from .settings import FARTHEST
from .track_header import METRES, NEEDED, Column, Units, choose_columns, find_columns

MAX_BYTES = 1_000_000_000
MAX_ROWS = 5_000_000
MAX_SECONDS = 2e6
_SHORTEST_S = 0.25
_HEADER_LINES = 100
_LONGEST_LINE = 100_000  # characters
_DELIMITERS = ",;\t| "
_SAME_PLACE = 0.5  # m; rows that share a time must agree this well
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def read_track(path: Path, units: Units = METRES) -> tuple[Array, Array]:
    """Rising times from 0 in seconds, and x, y, z in SI. `PlanError` names a bad line."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise PlanError(f"larger than {MAX_BYTES // 10**6} MB")
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return _parse(iter(lambda: file.readline(_LONGEST_LINE), ""), units)
    except OSError as error:
        raise PlanError(f"{path}: {error.strerror}") from None
    except (PlanError, csv.Error) as error:
        raise PlanError(f"{path}: {error}") from None


def _parse(lines: Iterator[str], units: Units) -> tuple[Array, Array]:
    head = list(itertools.islice(lines, _HEADER_LINES))
    skipped, delimiter, width, columns = _layout(head, units)
    rows: Iterator[str] = itertools.chain(head[skipped:], lines)
    if delimiter == " ":
        rows = map(str.strip, rows)
    pick = operator.itemgetter(*(column.place for column in columns))
    reader = csv.reader(rows, delimiter=delimiter, skipinitialspace=True)
    numbers, found_on = array.array("d"), array.array("l")
    doubtful, point, comma = "", False, False
    for cells in reader:
        line = skipped + reader.line_num
        try:
            picked = pick(cells)
            values = tuple(map(float, picked))
        except (ValueError, IndexError):
            if not "".join(cells).strip() or cells[0].startswith("#"):
                continue
            values = tuple(_number(cells, *at, line) for at in zip(columns, NEEDED, strict=True))
            for cell in picked:
                if _GROUPED.fullmatch(cell.strip()):
                    doubtful = doubtful or f"line {line}: {cell.strip()}"
                elif "," in cell:
                    comma = True
        if len(cells) > width and "".join(cells[width:]).strip():
            raise PlanError(f"line {line}: {len(cells)} cells under {width} column names")
        point = point or "." in "".join(picked)
        numbers.extend(values)
        found_on.append(line)
        if len(found_on) > MAX_ROWS:
            raise PlanError(f"more than {MAX_ROWS:,} rows")
    if doubtful and (point or not comma):
        raise PlanError(
            f"{doubtful} may have a decimal comma or a thousands separator; use decimal points"
        )
    return _checked(np.frombuffer(numbers).reshape(-1, 4), found_on, columns)


def _layout(head: list[str], units: Units) -> tuple[int, str, int, list[Column]]:
    """The lines before the data, the delimiter, the number of columns, and those in use."""
    if "\0" in "".join(head):
        raise PlanError("not text in UTF-8; save it as CSV (UTF-8)")
    splits = [
        (line, delimiter, next(csv.reader([text], delimiter=delimiter, skipinitialspace=True)))
        for line, raw in enumerate(head, 1)
        for delimiter in _DELIMITERS
        if (text := raw.strip("# \n"))
    ]
    if not splits:
        raise PlanError("the file is empty")
    # The last line before the data that names most columns: a title may name them too.
    line, delimiter, cells = max(
        splits, key=lambda s: (len(find_columns(s[2], units)), s[1] != " ", s[0])
    )
    if len(find_columns(cells, units)) > 1:
        columns = choose_columns(cells, units, line)
        below = next((split[2] for split in splits if split[:2] == (line + 1, delimiter)), [])
        united = find_columns([f"{a} {b}" for a, b in zip(cells, below, strict=False)], units)
        if all(united.get(name, [Column(0, None)])[0].scale for name in NEEDED):  # a row of units
            return line + 1, delimiter, len(cells), [united[name][0] for name in NEEDED]
        return line, delimiter, len(cells), columns
    for line, delimiter, cells in splits[: len(_DELIMITERS)]:
        if len(cells) == 4 and all(re.fullmatch(r"[-+\d.,eE]+\s*", cell) for cell in cells):
            return line - 1, delimiter, 4, [Column(place, None) for place in range(4)]
    raise PlanError(f"no line among the first {_HEADER_LINES} names the columns time, x, y and z")


def _number(cells: list[str], column: Column, name: str, line: int) -> float:
    cell = cells[column.place].strip() if column.place < len(cells) else ""
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        what = f"is {reprlib.repr(cell)}, not a number" if cell else "is missing"
        raise PlanError(f"line {line}: {name} {what}") from None


def _checked(table: Array, lines: "array.array[int]", columns: list[Column]) -> tuple[Array, Array]:
    scales = np.array([column.scale or 1.0 for column in columns])
    for row, column in np.argwhere(~(np.abs(table * scales) < [math.inf, *[FARTHEST] * 3]))[:1]:
        wanted = f"within {FARTHEST:g} m of the origin" if column else "a finite number"
        raise PlanError(
            f"line {lines[row]}: {NEEDED[column]} is {table[row, column]:g}, not {wanted}"
        )
    times, points = (table[:, 0] - table[:1, 0]) * scales[0], table[:, 1:] * scales[1:]
    steps = np.diff(times)
    for row in np.flatnonzero(steps < 0)[:1]:
        before, after = table[row : row + 2, 0]
        raise PlanError(f"line {lines[row + 1]}: time runs backwards, from {before} to {after}")
    moved = np.linalg.norm(np.diff(points, axis=0), axis=1)
    for row in np.flatnonzero((steps == 0) & (moved > _SAME_PLACE))[:1]:
        raise PlanError(f"line {lines[row + 1]}: the same time as the row before, elsewhere")
    if not steps.any():
        raise PlanError("a track needs rows at two times at least")
    # Nobody writes down a hundred places that are each many whole seconds apart.
    counts = len(times) > 100 and np.median(steps) >= 4 and not (times % 1).any()
    hint = "give the time's unit in its name: time_s, time_ms, time_us or time_ns"
    if not _SHORTEST_S <= times[-1] <= MAX_SECONDS:
        limits = f"{_SHORTEST_S:g} to {MAX_SECONDS:,.0f} s"
        raise PlanError(f"lasts {times[-1]:.3g} s, and a track may last {limits}; {hint}")
    if counts and columns[0].scale is None:
        raise PlanError(f"rows {np.median(steps):g} apart may not be in seconds; {hint}")
    times, first, repeats = np.unique(times, return_index=True, return_counts=True)
    return times, np.add.reduceat(points, first) / repeats[:, None]
