import re
import runpy
from pathlib import Path

import pytest

from resnet_adaptive_ctrl.schema import specs
from resnet_adaptive_ctrl.settings import Settings
from resnet_adaptive_ctrl.sim.scenario import World

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def test_the_parameter_page_is_that_of_the_schema():
    tool = runpy.run_path(str(ROOT / "tools/parameter_page.py"))
    assert tool["PAGE"].read_text("utf-8") == tool["page"](), "run tools/parameter_page.py"


@every_page
def test_links_lead_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@every_page
def test_every_setting_that_is_named_exists(page):
    known = {*specs(Settings), *specs(World), "airframe.base"}
    groups = "|".join({key.partition(".")[0] for key in known if "." in key})
    named = re.findall(rf"`((?:{groups})\.[a-z_0-9]+)`", page.read_text("utf-8"))
    assert {key for key in named if not re.search(r"\.(py|yaml|csv|md|mcap)$", key)} <= known


def test_the_readmes_python_example_runs():
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)
    names = {}
    exec(code, names)
    assert names["accel"].shape == (3,)
    assert names["accel"][0] > 0
