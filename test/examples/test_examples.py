import re
import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
# Each prints an error before and after; the second must be this many times lower.
GAINS = {"two_link_arm": 10, "own_loop": 3, "warm_start": 2}


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.stem)
def test_each_example_runs_and_shows_what_it_says(path, capsys):
    runpy.run_path(str(path), run_name="__main__")
    before, after = map(float, re.findall(r"\d+\.\d+", capsys.readouterr().out))
    assert 0 < after < before / GAINS[path.stem]
