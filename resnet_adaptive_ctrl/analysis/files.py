"""Output files that never replace an earlier one."""

import itertools
from pathlib import Path
from typing import BinaryIO


def create_new(path: Path) -> BinaryIO:
    """Create `path` and its folder. If the name is taken, -2, -3, ... is added to it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    candidate = path
    for number in itertools.count(2):
        try:
            return candidate.open("xb")
        except FileExistsError:
            candidate = path.with_stem(f"{path.stem}-{number}")
    raise AssertionError
