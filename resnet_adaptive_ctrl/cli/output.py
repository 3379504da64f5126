"""What the commands print."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def print_result(as_json: bool, result: Mapping[str, Any], lines: list[str]) -> None:
    """Print `result` for a program or `lines` for a person."""
    print(json.dumps(_plain(result), indent=2) if as_json else "\n".join(lines))


def output_path(out: Path | None, source: Path, suffix: str) -> Path:
    """`out` if it names such a file; else a file named after `source`, in `out` or beside it."""
    if out and out.suffix.lower() == suffix:
        return out
    return (out or source.parent) / (source.stem + suffix)


def _plain(value: Any) -> Any:
    """JSON has no NaN and no paths."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, int) else str(value)
